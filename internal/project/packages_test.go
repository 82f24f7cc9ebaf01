package project

import (
	"strings"
	"testing"
)

func TestNewPackages(t *testing.T) {
	for _, c := range []struct{ file, before, after, want string }{
		{"api/go.sum", "a.test/x v1.0.0 h1:A=\n", "a.test/x v1.0.0 h1:A=\na.test/y v0.2.0 h1:B=\na.test/y v0.2.0/go.mod h1:C=\na.test/z v1.0.0/go.mod h1:D=\n", "a.test/y v0.2.0"},
		{"Cargo.lock", "[[package]]\nname = \"a\"\nversion = \"1.0.0\"\n", "[[package]]\nname = \"a\"\nversion = \"1.1.0\"\n", "a 1.1.0"},
		{"package-lock.json", `{"packages": {"": {}, "node_modules/a": {"version": "1.0.0"}}}`,
			`{"packages": {"": {"dependencies": {"a": "1"}}, "node_modules/b/node_modules/a": {"version": "1.0.0"}, "node_modules/@s/b": {"version": "2.0.0"}, "node_modules/c": {"name": "d", "version": "3.0.0"}}}`,
			"@s/b 2.0.0; d 3.0.0"},
		{"package-lock.json", "", `{"dependencies": {"a": {"version": "1.0.0", "dependencies": {"b": {"version": "2.0.0"}}}}}`, "a 1.0.0; b 2.0.0"},
		{"yarn.lock", "", "\"@s/a@^1.0.0\", \"@s/a@^1.1.0\":\n  version \"1.2.0\"\n\n\"b@npm:^2\":\n  version: 2.0.0\n\n__metadata:\n  version: 8\n", "@s/a 1.2.0; b 2.0.0"},
		{"pnpm-lock.yaml", "", "importers:\n  apps/web:\n    x: y\npackages:\n  '@s/a@1.0.0':\n  /b@2.0.0(c@1.0.0):\n  /d/3.0.0:\n  e@file:e.tgz:\nsnapshots:\n  '@s/a@1.0.0': {}\n", "@s/a 1.0.0; b 2.0.0; d 3.0.0; e file:e.tgz"},
		{"flake.lock", "", "{}", ""},
	} {
		if got := strings.Join(NewPackages(c.file, c.before, c.after), "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.file, got, c.want)
		}
	}
}
