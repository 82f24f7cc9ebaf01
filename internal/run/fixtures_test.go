package run_test

import (
	"strings"
	"testing"
	"time"

	"twofold/internal/config"
	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
)

const (
	id            = "a1"
	planWorktree  = id + ".plan"
	coderWorktree = id + ".coder1"
)

var (
	base    = commit("b")
	newBase = commit("e")
	head    = commit("1")
	newHead = commit("2")
	noon    = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

	subtasks   = []protocol.Subtask{{ID: "api", Description: "Write the API"}}
	clash      = run.Clash{Files: []string{"api.go"}}
	green      = []result.Check{{Command: "make test", Passed: true}}
	red        = []result.Check{{Command: "make test", ExitCode: 1}}
	qaPass     = &protocol.QAAnswer{Status: protocol.Pass}
	qaFail     = &protocol.QAAnswer{Status: protocol.Fail, Issues: []string{"no API"}}
	dismissal  = run.Decided{Issue: "1", Decision: issue.Decision{Action: issue.Dismiss}}
	callBegins = run.CallBegan{Key: "qa-1", Role: protocol.RoleQA, Seat: "codex", At: noon}

	agreed      = finding("No bound", protocol.Confirm, protocol.Trivial)
	substantial = finding("No locking", protocol.Confirm, protocol.Substantial)
	refuted     = finding("Stale entries", protocol.Refute, protocol.Trivial)
)

// A Run never changes, so all tests share these. Each is reached by the changes that a real run goes through.
var (
	newTask    = task(run.TaskOrder{})
	planned    = after(newTask, run.Planned{Subtasks: subtasks})
	planToRead = after(task(run.TaskOrder{ReviewPlan: true, Subtasks: subtasks}),
		run.WorktreeWanted{Name: planWorktree, At: base}, run.PlanCommitted{Document: "The plan", Commit: head})
	planSignedOff = round(planToRead, nil)
	planDisputed  = round(planToRead, nil, refuted)
	planPassed    = after(planDisputed, dismissal, run.PlanPassed{Document: "The plan"}, run.WorktreeRemoved{Name: planWorktree})

	coding = after(planned, run.CodingBegan{}, run.WorktreeWanted{Name: coderWorktree, At: base},
		run.WorktreeMade{Name: coderWorktree}, run.SubtaskPlaced{ID: "api", Worktree: coderWorktree})
	captured     = after(coding, run.WorkCaptured{ID: "api", Work: newHead})
	subtaskClash = after(captured, run.Replayed{ID: "api", Onto: head, Clash: clash})
	allCommitted = after(captured, run.SubtaskCommitted{ID: "api", Commit: head})

	unchecked = after(allCommitted, run.Coded{})
	checked   = after(unchecked, run.Checked{Commit: head, Checks: green})
	checksRed = after(unchecked, run.Checked{Commit: head, Checks: red})
	inRound   = after(checked, run.RoundBegan{}, callBegins)
	signedOff = round(checked, qaPass)
	qaFailed  = round(checked, qaFail)
	issueOpen = round(checked, qaPass, agreed)
	unguided  = round(checked, qaPass, substantial)
	disputed  = round(checked, qaPass, refuted)
	fixing    = after(issueOpen, run.FixBegan{Issues: []string{"1"}})
	fixed     = after(fixing, run.FixEnded{Commit: newHead}, run.Checked{Commit: newHead, Checks: green})

	stillRed    = after(checksRed, run.FixBegan{}, run.FixEnded{Refusal: "cannot"})
	qaStillOpen = after(qaFailed, run.FixBegan{}, run.FixEnded{Refusal: "cannot"})
	outOfRounds = after(round(after(checked, rounds(1)), qaPass, agreed),
		run.FixBegan{Issues: []string{"1"}}, run.FixEnded{Commit: newHead}, run.Checked{Commit: newHead, Checks: green})

	passed    = after(signedOff, run.Passed{})
	forced    = after(disputed, run.Forced{Past: result.NeedsDecision})
	baseClash = after(passed, run.BaseClashed{Incoming: newBase, Clash: clash})
	landing   = after(passed, run.LandingBegan{From: base, To: head, Began: noon})
	delivered = after(landing, run.Delivered{})
	merged    = finish(passed)

	passedForBranch = after(round(after(task(run.TaskOrder{NoMerge: true, Subtasks: subtasks}),
		run.CodingBegan{}, run.SubtaskPlaced{ID: "api", Worktree: id}, run.SubtaskCommitted{ID: "api", Commit: head},
		run.Coded{}, run.Checked{Commit: head, Checks: green}), qaPass), run.Passed{})
	onBranch = finish(passedForBranch)

	passedForPull = after(round(after(task(run.TaskOrder{Pull: run.Pull{Remote: "origin", Number: 7}, Subtasks: subtasks}),
		run.CodingBegan{}, run.SubtaskPlaced{ID: "api", Worktree: id}, run.SubtaskCommitted{ID: "api", Commit: head},
		run.Coded{}, run.Checked{Commit: head, Checks: green}), qaPass), run.Passed{})
	inPull         = finish(passedForPull)
	seenRetargeted = after(inPull, run.PullSeen{State: forge.Open, Into: "dev"})

	newReview     = review(run.Target{})
	reviewFixed   = after(round(newReview, nil, agreed), run.FixBegan{Issues: []string{"1"}}, run.FixEnded{Commit: newHead})
	documentFixed = after(newReview, run.RoundBegan{}, run.RoundEnded{Type: protocol.TypeDesign, Findings: []issue.Finding{agreed}},
		run.FixBegan{Issues: []string{"1"}}, run.FixEnded{Commit: newHead})
	newReadOnly    = review(run.Target{NoFix: true, FailOn: protocol.Medium})
	readOnlyJudged = round(newReadOnly, nil, agreed)

	// busy has something in the lists and maps that the other runs leave empty.
	busy = after(inRound, run.Noted{Line: "earlier"}, run.LimitHit{Agent: "claude", Until: noon},
		run.LeftOut{Files: map[string]string{"go.sum": "lock file"}}, run.ProofAdvanced{Key: "prove-0"},
		run.CommandsWrote{Appeared: []string{"dist"}, CheckOutput: []string{"z.out"}},
		run.FilesProvided{Worktree: id, Files: []string{"z.env"}}, run.SetUp{Worktree: id, At: head},
		run.ChoreBegan{Worktree: id, Chore: run.ChoreGit}, run.CallCharged{Key: "qa-1", Usage: protocol.Usage{USD: 1}})
)

// samples has runs of every subject and step.
var samples = map[string]run.Run{
	"new task": newTask, "plan disputed": planDisputed, "plan passed": planPassed, "subtask clash": subtaskClash, "checks red": checksRed, "busy": busy,
	"signed off": signedOff, "QA failed": qaFailed, "disputed": stopped(disputed), "dismissed": after(disputed, dismissal),
	"fixing": fixing, "fixed": fixed, "forced": forced, "base clash": baseClash, "landing": landing, "delivered": delivered,
	"merged": merged, "on a branch": onBranch, "review": after(reviewFixed, run.Checked{Commit: newHead, Checks: green}),
	"read-only review": finish(after(readOnlyJudged, run.Passed{})),
}

func commit(digit string) git.ID { return git.ID(strings.Repeat(digit, 40)) }

func rounds(count int) run.Change { return run.FlagsGiven{Flags: run.Flags{Rounds: count}} }

func configured(edit func(*config.Config)) run.Change {
	settings := config.Default()
	settings.Checks = []string{"make test"}
	edit(&settings)
	return run.Configured{Config: settings}
}

var usualSettings = configured(func(*config.Config) {})

func start(ordered run.Run) run.Run {
	return after(ordered, usualSettings, run.Started{ID: id, At: noon, Checkout: "/project", WorktreeRoot: "/worktrees", CacheDir: "/cache"})
}

func task(order run.TaskOrder) run.Run {
	order.Text = "Build it"
	order.Into = "main"
	return start(run.OfTask(order, order.Text, base))
}

func review(target run.Target) run.Run {
	target.Snapshot = head
	return start(run.OfReview(run.ReviewOrder{Target: target, Scope: run.Scope{From: base}, Base: base}))
}

// finding is raised by the first side. stance is the second side's answer.
func finding(title string, stance protocol.Stance, kind protocol.FixKind) issue.Finding {
	return issue.Finding{
		ID: title, Round: 1, Side: issue.First,
		Finding: protocol.Finding{Title: title, Severity: protocol.High, File: "api.go", Fix: "mend it", FixKind: kind},
		Verdict: &protocol.Verdict{ID: title, Stance: stance, Severity: protocol.High, FixAgreed: true},
	}
}

func after(r run.Run, changes ...run.Change) run.Run {
	next, err := r.After(changes...)
	if err != nil {
		panic(err)
	}
	return next
}

func round(r run.Run, qa *protocol.QAAnswer, findings ...issue.Finding) run.Run {
	return after(r, run.RoundBegan{}, run.RoundEnded{Type: protocol.TypeCode, Findings: findings, QA: qa})
}

// stopped ends a run with the stop that is due when there is no skill.
func stopped(r run.Run) run.Run { return after(r, run.Ended{Cause: r.NextInLoop(false).Stop}) }

func finish(r run.Run) run.Run { return after(r, run.Delivered{}, run.CleanedUp{}, run.Ended{}) }

func encode(t *testing.T, r run.Run) string {
	t.Helper()
	encoded, err := r.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}
