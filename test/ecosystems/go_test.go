package ecosystems

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"twofold/internal/testkit/rig"
)

func goWorld(t *testing.T, files map[string]string, programs ...string) *rig.World {
	t.Helper()
	skipIfShort(t)
	w := world(t, files, append(programs, "go")...)
	// With an empty cache, each test would build the standard library.
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(t, err)
	w.Env = append(w.Env, "GOCACHE="+strings.TrimSpace(string(cache)), "GOPROXY=file://"+w.Work+"/proxy", "GOSUMDB=off", "GOFLAGS=-modcacherw", "GOTOOLCHAIN=local", "CGO_ENABLED=0")
	shell(t, w, "go telemetry off")
	return w
}

// publish puts version 1.2.0 of libs.test/NAME in the world's proxy.
func publish(t *testing.T, w *rig.World, name string) {
	t.Helper()
	module := "libs.test/" + name
	manifest := "module " + module + "\n"
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for path, content := range map[string]string{"go.mod": manifest, "lib.go": "package " + name + "\n"} {
		file, err := archive.Create(module + "@v1.2.0/" + path)
		must(t, err)
		_, err = file.Write([]byte(content))
		must(t, err)
	}
	must(t, archive.Close())
	for extension, content := range map[string]string{"zip": packed.String(), "mod": manifest, "info": `{"Version": "v1.2.0"}`} {
		w.Write("../proxy/"+module+"/@v/v1.2.0."+extension, content)
	}
}

func TestAGoModuleGainsADependency(t *testing.T) {
	w := goWorld(t, map[string]string{"api/go.mod": "module shop.test/api\n\ngo 1.22\n", "api/api.go": "package api\n"})
	publish(t, w, "pad")
	run := task(w, `cd api; echo 'require libs.test/pad v1.2.0' >> go.mod; echo 'import _ "libs.test/pad"' >> api.go`, "false")
	want(t, "new packages", run.NewPackages, "libs.test/pad v1.2.0")
	want(t, "merged files", strings.Fields(w.Git("diff", "--name-only", run.Base, "main")), "api/api.go", "api/go.mod", "api/go.sum")
}

func TestAGoModuleAndItsBaseEachGainADependencyUnderAHookThatCompiles(t *testing.T) {
	const manifest = "module shop.test/api\n\ngo 1.22\n"
	w := goWorld(t, map[string]string{"go.mod": manifest, "go.sum": "", "api.go": "package api\n"})
	publish(t, w, "pad")
	publish(t, w, "trim")
	shell(t, w, `printf '#!/bin/sh\ngo build ./...\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	use := func(name string) string {
		return fmt.Sprintf(`echo 'require libs.test/%[1]s v1.2.0' >> go.mod; printf 'package api\nimport _ "libs.test/%[1]s"\n' > %[1]s.go`, name)
	}
	moveBase := "cd " + w.Repo + "; " + use("trim") + "; go mod tidy; git add -A; git commit -qm Trim"
	run := task(w, use("pad")+"; "+moveBase, `grep -v '^[<=>|]' go.mod > both; mv both go.mod`)
	want(t, "new packages", run.NewPackages, "libs.test/pad v1.2.0")
	shell(t, w, "go mod tidy -diff")
}

func TestAGoWorkspaceChecksTheModulesThatImportTheChange(t *testing.T) {
	w := goWorld(t, map[string]string{
		"go.work":      "go 1.22\n\nuse (\n\t./api\n\t./core\n\t./cron\n)\n",
		"core/go.mod":  "module shop.test/core\n\ngo 1.22\n",
		"core/core.go": "package core\n\nconst Limit = 1\n",
		"api/go.mod":   "module shop.test/api\n\ngo 1.22\n",
		"api/api.go":   "package api\n\nimport \"shop.test/core\"\n\nconst Limit = core.Limit\n",
		"cron/go.mod":  "module shop.test/cron\n\ngo 1.22\n",
		"cron/cron.go": "not Go at all\n",
	})
	run := task(w, `printf 'package core\nconst Most = 1\n' > core/core.go`, `echo 'const Limit = Most' >> core/core.go`)
	want(t, "checks", checksOf(run), "cd api && go test ./...", "cd core && go test ./...")
	wantFixerTold(t, w, "undefined: core.Limit")
}

func TestAGoServerIsTestedWithTheFrontEndThatItEmbeds(t *testing.T) {
	w := goWorld(t, map[string]string{
		".gitignore":      "dist\n",
		"go.mod":          "module shop.test\n\ngo 1.22\n",
		"shop.go":         "package shop\n\nimport _ \"embed\"\n\n//go:embed ui/dist/page.html\nvar Page string\n",
		"ui/package.json": `{"scripts": {"build": "mkdir -p dist && cp page.html dist"}}`,
		"ui/page.html":    "",
	}, "node", "npm")
	w.Env = append(w.Env, "npm_config_offline=true", "npm_config_update_notifier=false")
	run := task(w, "mv ui/page.html ui/home.html", "echo Home > ui/page.html")
	want(t, "checks", checksOf(run), "go test ./...")
	wantFixerTold(t, w, "page.html")
}
