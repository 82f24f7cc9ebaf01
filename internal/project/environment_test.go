package project

import (
	"os"
	"strings"
	"sync"
	"testing"
)

func (s site) commandEnv(env ...string) []string {
	s.Helper()
	got, err := CommandEnv(env, Places{Checkout: s.checkout, Worktree: s.worktree, Scratch: s.outside})
	s.must(err)
	return got
}

func TestCommandEnvPointsAtTheWorktree(t *testing.T) {
	s := newSite(t)
	both := layout{"src/a": "", "go.work": "", "node_modules/.bin/a": "", ".venv/bin/python": "-> OUTSIDE"}
	s.write(s.worktree, both)
	s.write(s.checkout, both)
	s.write(s.checkout, layout{"local/a": ""})
	for given, want := range map[string]string{
		"GOWORK=CHECKOUT/go.work":                 "GOWORK=WORKTREE/go.work",
		"INIT_CWD=ALIAS/":                         "INIT_CWD=WORKTREE/",
		"PYTHON=ALIAS/.venv/bin/python":           "PYTHON=WORKTREE/.venv/bin/python",
		"DB_PATH=CHECKOUT/local/a":                "DB_PATH=CHECKOUT/local/a",
		"RUBYLIB=CHECKOUT/src:CHECKOUT/local":     "RUBYLIB=WORKTREE/src:CHECKOUT/local",
		"NODE_PATH=CHECKOUT/local":                "NODE_PATH=WORKTREE/local:CHECKOUT/local",
		"MY_PATH=ALIAS/src::src:CHECKOUT/local":   "MY_PATH=WORKTREE/src::src:WORKTREE/local:CHECKOUT/local",
		"PATH=CHECKOUT/node_modules/.bin:OUTSIDE": "PATH=WORKTREE/node_modules/.bin:CHECKOUT/node_modules/.bin:OUTSIDE",
		"PATH=CHECKOUT-old:CHECKOUT/.git/bin":     "PATH=CHECKOUT-old:CHECKOUT/.git/bin",
		"URL=sqlite://CHECKOUT/src/a":             "URL=sqlite://CHECKOUT/src/a",
		"EMPTY=":                                  "EMPTY=",
	} {
		got := s.commandEnv(s.expand(given))
		if got[0] != s.expand(want) {
			t.Errorf("%s: got %s", given, got[0])
		}
	}
}

func TestCommandEnvLeavesAWorktreeInsideTheCheckoutAlone(t *testing.T) {
	s := newSite(t)
	s.worktree = s.checkout + "/runs/one"
	s.write(s.worktree, layout{"bin/a": ""})
	got := s.commandEnv(s.expand("PATH=WORKTREE/bin:CHECKOUT/bin"))
	if got[0] != s.expand("PATH=WORKTREE/bin:WORKTREE/bin") {
		t.Errorf("got %s", got[0])
	}
}

func TestCommandEnvPutsTheHookFirst(t *testing.T) {
	s := newSite(t)
	hook := s.commandEnv()[0]
	for given, want := range map[string]string{"PYTHONPATH=": hook, "PYTHONPATH=CHECKOUT": hook + ":WORKTREE"} {
		got := s.commandEnv(s.expand(given))
		if len(got) != 1 || got[0] != s.expand(want) {
			t.Errorf("%s: got %q", given, got)
		}
	}
}

func TestWorktreesShareScratch(t *testing.T) {
	s := newSite(t)
	var group sync.WaitGroup
	for _, worktree := range []string{s.worktree, s.worktree, s.worktree + "2", s.worktree + "2"} {
		group.Go(func() {
			env, err := CommandEnv(nil, Places{Checkout: s.checkout, Worktree: worktree, Scratch: s.outside})
			if err != nil {
				t.Error(err)
				return
			}
			hook, err := os.ReadFile(strings.TrimPrefix(env[0], "PYTHONPATH=") + "/sitecustomize.py")
			if err != nil || !strings.HasSuffix(string(hook), "\nrun_shadowed_sitecustomize()\n") {
				t.Errorf("the hook is not whole: %v", err)
			}
		})
	}
	group.Wait()
	hooks, err := os.ReadDir(s.outside)
	if err != nil || len(hooks) != 2 {
		t.Errorf("got %v, %v", hooks, err)
	}
}
