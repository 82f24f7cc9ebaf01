package project

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

type files map[string]string

// Open is all that a commit offers.
func (f files) Open(name string) (fs.File, error) {
	content, ok := f[name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return fstest.MapFS{name: {Data: []byte(content)}}.Open(name)
}

func withTest(script string) string { return fmt.Sprintf(`{"scripts": {"test": %q}}`, script) }

func TestDetect(t *testing.T) {
	jest := withTest("jest")
	for name, c := range map[string]struct {
		tree          files
		checks, setup string
	}{
		"nothing":        {files{"README.md": ""}, "", ""},
		"go":             {files{"go.mod": "", "go.sum": "", "Makefile": "test:"}, "go test ./...", "go mod download"},
		"vendored go":    {files{"go.mod": "", "go.sum": "", "vendor/modules.txt": ""}, "go test ./...", ""},
		"go and npm":     {files{"go.mod": "", "package.json": jest, "package-lock.json": ""}, "go test ./...; CI=true npm test", "npm ci"},
		"byte mark":      {files{"package.json": "\ufeff" + jest}, "CI=true npm test", ""},
		"no lock":        {files{"package.json": `{"scripts":{"test":"jest","//":["x"]},"devDependencies":{"jest":"1"}}`}, "CI=true npm test", "npm install --no-package-lock"},
		"pnpm":           {files{"package.json": jest, "pnpm-lock.yaml": "", "package-lock.json": ""}, "CI=true pnpm test", "pnpm install --frozen-lockfile"},
		"yarn 1":         {files{"package.json": jest, "yarn.lock": ""}, "CI=true yarn test", "yarn install --frozen-lockfile"},
		"yarn 4":         {files{"package.json": `{"packageManager":"yarn@4.1.0","scripts":{"test":"jest"}}`, "yarn.lock": "", "pnpm-lock.yaml": ""}, "CI=true yarn test", "yarn install --immutable"},
		"bun":            {files{"package.json": jest, "bun.lock": ""}, "CI=true bun run test", "bun install --frozen-lockfile"},
		"broken json":    {files{"package.json": "{"}, "CI=true npm test", ""},
		"nested watch":   {files{"package.json": `{"scripts":{"test":"npm run dev","dev":"jest --watch","test:ci":"jest"}}`}, "CI=true npm run test:ci", ""},
		"cargo":          {files{"Cargo.toml": ""}, "cargo test --workspace", "cargo fetch"},
		"pytest":         {files{"pyproject.toml": "[tool.pytest.ini_options]"}, "PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} python3 -m pytest", ""},
		"requirements":   {files{"requirements-dev.txt": "pytest==8"}, "PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} python3 -m pytest", ""},
		"docs tooling":   {files{"requirements.txt": "mkdocs", "Makefile": "test:"}, "make test", ""},
		"uv":             {files{"pyproject.toml": "", "uv.lock": "", "tests/__init__.py": ""}, "uv run --no-sync python -m unittest", "uv sync --frozen"},
		"untested":       {files{"pyproject.toml": "", "uv.lock": ""}, "", ""},
		"make":           {files{"Makefile": ".PHONY: test\r\ncheck:\r\nall test: build\r\n"}, "make test", ""},
		"make variables": {files{"Makefile": "test := 1\ntest ::= 1\nunit-test:\ncheck:\n"}, "make check", ""},
	} {
		got := Detect(c.tree)
		if strings.Join(got.Checks, "; ") != c.checks || strings.Join(got.Setup, "; ") != c.setup {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestOnlyAScriptThatTestsAndEndsIsACheck(t *testing.T) {
	for script, want := range map[string]bool{
		`echo "Error: no test specified" && exit 1`: false, "": false, "exit 0": false, "echo no tests": false,
		"jest --watchAll": false, "mocha -w": false, "vitest watch": false, "ng test": false, "node --test --watch": false,
		"jest --watchAll=false": true, "jest -w 2": true, "jest --watchman": true, "vitest": true, "ng test --no-watch": true,
		"echo start && jest": true, "node --test": true, "npm test --workspaces": true, "mocha --ui tdd": true,
	} {
		if got := Detect(files{"package.json": withTest(script)}); (got.Checks != nil) != want {
			t.Errorf("%q: got %q", script, got)
		}
	}
}
