version: 2
project_name: twofold

builds:
  - main: ./cmd/twofold
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X twofold/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files: [LICENSE, README.md, docs]

checksum:
  name_template: checksums.txt
