package project

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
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

func (f files) tree() Tree { return TreeOnDisk(slices.Sorted(maps.Keys(f)), f) }

const plainPython = "PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} python3 "

func withTest(script string) string { return fmt.Sprintf(`{"scripts": {"test": %q}}`, script) }

func TestDetect(t *testing.T) {
	jest := withTest("jest")
	for name, c := range map[string]struct {
		tree          files
		checks, setup string
	}{
		"nothing":         {files{"README.md": ""}, "", ""},
		"go":              {files{"go.mod": "", "go.sum": "", "Makefile": "test:"}, "go test ./...", "go mod download"},
		"vendored go":     {files{"go.mod": "", "go.sum": "", "vendor/modules.txt": ""}, "go test ./...", ""},
		"go and npm":      {files{"go.mod": "", "package.json": jest, "package-lock.json": ""}, "go test ./...; CI=true npm test", "npm ci"},
		"byte mark":       {files{"package.json": "\ufeff" + jest}, "CI=true npm test", ""},
		"no lock":         {files{"package.json": `{"scripts":{"test":"jest","//":["x"]},"devDependencies":{"jest":"1"}}`}, "CI=true npm test", "npm install --no-package-lock"},
		"pnpm":            {files{"package.json": jest, "pnpm-lock.yaml": "", "package-lock.json": ""}, "CI=true pnpm test", "pnpm install --frozen-lockfile"},
		"yarn 1":          {files{"package.json": jest, "yarn.lock": ""}, "CI=true yarn test", `yarn install --mutex "file:$HOME/.yarn-install" --frozen-lockfile`},
		"yarn 4":          {files{"package.json": `{"packageManager":"yarn@4.1.0","scripts":{"test":"jest"}}`, "yarn.lock": "", "pnpm-lock.yaml": ""}, "CI=true yarn test", "yarn install --immutable"},
		"bun":             {files{"package.json": jest, "bun.lock": ""}, "CI=true bun run test", "bun install --frozen-lockfile"},
		"broken json":     {files{"package.json": "{"}, "CI=true npm test", ""},
		"nested watch":    {files{"package.json": `{"scripts":{"test":"npm run dev","dev":"jest --watch","test:ci":"jest"}}`}, "CI=true npm run test:ci", ""},
		"cargo":           {files{"Cargo.toml": ""}, "cargo test --workspace", "cargo fetch"},
		"pytest":          {files{"pyproject.toml": "[tool.pytest.ini_options]"}, "PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} python3 -m pytest", ""},
		"requirements":    {files{"requirements-dev.txt": "pytest==8"}, "PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} python3 -m pytest", ""},
		"docs tooling":    {files{"requirements.txt": "mkdocs", "Makefile": "test:"}, "make test", ""},
		"uv":              {files{"pyproject.toml": "", "uv.lock": "", "tests/__init__.py": ""}, "uv run --no-sync python -m unittest", "uv sync --frozen"},
		"untested":        {files{"pyproject.toml": "", "uv.lock": ""}, "", ""},
		"make":            {files{"Makefile": ".PHONY: test\r\ncheck:\r\nall test: build\r\n"}, "make test", ""},
		"nested go":       {files{"my api/go.mod": "", "my api/a.go": "", "tools/go.mod": ""}, "cd 'my api' && go test ./...", ""},
		"outside go.work": {files{"go.work": "go 1.22\nuse (\n\t./a // first\n)\n", "a/go.mod": "", "a/a.go": "", "-b/go.mod": "", "-b/b.go": ""}, "cd ./-b && GOWORK=off go test ./...; cd a && go test ./...", "cd a && go list -e -deps -test ./... >/dev/null"},
		"a test's input":  {files{"tests/data/old/Cargo.toml": "", "data/Cargo.toml": ""}, "cd data && cargo test --workspace", "cd data && cargo fetch"},
		"cargo-fuzz":      {files{"fuzz/Cargo.toml": "[package.metadata]\ncargo-fuzz = true"}, "", ""},
		"included build":  {files{"settings.gradle": "", "gradlew": "", "logic/settings.gradle": ""}, "./gradlew --no-daemon test; ./gradlew --no-daemon -p logic test", ""},
		"gradle for C":    {files{"a.c": "", "support/build.gradle": "", "app/build.gradle": "", "app/A.kt": ""}, "cd app && gradle --no-daemon test", ""},
		"hidden pytest":   {files{".pytest.ini": "", "tests/__init__.py": ""}, plainPython + "-m pytest", ""},
		"uv's test group": {files{"pyproject.toml": "[dependency-groups]\nbench = ['pytest']\ntesting = [{include-group = 'bench'}]", "uv.lock": ""}, "uv run --no-sync python -m pytest", "uv sync --frozen --group testing"},
		"uv's dev group":  {files{"pyproject.toml": "dependency-groups.dev = ['pytest']\nproject.optional-dependencies.a = []", "uv.lock": ""}, "uv run --no-sync python -m pytest", "uv sync --frozen --all-extras"},
		"uv's conflicts":  {files{"pyproject.toml": "tool.uv.conflicts = [[]]\n[project.optional-dependencies]\ncpu = []\nqa = ['pytest']", "uv.lock": ""}, "uv run --no-sync python -m pytest", "uv sync --frozen --extra qa"},
		"samples":         {files{"testdata/go.mod": "", "testdata/a.go": "", "node_modules/x/package.json": jest, "{{name}}/Cargo.toml": ""}, "", ""},
		"cargo workspace": {files{"Cargo.toml": "[workspace]\nexclude = ['fuzz']", "core/Cargo.toml": "", "fuzz/Cargo.toml": ""}, "cargo test --workspace; cd fuzz && cargo test --workspace", "cargo fetch; cd fuzz && cargo fetch"},
		"pnpm workspace":  {files{"pnpm-workspace.yaml": "packages:\r\n  - 'apps/*'\r\n  - '!apps/old'\r\n", "apps/web/package.json": jest, "apps/old/package.json": jest}, "cd apps/web && CI=true pnpm test; cd apps/old && CI=true npm test", "pnpm install --no-lockfile"},
		"yarn workspace":  {files{"package.json": `{"workspaces":{"packages":["./libs/**"]}}`, "yarn.lock": "", "libs/a/b/package.json": jest}, "cd libs/a/b && CI=true yarn test", `yarn install --mutex "file:$HOME/.yarn-install" --frozen-lockfile`},
		"root tests all":  {files{"package.json": `{"workspaces":["a"],"scripts":{"test":"turbo run test"}}`, "package-lock.json": "", "a/package.json": jest}, "CI=true npm test", "npm ci"},
		"maven":           {files{"pom.xml": "<module>core</module>", "mvnw": "", "core/pom.xml": "", "core/src/it/x/pom.xml": "", "extra/pom.xml": ""}, "./mvnw -B test; cd extra && mvn -B test", ""},
		"maven in a ring": {files{"a/pom.xml": "<module>../b</module>", "b/pom.xml": "<module>../a</module>"}, "cd a && mvn -B test; cd b && mvn -B test", ""},
		"gradle":          {files{"app/settings.gradle.kts": "", "app/gradlew": "", "app/lib/build.gradle.kts": "", "app/buildSrc/settings.gradle": ""}, "cd app && ./gradlew --no-daemon test", ""},
		"dotnet":          {files{"src/App.csproj": "", "test/Specs.csproj": `<PackageReference Include="xunit" />`}, "cd test && dotnet test Specs.csproj", ""},
		"plain functions": {files{"setup.py": "", "tests/__init__.py": "", "tests/test_a.py": "def test_a(): pass"}, plainPython + "-m pytest", ""},
		"no test package": {files{"setup.py": "", "tests/test_a.py": "class A(TestCase):\n def test_a(): pass"}, plainPython + "-m unittest discover -s tests", ""},
		"django":          {files{"site/requirements.txt": "", "site/manage.py": "", "site/shop/tests.py": ""}, "cd site && " + plainPython + "manage.py test", ""},
		"uv workspace":    {files{"pyproject.toml": "[tool.uv.workspace]\nmembers = ['libs/*']", "uv.lock": "", "libs/a/pyproject.toml": "pytest", "libs/a/test_a.py": ""}, "cd libs/a && uv run --no-sync python -m pytest", "uv sync --frozen --all-packages"},
		"nested make":     {files{"firmware/Makefile": "test:", "firmware/lib/Makefile": "test:"}, "cd firmware && make test", ""},
		"make variables":  {files{"Makefile": "test := 1\ntest ::= 1\nunit-test:\ncheck:\n"}, "make check", ""},
	} {
		got := Detect(c.tree.tree()).Commands()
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
		if got := Detect(files{"package.json": withTest(script)}.tree()).Commands(); (got.Checks != nil) != want {
			t.Errorf("%q: got %q", script, got)
		}
	}
}
