package project

import (
	"maps"
	"slices"
	"testing"
)

func TestAWorkspaceIsBuiltIfItsTestsImportBuiltFiles(t *testing.T) {
	for name, c := range map[string]struct {
		tree files
		want bool
	}{
		"main":             {nil, true},
		"exports":          {files{"lib/package.json": `{"name": "lib", "exports": {".": {"import": "./dist/a.mjs"}, "./package.json": "./package.json"}}`}, true},
		"tests of a build": {files{"package.json": `{"workspaces": ["*"], "scripts": {"build": "tsc -b", "test": "npm run test-build"}}`}, true},
		"committed":        {files{"lib/dist/a.js": ""}, false},
		"sources":          {files{"lib/package.json": `{"name": "lib", "main": "dist/a.js", "exports": "./src/a.ts"}`}, false},
		"not imported":     {files{"app/package.json": withTest("jest")}, false},
		"the install does": {files{"lib/package.json": `{"name": "lib", "main": "dist/a.js", "scripts": {"prepare": "npm run build"}}`}, false},
		"the tests do":     {files{"package.json": `{"workspaces": ["*"], "scripts": {"build": "tsc -b", "pretest": "npm run build", "test": "jest"}}`}, false},
	} {
		tree := files{
			"package.json":      `{"workspaces": ["*"], "scripts": {"build": "tsc -b"}}`,
			"package-lock.json": "",
			"lib/package.json":  `{"name": "lib", "main": "./dist/a.js"}`,
			"app/package.json":  `{"scripts": {"test": "jest"}, "dependencies": {"lib": "*"}}`,
		}
		maps.Copy(tree, c.tree)
		want := []string{"npm ci"}
		if c.want {
			want = append(want, "npm run build")
		}
		if got := Detect(tree.tree()).AffectedBy([]string{"app/a.ts"}).Commands().Setup; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
