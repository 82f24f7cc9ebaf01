package project

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

var monorepo = files{
	"go.work":              "use ./api\nuse ./core\nuse ./cron\n",
	"api/go.mod":           "module shop.test/api\n",
	"api/main.go":          `import "shop.test/core/money"`,
	"core/go.mod":          "module shop.test/core\n",
	"core/money/money.go":  "",
	"cron/go.mod":          "module shop.test/cron\n",
	"cron/main.go":         "",
	"examples/use/go.mod":  "replace shop.test/core => ../../core",
	"examples/use/main.go": "",

	"web/package.json":       `{"workspaces": ["*"]}`,
	"web/package-lock.json":  "",
	"web/app/package.json":   `{"name": "app", "scripts": {"test": "jest"}, "dependencies": {"ui": "*"}}`,
	"web/app/index.ts":       "",
	"web/ui/package.json":    `{"name": "ui"}`,
	"web/admin/package.json": `{"name": "admin", "scripts": {"test": "jest"}}`,
	"web/site/package.json":  `{"name": "site"}`,

	"net/Lib/Lib.csproj":             "",
	"net/Lib.Tests/Lib.Tests.csproj": `<ProjectReference Include="..\Lib\Lib.csproj" />`,
}

func foldersOf(commands []string) string {
	var folders []string
	for _, command := range commands {
		folders = append(folders, strings.Fields(command)[1])
	}
	return strings.Join(folders, " ")
}

func TestAChangeAffectsItsProjectAndThoseBuiltFromIt(t *testing.T) {
	units := Detect(monorepo.tree())
	for changed, want := range map[string]string{
		"cron/main.go":         "cron",
		"core/money/money.go":  "api core",
		"core/schema.sql":      "api core",
		"examples/use/main.go": "examples/use",
		"web/ui/button.tsx":    "web/app",
		"web/admin/index.ts":   "web/admin",
		"web/tsconfig.json":    "web/admin web/app",
		"net/Lib/Cart.cs":      "net/Lib.Tests",
		"scripts/release.py":   "",
		"proto/shop.proto":     "api core cron examples/use web/admin web/app net/Lib.Tests",
	} {
		if got := foldersOf(units.AffectedBy([]string{changed}).Commands().Checks); got != want {
			t.Errorf("%s: got %q, want %q", changed, got, want)
		}
	}
}

func TestAProjectIsAffectedByAnotherInItsFolder(t *testing.T) {
	tree := files{"api/go.mod": "", "api/a.go": "", "api/ui/package.json": withTest("jest"), "api/sub/go.mod": "", "api/sub/a.go": "", "package.json": withTest("jest")}
	units := Detect(tree.tree())
	for changed, want := range map[string]string{
		"api/ui/a.js":  "cd api && go test ./...; CI=true npm test; cd api/ui && CI=true npm test",
		"api/sub/a.go": "cd api/sub && go test ./...; CI=true npm test",
	} {
		if got := strings.Join(units.AffectedBy([]string{changed}).Commands().Checks, "; "); got != want {
			t.Errorf("%s: got %q", changed, got)
		}
	}
}

func TestOnlyAChangedManifestCallsForRelock(t *testing.T) {
	units := Detect(monorepo.tree())
	for changed, want := range map[string]string{
		"core/go.mod": "api core", "cron/go.sum": "cron", "web/ui/package.json": "web", "web/ui/a.js": "", "api/testdata/go.mod": "", "api/package.json": "",
	} {
		if got := foldersOf(units.RelockFor([]string{changed})); got != want {
			t.Errorf("%s: got %q, want %q", changed, got, want)
		}
	}
}

func TestCodeThatNoCheckCoversIsNamed(t *testing.T) {
	changed := strings.Fields("api/main.go api/tool.py api/testdata/x.py api/data.json web/ui/a.ts web/site/a.ts net/Lib/A.cs lib/a.rb")
	got := strings.Join(Detect(monorepo.tree()).Unchecked(changed), " ")
	if want := "api/tool.py web/site/a.ts lib/a.rb"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACheckGoesOnlyWithItsCode(t *testing.T) {
	before := Detect(monorepo.tree())
	for name, c := range map[string]struct {
		deleted []string
		added   files
		checked string
		want    bool
	}{
		"the script is deleted":   {nil, files{"web/app/package.json": "{}"}, "web/app", true},
		"the manifest is deleted": {[]string{"cron/go.mod"}, nil, "cron", true},
		"the project is deleted":  {[]string{"cron/go.mod", "cron/main.go"}, nil, "cron", false},
		"it joins a larger one":   {[]string{"cron/go.mod", "go.work"}, files{"go.mod": ""}, "cron", false},
	} {
		after := maps.Clone(monorepo)
		maps.Copy(after, c.added)
		maps.DeleteFunc(after, func(file, _ string) bool { return slices.Contains(c.deleted, file) })
		checks := Detect(after.tree()).KeepingChecksOf(before, after.tree()).Commands().Checks
		if got := strings.Contains(strings.Join(checks, "\n"), "cd "+c.checked+" "); got != c.want {
			t.Errorf("%s: got %q", name, checks)
		}
	}
}
