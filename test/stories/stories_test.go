// Package stories runs the built binary through one user story per script, with real git and fake agents.
// internal/testkit/fakeagent explains agent.toml; commands_test.go, the commands that scripts have beside testscript's.
package stories

import (
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"twofold/internal/testkit/rig"
)

var bin string

func TestMain(m *testing.M) {
	// Children inherit a signal that is ignored, as under nohup, but not one that is caught.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	os.Exit(rig.MainInMemory(&bin, m.Run))
}

func TestStories(t *testing.T) {
	topics, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range topics {
		t.Run(topic.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir: filepath.Join("testdata", topic.Name()), Cmds: commands, RequireExplicitExec: true, RequireUniqueNames: true,
				Setup: func(env *testscript.Env) error {
					env.Values[storyKey{}] = env.T()
					vars, err := rig.Env(bin, env.WorkDir)
					env.Vars = append([]string{"WORK=" + env.WorkDir, "$=$"}, vars...)
					return err
				},
			})
		})
	}
}
