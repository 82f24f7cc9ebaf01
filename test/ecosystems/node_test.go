package ecosystems

import (
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/testkit/tools"
)

func TestANodeWorkspaceGainsADependency(t *testing.T) {
	skipIfShort(t)
	if tools.Find("npm") == "" {
		tools.Skip(t, "this test needs npm: see README.md")
	}
	modules, err := tools.Install("pnpm-10.34.10", "pnpm@10.34.10")
	must(t, err)
	for manager, c := range map[string]struct{ program, lock, listing, members, sibling string }{
		"npm":  {"npm", "package-lock.json", "package.json", `{"workspaces": ["packages/*"]}`, "*"},
		"pnpm": {filepath.Join(modules, ".bin", "pnpm"), "pnpm-lock.yaml", "pnpm-workspace.yaml", "packages: ['packages/*']", "workspace:*"},
	} {
		t.Run(manager, func(t *testing.T) {
			files := map[string]string{
				".gitignore":                  "node_modules\n",
				"package.json":                "{}",
				"packages/ui/package.json":    `{"name": "ui", "version": "1.0.0"}`,
				"packages/ui/index.js":        "",
				"packages/app/package.json":   `{"name": "app", "scripts": {"test": "node test.js"}, "dependencies": {"ui": "` + c.sibling + `"}}`,
				"packages/app/test.js":        "require('ui')",
				"packages/admin/package.json": `{"name": "admin", "scripts": {"test": "node -e 0"}}`,
				"../pad/package.json":         `{"name": "pad", "version": "1.2.0"}`,
				"../pad/index.js":             "",
			}
			files[c.listing] = c.members
			w := world(t, files, "node", "tar", c.program)
			w.Env = append(w.Env, "npm_config_offline=true", "npm_config_update_notifier=false", "npm_config_audit=false")
			shell(t, w, "tar -cf pad.tar -C .. pad; "+manager+" install; git add -A; git commit -qm Lock")

			const manifest = `{"name": "ui", "version": "1.0.0", "dependencies": {"pad": "file:../../pad.tar"}}`
			run := task(w, `cd packages/ui; echo '`+manifest+`' > package.json; echo 'require("pad")' > index.js`, "false")
			if len(run.NewPackages) != 1 || !strings.HasPrefix(run.NewPackages[0], "pad ") {
				t.Errorf("new packages: %q", run.NewPackages)
			}
			want(t, "not reviewed", run.NotReviewed, c.lock)
			check := " && CI=true " + manager + " test"
			want(t, "checks after a change to the lock file", checksOf(run), "cd packages/admin"+check, "cd packages/app"+check)

			run = task(w, "echo >> packages/ui/index.js", "false")
			want(t, "checks after a change to a package", checksOf(run), "cd packages/app"+check)
		})
	}
}

// impatientServers has Node end a silent connection at once, as it otherwise does after 60 to 90 s.
// A Yarn 1 that waits on `--mutex network` then exits 0, with nothing installed.
const impatientServers = `const http = require('http'), create = http.createServer
http.createServer = (handler) => create({headersTimeout: 50, connectionsCheckingInterval: 50}, handler)
`

func TestInstallsOfYarn1TakeTurnsHoweverLongTheyWait(t *testing.T) {
	skipIfShort(t)
	modules, err := tools.Install("yarn-1.22.22", "yarn@1.22.22")
	must(t, err)
	const failsBesideAnother = `mkdir $HOME/installing && sleep 1 && rmdir $HOME/installing`
	w := world(t, map[string]string{
		".gitignore":       "node_modules\n",
		".yarnrc":          "disable-self-update-check true\n--install.offline true\n",
		"package.json":     `{"scripts": {"preinstall": "` + failsBesideAnother + `", "test": "node test.js"}, "dependencies": {"pad": "file:pad"}}`,
		"test.js":          "require('pad')",
		"pad/package.json": `{"name": "pad", "version": "1.2.0"}`,
		"pad/index.js":     "",
		"../impatient.js":  impatientServers,
	}, "node", filepath.Join(modules, ".bin", "yarn"))
	w.Env = append(w.Env, "NODE_OPTIONS=--require "+filepath.Join(w.Work, "impatient.js"))
	shell(t, w, "yarn install; git add -A; git commit -qm Lock")

	run := task(w, "node test.js && echo >> test.js", "false")
	want(t, "checks", checksOf(run), "CI=true yarn test")
	want(t, "notes", run.Notes)
}
