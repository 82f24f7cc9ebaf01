package released

import (
	"os"
	"path/filepath"
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

const refusingHook = ".git/hooks/pre-commit"

// failedStates are the runs that ended in an error.
var failedStates = []state{
	{
		name:   "failed-red-base",
		config: `checks = ["sh check.sh"]`,
		files:  map[string]string{"check.sh": checkPrologue + "test -e one.go\n"},
		reach: func(_ *testing.T, w *rig.World) {
			// The planner and the coder race the check of the base. Here they win, so there are finished calls to keep.
			w.Write(duringCheck, "until test -e $FAKE_DIR/repo/.git/twofold/runs/*/calls/code-1/answer.json; do sleep 0.1; done\n")
			w.Twofold(result.Failed, "run", "Mend the build")
		},
		next:      []string{"resume", "--red-ok"},
		calls:     taskRound(1),
		delivered: map[string]string{"one.go": "coded: one\n"},
	},
	{
		name:      "failed-blocked-coder",
		faults:    []string{`{ role = "code", status = "blocked", write = { "one.go" = "half\n" } }`},
		reach:     stopsAs(result.Failed, "run", "Build it"),
		next:      resume,
		calls:     taskRound(1, "a code one"),
		delivered: map[string]string{"one.go": "half\ncoded: one\n"},
	},
	{
		name:   "failed-reviewer",
		script: `finding = [{ title = "Off by one", focus = "security", severity = "minor" }]`,
		files:  map[string]string{"main.go": "package main\n", ".twofold.toml": "# The whole team reviews.\n"},
		faults: []string{`{ focus = "performance", run = "echo please log in; false" }`},
		reach:  stopsAs(result.Failed, "review", "main.go"),
		next:   resume,
		calls:  []string{"a review performance 1", "b examine"},
	},
	{
		name:      "failed-examine",
		script:    `finding = [{ title = "Off by one" }, { title = "No test", focus = "tests" }]`,
		files:     mainFile,
		faults:    []string{`{ agent = "b", role = "examine", run = "echo please log in; false" }`},
		reach:     stopsAs(result.Failed, "review", "main.go"),
		next:      resume,
		calls:     reviewRound(2, "b examine", "a fix review"),
		delivered: map[string]string{"main.go": "fixed: No test\nfixed: Off by one\n"},
	},
	{
		name:   "failed-hook-after-fix",
		script: oneFinding,
		reach: func(t *testing.T, w *rig.World) {
			hook := "#!/bin/sh\nif grep -q fixed one.go; then echo 'lint: refused'; exit 1; fi\n"
			w.Write(refusingHook, hook)
			must(t, os.Chmod(filepath.Join(w.Repo, refusingHook), 0o755))
			w.Twofold(result.Failed, "run", "Build it")
		},
		mend:      func(t *testing.T, w *rig.World) { must(t, os.Remove(filepath.Join(w.Repo, refusingHook))) },
		next:      resume,
		calls:     taskRound(2),
		delivered: map[string]string{"one.go": "coded: one\nfixed: Off by one\n"},
	},
}
