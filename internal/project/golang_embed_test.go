package project

import (
	"maps"
	"strings"
	"testing"
)

func TestAnEmbeddedFrontEndIsBuiltUnlessItIsCommitted(t *testing.T) {
	const builds = `{"scripts": {"build": "vite build"}}`
	const built = "cd ui && npm ci; cd ui && npm run build"
	for name, c := range map[string]struct {
		tree  files
		setup string
	}{
		"in its folder":   {files{"ui/a.go": "//go:embed build/*\r\n", "app/package.json": builds}, built},
		"written outside": {files{"api/a.go": "//go:embed a.go \"all:dist\"", "docs/package.json": builds}, built},
		"a placeholder":   {files{"a.go": "//go:embed all:ui/dist", "ui/dist/.gitkeep": ""}, ""},
		"committed":       {files{"ui/a.go": "//go:embed dist/*", "ui/dist/js/app.js": ""}, ""},
		"only mentioned":  {files{"a.go": "// See //go:embed dist"}, ""},
		"in a fixture":    {files{"testdata/a.go": "//go:embed dist"}, ""},
		"never ends":      {files{"a.go": "//go:embed dist", "ui/package.json": `{"scripts": {"build": "tsc --watch"}}`}, ""},
	} {
		tree := files{"go.mod": "", "ui/package.json": builds, "ui/package-lock.json": ""}
		maps.Copy(tree, c.tree)
		if got := Detect(tree.tree()).AffectedBy([]string{"main.go"}).Commands().Setup; strings.Join(got, "; ") != c.setup {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
