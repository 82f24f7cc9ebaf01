version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocognit, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    depguard:
      rules:
        one-package-starts-processes:
          files: ["**/internal/**", "**/cmd/**", "**/tools/replay/**", "!**/internal/proc/**", "!**/internal/testkit/**", "!$test"]
          deny:
            - pkg: os/exec
              desc: start processes through internal/proc, which also ends them
    gocognit:
      min-complexity: 30
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [unparam]
        text: applyTo # Each change to a run has this one signature, whether or not it can be refused.
formatters:
  enable: [gofmt]
run:
  build-tags: [clis]
  allow-parallel-runners: true
