// Package hooks runs Twofold with the real commitlint, husky and lefthook.
package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/testkit/rig"
	"twofold/internal/testkit/tools"
)

// These are the newest releases that run on Node 20.
var packages = []string{"@commitlint/cli@20.5.3", "@commitlint/config-conventional@20.5.3", "husky@9.1.7", "lefthook@2.3.3"}

const commitlintConfig = `{"extends": ["@commitlint/config-conventional"]}`

var bin string

func TestMain(m *testing.M) { os.Exit(rig.MainInMemory(&bin, m.Run)) }

// project is a repository with the packages installed, whose `setup` installs them in a worktree.
type project struct {
	*rig.World
	t *testing.T
}

func newProject(t *testing.T, files map[string]string) project {
	t.Helper()
	t.Parallel()
	if testing.Short() {
		tools.Skip(t, "-short leaves out commitlint, husky and lefthook")
	}
	if tools.Find("npm") == "" {
		tools.Skip(t, "commitlint, husky and lefthook need npm")
	}
	modules, err := tools.Install(strings.NewReplacer("/", "-", "@", "").Replace(strings.Join(packages, "-")), packages...)
	must(t, err)
	files["package.json"] = `{"private": true}`
	files[".gitignore"] = "node_modules\n"
	files[".twofold.toml"] = "checks = ['true']\nsetup = ['ln -s $MODULES node_modules']\n" + files[".twofold.toml"]
	p := project{rig.NewWorld(t, bin, files), t}

	node := t.TempDir()
	for _, program := range []string{"node", "npx"} {
		must(t, os.Symlink(tools.Find(program), filepath.Join(node, program)))
	}
	p.Env = append(p.Env, "PATH="+bin+":"+node, "MODULES="+modules, "npm_config_offline=true", "npm_config_update_notifier=false", "NO_COLOR=1")
	p.shell("ln -s $MODULES node_modules")
	return p
}

func (p project) shell(script string) string {
	p.t.Helper()
	output, err := p.Command("sh", "-ec", script).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func (p project) wantSubjects(revisions string, want ...string) {
	p.t.Helper()
	if got := p.Git("log", "--no-merges", "--topo-order", "--format=%s", revisions); got != strings.Join(want, "\n") {
		p.t.Errorf("the subjects are %q, want %q", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
