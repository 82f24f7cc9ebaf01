package released

import (
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

// waitingStates are the runs that wait for a decision, a skill, or more rounds, retries or money.
var waitingStates = []state{
	{
		name:      "needs-decision-task",
		script:    agreedAndDisputed,
		reach:     stopsAs(result.NeedsDecision, "run", "Build it"),
		decide:    []string{"2", "--take", "second"},
		next:      resume,
		calls:     taskRound(2, "a fix review"),
		delivered: map[string]string{"one.go": "coded: one\nfixed: Off by one\nfixed: No limit\n"},
	},
	{
		name:   "needs-decision-review",
		script: agreedAndDisputed,
		files:  mainFile,
		reach: func(_ *testing.T, w *rig.World) {
			w.Write("main.go", "package main\nuncommitted\n")
			w.Twofold(result.NeedsDecision, "review")
		},
		decide:    []string{"2", "--dismiss"},
		next:      resume,
		calls:     reviewRound(2),
		delivered: map[string]string{"main.go": "uncommitted\nfixed: Off by one\n"},
	},
	{
		name:      "needs-decision-plan",
		script:    `finding = [{ title = "No migration", type = "plan" }, { title = "No way back", type = "plan", kind = "tradeoff" }]`,
		reach:     stopsAs(result.NeedsDecision, "run", "Build it", "--review-plan"),
		decide:    []string{"2", "--instruct", "Keep the old table"},
		next:      resume,
		calls:     taskRound(1, reviewRound(2, "a fix review", "a plan", "a code one")...),
		delivered: map[string]string{"one.go": "coded: one\n"},
	},
	{
		name:   "decided",
		script: agreedAndDisputed,
		files:  mainFile,
		reach: func(t *testing.T, w *rig.World) {
			w.Twofold(result.NeedsDecision, "review", "main.go")
			output(t, w, "twofold", "decide", "2", "--instruct", "Stop at ten")
		},
		next:      resume,
		calls:     reviewRound(2, "a fix review"),
		delivered: map[string]string{"main.go": "fixed: Off by one\nfixed: No limit Stop at ten\n"},
	},
	{
		name:      "max-rounds",
		script:    oneFinding,
		files:     mainFile,
		reach:     stopsAs(result.MaxRounds, "review", "main.go", "--rounds", "1"),
		next:      resume,
		calls:     reviewRound(2),
		delivered: map[string]string{"main.go": "fixed: Off by one\n"},
	},
	{
		name:      "qa-failed",
		config:    "qa_retries = 1",
		rules:     []string{`{ role = "fix", run = "echo header >> one.go" }`},
		faults:    []string{qaFails, `{ role = "fix", run = "echo in vain >> one.go" }`},
		reach:     stopsAs(result.QAFailed, "run", "Build it"),
		next:      resume,
		calls:     taskRound(3, "a fix qa"),
		delivered: map[string]string{"one.go": "coded: one\nin vain\nheader\n"},
	},
	{
		name:      "no-skill",
		script:    `finding = [{ title = "Small" }, { title = "Large", kind = "substantial" }]`,
		config:    "builtin_skills = false",
		files:     mainFile,
		reach:     stopsAs(result.NoSkill, "review", "main.go"),
		mend:      func(_ *testing.T, w *rig.World) { w.Write(".claude/skills/coder/SKILL.md", "Our way.\n") },
		next:      resume,
		calls:     reviewRound(2, "a fix review"),
		delivered: map[string]string{"main.go": "fixed: Small\nfixed: Large\n"},
	},
	{
		name:      "budget",
		reach:     stopsAs(result.Budget, "run", "Build it", "--budget", "0.5"),
		next:      []string{"resume", "--budget", "100"},
		calls:     taskRound(1),
		delivered: map[string]string{"one.go": "coded: one\n"},
	},
}
