package released

import (
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

// deliveryStates are the runs that passed, and whose change has not reached the checkout.
var deliveryStates = []state{
	{
		name:   "merge-conflict-in-worktree",
		rules:  []string{`{ reason = "conflict", run = "grep -q '<<<<<<<' one.go && echo both > one.go" }`},
		faults: []string{`{ reason = "conflict", idle = true }`},
		reach: func(_ *testing.T, w *rig.World) {
			w.Twofold(result.Clean, "run", "Build it", "--no-merge")
			w.Write("one.go", "theirs\n")
			w.Git("add", "one.go")
			w.Git("commit", "--message=Theirs")
			w.Twofold(result.MergeConflict, "merge")
		},
		next:      merge,
		calls:     taskRound(2, "a fix conflict"),
		delivered: map[string]string{"one.go": "both\n"},
	},
	{
		name:  "merge-conflict-dirty-checkout",
		files: map[string]string{"one.go": "package main\n"},
		reach: func(_ *testing.T, w *rig.World) {
			w.Write("one.go", "mine\n")
			w.Twofold(result.MergeConflict, "run", "Build it")
		},
		mend:      func(_ *testing.T, w *rig.World) { w.Git("restore", "one.go") },
		next:      merge,
		delivered: map[string]string{"one.go": "package main\ncoded: one\n"},
	},
	{
		name:      "merge-conflict-hand-back",
		script:    oneFinding,
		files:     mainFile,
		faults:    []string{`{ role = "fix", run = "echo fixed > main.go; echo mine > $FAKE_DIR/repo/main.go" }`},
		reach:     stopsAs(result.MergeConflict, "review", "main.go"),
		mend:      func(_ *testing.T, w *rig.World) { w.Git("restore", "main.go") },
		next:      merge,
		delivered: map[string]string{"main.go": "fixed\n"},
	},
	{
		name:      "clean-no-merge",
		reach:     stopsAs(result.Clean, "run", "Build it", "--no-merge"),
		next:      merge,
		delivered: map[string]string{"one.go": "coded: one\n"},
	},
}
