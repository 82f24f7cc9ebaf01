// Package ecosystems takes tasks through real build tools, with nothing configured and no registry.
package ecosystems

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
	"twofold/internal/testkit/tools"
)

var bin string

func TestMain(m *testing.M) { os.Exit(rig.MainInMemory(&bin, m.Run)) }

// world has the programs on its PATH. Each is a name to find on the machine, or a path.
func world(t *testing.T, files map[string]string, programs ...string) *rig.World {
	t.Helper()
	t.Parallel()
	w := rig.NewWorld(t, bin, files)
	dir := t.TempDir()
	for _, program := range programs {
		path := program
		if !filepath.IsAbs(program) {
			path = tools.Find(program)
		}
		if path == "" {
			tools.Skip(t, "this test needs "+program+": see README.md")
		}
		must(t, os.Symlink(path, filepath.Join(dir, filepath.Base(program))))
	}
	w.Env = append(w.Env, "PATH="+bin+":"+dir)
	return w
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("real build tools are slow")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func shell(t *testing.T, w *rig.World, script string) {
	t.Helper()
	if output, err := w.Command("sh", "-ec", script).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// task has the coder run one shell command, and the fixer another.
func task(w *rig.World, code, fix string) result.Result {
	w.Script(fmt.Sprintf("on = [{ role = 'code', run = %q }, { role = 'fix', run = %q }]", code, fix))
	return w.Twofold(result.Clean, "run", "Do the job", "--planner", "never")
}

func want(t *testing.T, what string, got []string, wanted ...string) {
	t.Helper()
	if !slices.Equal(got, wanted) {
		t.Errorf("%s: got %q, want %q", what, got, wanted)
	}
}

func checksOf(run result.Result) (commands []string) {
	for _, check := range run.Checks {
		commands = append(commands, check.Command)
	}
	return commands
}

// wantFixerTold fails unless the fixer was shown these words of a red check.
func wantFixerTold(t *testing.T, w *rig.World, words string) {
	t.Helper()
	if prompt := w.Read("../requests/a-fix-checks.txt"); !strings.Contains(prompt, words) {
		t.Errorf("the fixer was not told %q:\n%s", words, prompt)
	}
}
