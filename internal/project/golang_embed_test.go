package project

import (
	"maps"
	"strings"
	"testing"
)

func TestAnEmbeddedFrontEndIsBuiltUnlessItIsCommitted(t *testing.T) {
	const builds = `{"scripts": {"build": "vite build"}}`
	const built = "cd ui && npm run build; go test ./..."
	for name, c := range map[string]struct {
		tree          files
		checks, setup string
	}{
		"in its folder":   {files{"ui/a.go": "//go:embed build/*\r\n", "web/package.json": builds}, built, "cd ui && npm ci"},
		"written outside": {files{"api/a.go": "//go:embed a.go \"all:dist\"", "docs/package.json": builds}, built, "cd ui && npm ci"},
		"a placeholder":   {files{"a.go": "//go:embed all:ui/dist", "ui/dist/.gitkeep": ""}, "go test ./...", ""},
		"committed":       {files{"ui/a.go": "//go:embed dist/*", "ui/dist/js/app.js": ""}, "go test ./...", ""},
		"only mentioned":  {files{"a.go": "// See //go:embed dist"}, "go test ./...", ""},
		"in a fixture":    {files{"testdata/a.go": "//go:embed dist"}, "go test ./...", ""},
		"never ends":      {files{"a.go": "//go:embed dist", "ui/package.json": `{"scripts": {"build": "tsc --watch"}}`}, "go test ./...", ""},
	} {
		tree := files{"go.mod": "", "ui/package.json": builds, "ui/package-lock.json": ""}
		maps.Copy(tree, c.tree)
		got := Detect(tree.tree()).AffectedBy([]string{"main.go"}).Commands()
		if strings.Join(got.Checks, "; ") != c.checks || strings.Join(got.Setup, "; ") != c.setup {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
