package project

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
)

type countedTree struct {
	files
	opened *int
}

func (c countedTree) Open(name string) (fs.File, error) {
	*c.opened++
	return c.files.Open(name)
}

func TestPlainInstallsReadNoSources(t *testing.T) {
	const manifest = `{"scripts": {"ci": "eslint src", "test": "jest src", "prepare": "husky"}}`
	for _, command := range []string{
		"npm ci", "go mod download", "uv sync --frozen", "pip install -e .", `python3 -m pip install -e ".[dev,test]"`, "cargo fetch",
		"go list -e -deps -test ./... >/dev/null", classicYarn + " --frozen-lockfile",
		"cd web && npm ci", "npm ci --prefix=web", "pnpm -C web install", "cd web; pip install -e .", "X=true poetry install",
		"python3 -m venv .venv && . .venv/bin/activate && pip install --editable=.", `$PYTHON -m pip install -e "$PWD"`,
		`cd "$(dirname "$0")/.." && npm ci`, "go install example.test/tool@v1.0.0", "echo Installing ...; pip install tox",
	} {
		tree := countedTree{files{"package.json": manifest, "web/package.json": manifest}, new(int)}
		inputs := SetupInputs(tree, []string{command})
		for _, name := range strings.Fields("main.go src/a.js web/src/a.js web/a.js ci/a.sh sync/a.go mod/a.go go/a.go install/a.py test/a.py") {
			if inputs.Has(name) {
				t.Errorf("%s: %s is an input", command, name)
			}
		}
		for _, name := range strings.Fields("go.sum api/package.json web/.npmrc .yarnrc.yml .python-version patches/a.patch db/schema.prisma") {
			if !inputs.Has(name) {
				t.Errorf("%s: %s is no input", command, name)
			}
		}
		if *tree.opened > 3 {
			t.Errorf("%s: opened %d files", command, *tree.opened)
		}
	}
}

func TestSetupInputs(t *testing.T) {
	for _, c := range []struct {
		command string
		tree    files
		yes, no string
	}{
		{"sh setup.sh", files{"setup.sh": "# not src\n. lib/env\nsh setup.sh", "lib/env": "cp a.txt x"}, "setup.sh,lib/env,a.txt", "lib/other,src/a"},
		{"./bin/setup", files{"bin/setup": `. "$(dirname "$0")/common.sh"; cat "$ROOT"/data/$NAME.json`}, "bin/setup,bin/common.sh,data/a.json", "data/a.txt"},
		{`cp -r stubs/ "my file" conf/*.json gen/**/*.ts x/{a,b}.js to`, nil, "stubs/a/b,my file,conf/a.json,gen/a/b.ts,x/b.js", "conf/a.js,stubs2/a"},
		{"cd web && sh -c 'cat ../shared/a tools/b'", nil, "shared/a,web/tools/b", "web/a"},
		{"nvm use $(cat .version); find api -name '*.proto'", nil, ".version,a/b.proto", "a/b.go"},
		{"pip install -r deps/base.in", files{"deps/base.in": "-r more.in\n-e ."}, "deps/base.in,deps/more.in", "shop/a.py"},
		{"npm ci", files{"package.json": `{"scripts": {"postinstall": "graphql-codegen"}}`}, "schema.graphql,src/a.js", ""},
		{"npm ci", files{"package.json": `{"scripts": {"prepare": "is-ci || husky"}}`}, "package.json", "src/a.js"},
		{"npm ci", files{
			"package.json": `{"scripts": {"postinstall": "npm run fix:all", "prefix:all": "node tools/fix.js", "lint": "eslint src"},
				"dependencies": {"a": "file:local/a"}}`,
			"tools/fix.js": `require("./edit")`,
		}, "tools/fix.js,tools/edit.js,local/a/index.js", "src/a.js,tools/other.js"},
		{"npm run ci --prefix web", files{"web/package.json": `{"scripts": {"ci": "cp a.js x"}}`}, "web/a.js", "web/b.js"},
		{"make deps", files{"Makefile": "include rules.mk\ndeps: a.txt\n\t$(MAKE) -C web", "rules.mk": "x: b.txt", "web/Makefile": "y: c.txt"},
			"Makefile,a.txt,b.txt,web/c.txt", "web/a.js"},
		{"gofmt -l ./tools/...", nil, "tools/a/main.go", "main.go"},
		{"pip install ./libs/a", nil, "libs/a/a.py", "shop/a.py"},
		{"uv sync", files{"pyproject.toml": "a = { path = 'libs/a' }\nb = { path = \"libs/b\", editable = true }"}, "libs/a/a.py", "libs/b/b.py,shop/a.py"},
	} {
		inputs := SetupInputs(c.tree, []string{c.command})
		for _, name := range splitAtAny(c.yes, ",") {
			if !inputs.Has(name) {
				t.Errorf("%s: %s is no input", c.command, name)
			}
		}
		for _, name := range splitAtAny(c.no, ",") {
			if inputs.Has(name) {
				t.Errorf("%s: %s is an input", c.command, name)
			}
		}
	}
}

func TestInstallingTheProjectItselfMakesEveryFileAnInput(t *testing.T) {
	tree := files{"requirements.txt": "pytest\n.[test]\n", "setup.sh": "$PIP install --quiet .", "Makefile": "deps:\n\t$(PIP) install $(CURDIR)"}
	for _, command := range []string{
		"pip install .", ".venv/bin/pip3.12 install -U ./", `python -m pip install ".[dev, test]"`, "uv pip install -e tools .", "pipx install .",
		`pip install "$PWD"`, "pip install $(pwd)", `pip install "$ROOT"`, `pip install "shop @ file://$PWD"`, "cd tests && pip install ..",
		"pip install -r requirements.txt", "pip install --requirement=requirements.txt", "sh setup.sh", "make deps",
		"uv sync --no-editable", "UV_NO_EDITABLE=1 uv sync", "python setup.py install", "python -m build -o /tmp/wheels", "flit install",
		"maturin develop", "tox --notest", "npm install --install-links", "npm pack", "yarn add file:.", "cp -r . node_modules/shop",
		"go install", "go install ./cmd/shop", "cargo install --path .", "bundle exec rake install", "./mvnw install",
	} {
		if !SetupInputs(tree, []string{command}).Has("shop/code") {
			t.Errorf("%s: the sources are no input", command)
		}
	}
}

func TestPastTheLimitsEveryFileIsAnInput(t *testing.T) {
	chain := files{}
	for i := range maxScriptDepth + 1 {
		chain[fmt.Sprintf("%d.sh", i)] = fmt.Sprintf("sh %d.sh", i+1)
	}
	var many string
	for i := range maxOpenedFiles + 1 {
		many += fmt.Sprintf("sh other%d.sh\n", i)
	}
	for command, want := range map[string]bool{"sh 1.sh": false, "sh 0.sh": true, many: true} {
		tree := countedTree{chain, new(int)}
		got := SetupInputs(tree, []string{command}).Has("main.go")
		if got != want || *tree.opened > maxOpenedFiles {
			t.Errorf("%.20s: got %v after %d files", command, got, *tree.opened)
		}
	}
}
