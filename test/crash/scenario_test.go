//go:build linux

package crash

import "twofold/internal/result"

// scenario is a repository, a script for the fake agents, and a command that is to end as outcome says.
type scenario struct {
	name string
	// setUp is a shell script that makes the first commit's files.
	setUp string
	// edit, if set, is uncommitted work beside userWork.
	edit   string
	agents string
	args   []string
	// outcome is clean unless it is set.
	outcome result.Outcome
	// meanwhile is what the user does when the first review begins.
	meanwhile string
	// calls are some that an undisturbed run must make, and files some of what it must leave in the checkout.
	calls []string
	files map[string]string
	// onForge is set if the repository is to be on a forge.
	onForge *forgeScenario
}

var scenarios = []scenario{taskScenario, reviewScenario, clashScenario, queueScenario, pullScenario, commentScenario}

// userWork gives the user a stash, and a staged, an unstaged and an untracked edit.
const userWork = `
echo stashed >> notes.txt; git stash --quiet
echo staged >> notes.txt; git add notes.txt; echo unstaged >> notes.txt; echo untracked > scrap.txt`

var userFiles = map[string]string{"notes.txt": "notes\nstaged\nunstaged\n", "scrap.txt": "untracked\n"}

// The check leaves a file behind, and fails on a "broken" file and on a test whose fix is missing.
const project = `
echo notes > notes.txt; echo base > shared.go; echo old > old.go; echo .env > .gitignore; echo secret > .env
printf 'checks = ["sh check.sh"]\nsetup = ["echo made > installed; boundary inside setup"]\ncopy = [".env"]\n' > .twofold.toml
cat > check.sh <<'END'
echo output > report; boundary inside a check
test -f installed && test -f .env && test ! -f broken && { test ! -f race_test.go || grep -q 'fixed: Race' left.go; }
END`

const provedDispute = `
[[finding]]
title = "Race"
file = "left.go"
verdict = "refute"

[[on]]
role = "prove"
write = {"race_test.go" = "a failing test\n"}
`

var taskScenario = scenario{
	name: "task", setUp: project, args: []string{"run", "Build the thing", "--planner", "always"},
	meanwhile: `echo moved > moved.go; git add moved.go; git commit --quiet --message Move -- moved.go`,
	agents: provedDispute + `
[[subtask]]
id = "left"
[[subtask]]
id = "right"
[[subtask]]
id = "top"
after = ["left", "right"]

# After a kill one coder may start from the other's commit, and then writes what the fixer would have.
[[on]]
subtask = "left"
run = "echo left > left.go; if grep -qE 'right|both' shared.go; then echo both; else echo left; fi > $FAKE_DIR/l$$; mv $FAKE_DIR/l$$ shared.go"
[[on]]
subtask = "right"
run = "echo right > right.go; if grep -qE 'left|both' shared.go; then echo both; else echo right; fi > $FAKE_DIR/r$$; mv $FAKE_DIR/r$$ shared.go"
[[on]]
subtask = "top"
run = "echo top > top.go; touch broken; rm -f old.go"
[[on]]
reason = "conflict"
write = {"shared.go" = "both\n"}
[[on]]
reason = "checks"
run = "rm -f broken"
`,
	calls: []string{"a plan", "a code top", "a fix conflict", "a fix checks", "b prove", "a examine proof", "a fix review", "b review all 2"},
	files: map[string]string{
		"left.go": "left\nfixed: Race\n", "right.go": "right\n", "top.go": "top\n", "shared.go": "both\n", "moved.go": "moved\n",
		"race_test.go": "a failing test\n", "old.go": "", "broken": "", "report": "", "installed": "",
	},
}

var reviewScenario = scenario{
	name: "review", setUp: project + "\nseq 9 > left.go", args: []string{"review"},
	edit:      `echo mine >> left.go; echo new > new.go`,
	meanwhile: `sed 1d left.go > rest; mv rest left.go`,
	agents: provedDispute + `
[[finding]]
title = "Leak"
file = "new.go"
focus = "security"
`,
	calls: []string{"b prove", "a examine proof", "a fix review", "b review all 2"},
	files: map[string]string{
		"left.go": "2\n3\n4\n5\n6\n7\n8\n9\nmine\nfixed: Race\n", "new.go": "new\nfixed: Leak\n", "race_test.go": "a failing test\n", "report": "",
	},
}

// clashScenario has its plan reviewed, and conflicts with the moved base.
var clashScenario = scenario{
	name: "clash", setUp: project, args: []string{"run", "Change the shared file", "--review-plan"},
	meanwhile: `echo theirs > shared.go; git commit --quiet --message Move -- shared.go`,
	agents: `
[[on]]
role = "code"
write = {"shared.go" = "ours\n"}
[[on]]
reason = "conflict"
write = {"shared.go" = "both\n"}
`,
	calls: []string{"a plan", "a code one", "a fix conflict", "b review all 2"},
	files: map[string]string{"shared.go": "both\n", "twofold-plan.md": ""},
}

// queueScenario has three tasks, two at a time, so that merges meet a moved base and worktrees are passed on.
var queueScenario = scenario{
	name: "queue", setUp: project + "\nfor task in left right top; do echo $task > ../$task.md; done",
	args:      []string{"queue", "../left.md", "../right.md", "../top.md", "--planner", "never", "--quick"},
	meanwhile: taskScenario.meanwhile,
	agents: `
[[on]]
role = "code"
run = "echo $FAKE_TASK > $FAKE_TASK.go"
`,
	calls: []string{"a code task", "b review all 1"},
	files: map[string]string{"left.go": "left\n", "right.go": "right\n", "top.go": "top\n", "moved.go": "moved\n", "report": "", "installed": ""},
}
