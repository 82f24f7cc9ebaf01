package run_test

import (
	"errors"
	"testing"
	"time"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
)

func TestWhatEachChangeDoes(t *testing.T) {
	for _, c := range effects {
		next, err := c.from.After(c.change)
		if err != nil {
			t.Errorf("%T %s: %v", c.change, c.does, err)
			continue
		}
		for path, want := range c.want {
			if got := valueAt(t, next, path); got != want {
				t.Errorf("%T %s: %s is %s, want %s", c.change, c.does, path, got, want)
			}
		}
		if _, err := run.Decode(id, []byte(encode(t, next))); err != nil {
			t.Errorf("%T %s: the run cannot be read back: %v", c.change, c.does, err)
		}
	}
}

// fields maps paths in state.json to their values, as valueAt gives them.
type fields map[string]string

var effects = []struct {
	does   string
	from   run.Run
	change run.Change
	want   fields
}{
	// Settings and notes.
	{"takes its limits from the settings", after(run.OfTask(run.TaskOrder{Into: "main"}, "", base), usualSettings),
		run.Started{ID: id, Checkout: "/project", WorktreeRoot: "/worktrees", CacheDir: "/cache"},
		fields{"outcome": "running", "branch": "twofold/a1", "worktrees/0/name": id, "loop/limit": "3", "gate/retries": "2"}},
	{"makes setup and the checks due, and forgets usage limits", busy, usualSettings,
		fields{"worktrees/0/set_up_at": absent, "gate/checked_at": absent, "gate/checks": absent, "limits": absent}},
	{"keeps the output that a fixer is at work on", after(checksRed, run.FixBegan{}), usualSettings,
		fields{"gate/checked_at": absent, "gate/checks/0/passed": "false"}},
	{"yields to earlier flags", after(newTask, rounds(7)), usualSettings, fields{"config/rounds": "7"}},
	{"has a passed task judged again", passed, usualSettings, fields{"step": "judge"}},
	{"has a passed --no-merge task judged again", passedForBranch, usualSettings, fields{"step": "judge"}},
	{"lets a landing finish", landing, usualSettings, fields{"step": "deliver"}},
	{"counts rounds from those that are done", signedOff, rounds(5), fields{"config/rounds": "5", "loop/limit": "6"}},
	{"gives its rounds to the plan under review", planDisputed, rounds(5), fields{"build/plan_loop/limit": "6", "loop/limit": "3"}},
	{"keeps the flags that it does not name", after(newTask, rounds(7)), run.FlagsGiven{Flags: run.Flags{Jobs: 1, Budget: 9}, KeepRounds: true},
		fields{"config/rounds": "7", "config/jobs": "1", "config/budget": "9", "keep_rounds": "true"}},
	{"names the new checkout", newTask, run.Relocated{Checkout: "/moved"}, fields{"checkout": "/moved"}},
	{"gives the rounds again", stopped(outOfRounds), run.Regranted{}, fields{"loop/limit": "2"}},
	{"gives the retries again, and has red checks rerun", stopped(stillRed), run.Regranted{}, fields{"gate/retries": "2", "gate/checked_at": absent}},
	{"gives a decision one round", stopped(round(after(checked, rounds(1)), qaPass, refuted)), run.Regranted{},
		fields{"loop/limit": "2", "gate/checked_at": string(head)}},
	{"gives an interrupted run nothing", after(stillRed, run.OwnerGone{}), run.Regranted{}, fields{"gate/retries": "0", "gate/checked_at": string(head)}},
	{"forgets the last stop", after(coding, run.Ended{Cause: errors.New("broken")}), run.Resumed{},
		fields{"outcome": "running", "reason": absent, "error": absent}},
	{"interrupts a running run", coding, run.OwnerGone{}, fields{"outcome": "interrupted"}},
	{"leaves a stop standing", stopped(disputed), run.OwnerGone{}, fields{"outcome": "needs-decision"}},
	{"adds a line", busy, run.Noted{Line: "later"}, fields{"notes": "[earlier later]"}},
	{"adds no line twice", busy, run.Noted{Line: "earlier"}, fields{"notes": "[earlier]"}},
	{"marks a running run as driven", coding, run.Saved{At: noon}, fields{"updated": "2026-01-02T12:00:00Z", "driven": "2026-01-02T12:00:00Z"}},
	{"does not mark a stopped run", stopped(after(disputed, run.Saved{At: noon})), run.Saved{At: noon.Add(time.Hour)},
		fields{"updated": "2026-01-02T13:00:00Z", "driven": "2026-01-02T12:00:00Z"}},

	// The plan.
	{"settles a task's base", newTask, run.BaseSettled{}, fields{"build/base_settled": "true"}},
	{"means nothing to a review", newReview, run.RedExcused{}, fields{"build": absent}},
	{"excuses a task's base", newTask, run.RedExcused{}, fields{"build/base_settled": "true", "build/red_ok": "true"}},
	{"learns how the base fared", newTask, run.BaseSettled{Checks: []result.Check{{Command: "lint"}}}, fields{"gate/was_green/lint": "false"}},
	{"holds for the head", newReview, run.Detected{Unchecked: []string{"a.rb"}}, fields{"detection/unchecked": "[a.rb]"}},
	{"replaces the list", newReview, run.PackagesAdded{Packages: []string{"a 1"}}, fields{"loop/new_packages": "[a 1]"}},
	{"counts the plan", newTask, run.PlanRefused{}, fields{"build/plan_attempt": "1"}},
	{"enters the subtasks", newTask, run.Planned{Subtasks: subtasks}, fields{"build/subtasks/0/id": "api", "step": "plan"}},
	{"opens the plan's review", after(planned, run.WorktreeWanted{Name: planWorktree, At: base}), run.PlanCommitted{Document: "The plan", Commit: head},
		fields{"build/document": "The plan", "build/plan_loop/limit": "3", "worktrees/1/head": string(head), "worktrees/0/head": string(base)}},
	{"keeps the subtasks of an unchanged plan", planSignedOff, run.PlanPassed{Document: "The plan"},
		fields{"build/review_plan": absent, "build/subtasks/0/id": "api"}},
	{"has a changed plan cut again", planSignedOff, run.PlanPassed{Document: "A better plan"},
		fields{"build/document": "A better plan", "build/subtasks": absent, "build/plan_attempt": "1", "build/planner": "always"}},
	{"goes on to the coders", planPassed, run.CodingBegan{}, fields{"step": "code"}},

	// Subtasks.
	{"goes on to be judged", allCommitted, run.Coded{}, fields{"step": "judge"}},
	{"notes the worktree's losses", after(coding, run.WorktreeWanted{Name: coderWorktree}), run.SubtaskPlaced{ID: "api", Worktree: coderWorktree},
		fields{"build/subtasks/0/worktree": coderWorktree, "build/subtasks/0/losses": "1", "build/subtasks/0/replay": absent}},
	{"has captured work replayed", subtaskClash, run.SubtaskPlaced{ID: "api", Worktree: coderWorktree},
		fields{"build/subtasks/0/replay": "true", "build/subtasks/0/conflict": absent}},
	{"remembers an idle coder", after(coding, run.CoderFellShort{ID: "api", Idle: true}), run.CoderFellShort{ID: "api"},
		fields{"build/subtasks/0/attempt": "2", "build/subtasks/0/idle": "true"}},
	{"ends a conflict", subtaskClash, run.WorkCaptured{ID: "api", Work: commit("3"), Summary: "done", Unplanned: []string{"x.go"}},
		fields{"build/subtasks/0/work": string(commit("3")), "build/subtasks/0/unplanned": "[x.go]", "build/subtasks/0/conflict": absent}},
	{"marks the replay", captured, run.ReplayBegan{ID: "api"}, fields{"build/subtasks/0/replay": "true"}},
	{"moves the coder's worktree", after(captured, run.ReplayBegan{ID: "api"}), run.Replayed{ID: "api", Onto: head},
		fields{"build/subtasks/0/replay": absent, "build/subtasks/0/conflict": absent, "worktrees/1/head": string(head)}},
	{"enters a conflict", captured, run.Replayed{ID: "api", Onto: head, Clash: clash}, fields{"build/subtasks/0/conflict/key": "conflict-1-" + head.Short()}},
	{"counts a subtask's try", subtaskClash, run.ConflictStands{Key: "conflict-1-" + head.Short()}, fields{"build/subtasks/0/conflict/attempt": "1"}},
	{"moves the head", captured, run.SubtaskCommitted{ID: "api", Commit: head},
		fields{"build/subtasks/0/commit": string(head), "build/subtasks/0/worktree": absent, "worktrees/0/head": string(head), "worktrees/1/head": string(head)}},
	{"finishes a subtask at its worktree's head", coding, run.SubtaskSkipped{ID: "api", Summary: "there already"},
		fields{"build/subtasks/0/commit": string(base), "build/subtasks/0/worktree": absent, "build/subtasks/0/summary": "there already"}},

	// Worktrees.
	{"enters a new one", newTask, run.WorktreeWanted{Name: coderWorktree, At: head}, fields{"worktrees/1/head": string(head), "worktrees/1/made": absent}},
	{"counts a lost one, which keeps only its head", after(busy, run.WorktreeMade{Name: id}), run.WorktreeWanted{Name: id, At: newHead},
		fields{"worktrees/0/losses": "1", "worktrees/0/head": string(head), "worktrees/0/made": absent, "worktrees/0/set_up_at": absent}},
	{"counts no loss of a half-made one", newTask, run.WorktreeWanted{Name: id}, fields{"worktrees/0/losses": absent}},
	{"marks it whole", newTask, run.WorktreeMade{Name: id}, fields{"worktrees/0/made": "true"}},
	{"marks it empty", coding, run.WorktreeEmptied{Name: coderWorktree}, fields{"worktrees/1/made": absent}},
	{"forgets a coder's", allCommitted, run.WorktreeRemoved{Name: coderWorktree}, fields{"worktrees/1": absent}},
	{"keeps the run's head", allCommitted, run.WorktreeRemoved{Name: id}, fields{"worktrees/0/name": id}},
	{"moves a coder's", coding, run.WorktreeMoved{Name: coderWorktree, To: head}, fields{"worktrees/1/head": string(head)}},
	{"enters the chore", newTask, run.ChoreBegan{Worktree: id, Chore: run.ChoreCommands}, fields{"worktrees/0/chore": "commands"}},
	{"clears the chore", busy, run.ChoreEnded{Worktree: id}, fields{"worktrees/0/chore": absent}},
	{"enters the commit", newTask, run.SetUp{Worktree: id, At: base}, fields{"worktrees/0/set_up_at": string(base)}},
	{"clears the commit", busy, run.SetupUndone{Worktree: id}, fields{"worktrees/0/set_up_at": absent}},
	{"keeps each file once, sorted", busy, run.FilesProvided{Worktree: id, Files: []string{"z.env", ".env"}}, fields{"worktrees/0/foreign": "[.env z.env]"}},

	// Checks.
	{"blames a task for any red check", unchecked, run.Checked{Commit: head, Checks: red, Baseline: red},
		fields{"gate/checked_at": string(head), "gate/checks/0/red_before": absent}},
	{"excuses a review's check that was red before", reviewFixed, run.Checked{Commit: newHead, Checks: red, Baseline: red},
		fields{"gate/checks/0/red_before": "true"}},
	{"blames a review's fix for a check that was green", reviewFixed, run.Checked{Commit: newHead, Checks: red, Baseline: green},
		fields{"gate/checks/0/red_before": absent}},
	{"remembers that a check was green", after(reviewFixed, run.Checked{Commit: newHead, Checks: green}), run.Checked{Commit: newHead, Checks: red, Baseline: red},
		fields{"gate/checks/0/red_before": absent}},
	{"excuses a fix of documents", documentFixed, run.ChecksWaived{}, fields{"gate/waived_at": string(newHead)}},
	{"adds up what was written", busy, run.CommandsWrote{Appeared: []string{"dist"}, CheckOutput: []string{"a.out"}, BaseOutput: []string{"go.sum"}},
		fields{"gate/appearances/dist": "2", "gate/byproducts": "[a.out z.out]", "gate/base_output": "[go.sum]"}},
	{"moves the head, and gives a reviewed change a round", round(after(checked, rounds(1)), qaPass), run.LocksCommitted{Commit: newHead},
		fields{"worktrees/0/head": string(newHead), "gate/locked_at": string(newHead), "loop/limit": "2"}},

	// Rounds.
	{"fixes the commit", checked, run.RoundBegan{}, fields{"loop/judging": string(head)}},
	{"fixes the plan's commit", planToRead, run.RoundBegan{}, fields{"build/plan_loop/judging": string(head), "loop/judging": absent}},
	{"adds to what earlier rounds left out", round(busy, qaPass), run.LeftOut{Files: map[string]string{"a.png": "binary"}},
		fields{"loop/not_reviewed": "map[a.png:binary go.sum:lock file]"}},
	{"starts afresh when all is seen again", after(round(busy, qaPass), run.EditedByHand{Stage: issue.StageChange, Head: newHead, Base: newBase}),
		run.LeftOut{Files: map[string]string{"a.png": "binary"}}, fields{"loop/not_reviewed": "map[a.png:binary]"}},
	{"enters the attempt", inRound, run.ProofAdvanced{Key: "prove-1", Attempt: run.ProofAttempt{Commit: newHead}}, fields{"loop/proofs/prove-1/commit": string(newHead)}},
	{"enters the round", busy, run.RoundEnded{Type: protocol.TypeCode, Findings: []issue.Finding{agreed}, QA: qaPass},
		fields{"loop/rounds": "1", "loop/reviewed": string(head), "loop/judging": absent, "loop/proofs": absent,
			"loop/reviewers": "[[claude:opus codex]]", "issues/0/state": "open", "gate/qa_open": absent}},
	{"keeps what QA caught", inRound, run.RoundEnded{QA: qaFail}, fields{"gate/qa_open": "true", "gate/caught": "[no API]"}},
	{"names no reviewer who read nothing", inRound, run.RoundEnded{Unread: true, QA: qaPass}, fields{"loop/reviewers": absent}},
	{"settles a fix that holds", after(fixed, run.RoundBegan{}), run.RoundEnded{Holding: map[string]bool{"1": true}, QA: qaPass}, fields{"issues/0/state": "fixed"}},
	{"reopens a fix that nobody confirmed", after(fixed, run.RoundBegan{}), run.RoundEnded{QA: qaPass}, fields{"issues/0/state": "open"}},
	{"notes that a review's fixes were not tested",
		after(reviewFixed, configured(func(c *config.Config) { c.Checks = []string{} }), run.RoundBegan{}, run.RoundEnded{Holding: map[string]bool{"1": true}}),
		run.Passed{}, fields{"step": "deliver", "notes": "[There are no checks, so the fixes were reviewed but not tested.]"}},
	{"drops the round under way", busy, run.EditedByHand{Stage: issue.StageChange, Head: newHead, Base: base},
		fields{"worktrees/0/head": string(newHead), "loop/judging": absent, "loop/proofs": absent}},
	{"drops the fix under way and QA's objection", after(qaFailed, run.FixBegan{}), run.EditedByHand{Stage: issue.StageChange, Head: newHead, Base: base},
		fields{"loop/fix": absent, "gate/qa_open": absent, "loop/reviewed": string(head)}},
	{"has all judged again on a new base", passed, run.EditedByHand{Stage: issue.StageChange, Head: newHead, Base: newBase},
		fields{"step": "judge", "base": string(newBase), "loop/from": string(newBase), "loop/reviewed": absent}},
	{"leaves a forced run to be delivered", forced, run.EditedByHand{Stage: issue.StageChange, Head: newHead, Base: base}, fields{"step": "deliver"}},

	// Fixes.
	{"lists every reason", after(round(checked, qaFail, agreed), run.Checked{Commit: head, Checks: red}), run.FixBegan{Issues: []string{"1"}},
		fields{"loop/fix/reasons": "[review qa checks]", "loop/fix/issues": "[1]", "loop/fix_calls": "1"}},
	{"enters the proofs", fixing, run.FixPrepared{Start: head, Proved: []string{"1"}},
		fields{"loop/fix/prepared": "true", "loop/fix/start": string(head), "loop/fix/proved": "[1]"}},
	{"moves the head and guards the proofs", after(fixing, run.FixPrepared{Start: head, Proved: []string{"1"}}), run.FixEnded{Commit: newHead},
		fields{"worktrees/0/head": string(newHead), "issues/0/state": "fix-unreviewed", "issues/0/tries": "1", "loop/fix": absent,
			"loop/fixes/0/from": string(head), "loop/guarded": "[1]", "gate/retries": "2"}},
	{"sends a refused issue to a person", fixing, run.FixEnded{Refusal: "cannot"},
		fields{"worktrees/0/head": string(head), "issues/0/state": "needs-decision", "issues/0/note": "cannot", "issues/0/edited": absent}},
	{"keeps the edits of a refused fix", fixing, run.FixEnded{Commit: newHead, Refusal: "half done"},
		fields{"worktrees/0/head": string(newHead), "issues/0/state": "needs-decision", "issues/0/edited": "true", "loop/fixes": absent}},
	{"uses one retry for QA", after(qaFailed, run.FixBegan{}), run.FixEnded{Commit: newHead}, fields{"gate/retries": "1", "gate/qa_open": absent}},
	{"uses every retry on a refusal", after(qaFailed, run.FixBegan{}), run.FixEnded{Refusal: "cannot"}, fields{"gate/retries": "0", "gate/qa_open": "true"}},
	{"leaves the issue open", fixing, run.FixAbandoned{Stage: issue.StageChange}, fields{"loop/fix": absent, "loop/fix_calls": "1", "issues/0/state": "open"}},

	// Decisions.
	{"dismisses, for later agents to be told", stopped(disputed), dismissal,
		fields{"issues/0/state": "dismissed", "decisions/0/dismissed": "true", "reason": "Every question is decided, and the run can go on."}},
	{"takes a side by its agent's name", disputed, take("#1", "Claude"), fields{"issues/0/state": "open", "issues/0/decision/side": "first", "decisions/0/fix": "mend it"}},
	{"goes by who spoke, not by who has the seat now", after(disputed, swappedSeats), take("1", "codex"), fields{"issues/0/decision/side": "second"}},
	{"keeps an earlier word before a later one", after(disputed, dismissal), run.Decided{Issue: "1", Decision: issue.Decision{Action: issue.Instruct, Instruction: "cache less"}},
		fields{"issues/0/state": "open", "decisions/0/dismissed": "true", "decisions/1/instruction": "cache less"}},
	{"outdates the fix under way", fixing, dismissal, fields{"loop/fix/outdated": "true"}},
	{"delivers a waiting branch again", onBranch, run.MergeAsked{}, fields{"step": "deliver", "outcome": "running", "delivery/no_merge": absent}},
	{"merges nothing twice", merged, run.MergeAsked{}, fields{"step": "done"}},
	{"forces nothing by itself", disputed, run.MergeAsked{Force: true}, fields{"step": "judge", "delivery/forced_past": absent}},
	{"names what was overridden", disputed, run.Forced{Past: result.NeedsDecision}, fields{"delivery/forced_past": "needs-decision"}},
	{"enters the conflict", passed, run.BaseClashed{Incoming: newBase, Clash: clash},
		fields{"delivery/incoming": string(newBase), "delivery/conflict/key": "merge-conflict-1"}},
	{"counts a merge's try", baseClash, run.ConflictStands{Key: "merge-conflict-1"}, fields{"delivery/conflict/attempt": "1"}},
	{"drops the conflict", baseClash, run.ClashForgotten{}, fields{"delivery": "map[]"}},
	{"has all reviewed again", baseClash, run.BaseMoved{Base: newBase, Head: newHead},
		fields{"step": "judge", "delivery": "map[]", "base": string(newBase), "worktrees/0/head": string(newHead), "loop/reviewed": absent}},
	{"needs no review of nothing new", passed, run.BaseMoved{Base: newBase, Head: newHead, NothingNew: true},
		fields{"step": "judge", "loop/reviewed": string(newHead), "gate/checked_at": string(head)}},
	{"has a wider change judged whole", passedForPull, run.Retargeted{Into: "dev", Base: newBase},
		fields{"step": "judge", "into": "dev", "base": string(newBase), "loop/reviewed": absent, "gate/checked_at": absent}},
	{"lets the same change be delivered", after(seenRetargeted, run.MergeAsked{}), run.Retargeted{Into: "dev", Base: base},
		fields{"step": "deliver", "into": "dev", "pull/judged_against": absent}},
	{"remembers the base that was judged against", seenRetargeted, run.PullSeen{State: forge.Open, Into: "next"}, fields{"into": "next", "pull/judged_against": "main"}},
	{"forgets a base that was taken back", seenRetargeted, run.PullSeen{State: forge.Open, Into: "main"}, fields{"into": "main", "pull/judged_against": absent}},
	{"leaves a forced run to be delivered", forced, run.BaseMoved{Base: newBase, Head: newHead}, fields{"step": "deliver"}},
	{"enters the landing", passed, run.LandingBegan{From: base, To: head}, fields{"delivery/landing/to": string(head)}},
	{"drops the landing", landing, run.LandingEnded{}, fields{"delivery": "map[]"}},
	{"marks a merge as done", landing, run.Delivered{}, fields{"delivery": "map[done:true]"}},
	{"leaves a branch waiting", passedForBranch, run.Delivered{}, fields{"delivery": "map[no_merge:true]"}},
	{"is the last step", delivered, run.CleanedUp{}, fields{"step": "done", "outcome": "running"}},
	{"gives the verdict", after(delivered, run.CleanedUp{}), run.Ended{}, fields{"outcome": "clean"}},

	// Calls.
	{"opens a record", newTask, callBegins, fields{"calls/0/key": "qa-1", "calls/0/agent": "codex", "calls/0/answered": absent}},
	{"reopens one and keeps its cost", after(busy, run.CallEnded{Key: "qa-1", At: noon}), callBegins,
		fields{"calls/0/usage/usd": "1", "calls/0/answered": absent, "calls/0/ended": absent, "calls/1": absent}},
	{"adds the cost", busy, run.CallCharged{Key: "qa-1", Usage: protocol.Usage{USD: 2}}, fields{"calls/0/usage/usd": "3"}},
	{"enters an answer", busy, run.CallEnded{Key: "qa-1", Usage: protocol.Usage{USD: 2}}, fields{"calls/0/usage/usd": "3", "calls/0/answered": "true"}},
	{"enters a failure", busy, run.CallEnded{Key: "qa-1", Failure: "timed out"}, fields{"calls/0/failure": "timed out", "calls/0/answered": absent}},
	{"enters the limit", newTask, run.LimitHit{Agent: "codex", Until: noon}, fields{"limits/codex": "2026-01-02T12:00:00Z"}},
}

var swappedSeats = configured(func(c *config.Config) { c.Roles.Reviewers = []config.Seat{"codex", "claude:opus"} })

func take(issueID string, side issue.Side) run.Change {
	return run.Decided{Issue: issueID, Decision: issue.Decision{Action: issue.Take, Side: side}}
}

func TestWhenAChangeIsRefused(t *testing.T) {
	oneAgentTwice := configured(func(c *config.Config) { c.Roles.Reviewers = []config.Seat{"claude:opus", "claude:sonnet"} })
	// A person's mistake is a usage error. Any other refusal is one of state.
	for kind, refusals := range map[fault.Kind][]struct {
		when   string
		from   run.Run
		change run.Change
	}{
		fault.Usage: {
			{"the issue is unknown", disputed, take("9", issue.First)},
			{"the run is past its review", forced, run.Decided{Issue: "1", Decision: issue.Decision{Action: issue.Instruct, Instruction: "Mend it"}}},
			{"the fix is made", fixed, dismissal},
			{"the plan has passed", planPassed, dismissal},
			{"no side has that name", disputed, take("1", "nobody")},
			{"both sides have that name", round(after(checked, oneAgentTwice), qaPass, refuted), take("1", "claude")},
			{"the run only reviewed", readOnlyJudged, run.MergeAsked{Force: true}},
			{"the run has not passed", disputed, run.MergeAsked{}},
			{"there is no commit", coding, run.MergeAsked{Force: true}},
		},
		fault.State: {
			{"coding has begun", coding, run.Planned{Subtasks: subtasks}},
			{"the run is a review", newReview, run.PlanRefused{}},
			{"the plan has no worktree", planned, run.PlanCommitted{Commit: head}},
			{"the plan has no review", planned, run.PlanPassed{}},
			{"the plan is unread", planToRead, run.PlanPassed{}},
			{"the plan is disputed", planDisputed, run.PlanPassed{}},
			{"there are no subtasks", newTask, run.CodingBegan{}},
			{"the plan's review is open", planSignedOff, run.CodingBegan{}},
			{"a subtask is not on the branch", captured, run.Coded{}},
			{"coding has not begun", planned, run.SubtaskPlaced{ID: "api", Worktree: id}},
			{"the worktree is unknown", coding, run.SubtaskPlaced{ID: "api", Worktree: "other"}},
			{"the subtask is unknown", coding, run.CoderFellShort{ID: "other"}},
			{"the subtask is unknown", coding, run.WorkCaptured{ID: "other"}},
			{"the subtask is unknown", coding, run.ReplayBegan{ID: "other"}},
			{"the subtask has no worktree", allCommitted, run.Replayed{ID: "api", Onto: head}},
			{"the subtask has no worktree", allCommitted, run.SubtaskSkipped{ID: "api"}},
			{"coding is over", passed, run.SubtaskCommitted{ID: "api", Commit: newHead}},
			{"the conflict is unknown", subtaskClash, run.ConflictStands{Key: "other"}},
			{"it is not being delivered", inPull, run.Retargeted{Into: "dev", Base: base}},
			{"the worktree is the run's own", passed, run.WorktreeMoved{Name: id, To: newHead}},
			{"the worktree is unknown", newTask, run.WorktreeMoved{Name: "other", To: head}},
			{"the worktree is unknown", newTask, run.WorktreeMade{Name: "other"}},
			{"the worktree is unknown", newTask, run.WorktreeEmptied{Name: "other"}},
			{"the worktree is unknown", newTask, run.ChoreBegan{Worktree: "other"}},
			{"the worktree is unknown", newTask, run.ChoreEnded{Worktree: "other"}},
			{"the worktree is unknown", newTask, run.SetUp{Worktree: "other"}},
			{"the worktree is unknown", newTask, run.SetupUndone{Worktree: "other"}},
			{"the worktree is unknown", newTask, run.FilesProvided{Worktree: "other"}},
			{"the run is a task", unchecked, run.ChecksWaived{}},
			{"the review is of code", reviewFixed, run.ChecksWaived{}},
			{"a check is red", after(documentFixed, run.Checked{Commit: newHead, Checks: red}), run.ChecksWaived{}},
			{"a round is under way", inRound, run.LocksCommitted{Commit: newHead}},
			{"the head is such a commit", after(checked, run.LocksCommitted{Commit: newHead}), run.LocksCommitted{Commit: commit("3")}},
			{"the change has passed", passed, run.LocksCommitted{Commit: newHead}},
			{"no round began", checked, run.RoundEnded{QA: qaPass}},
			{"QA has not judged a task", inRound, run.RoundEnded{}},
			{"a fix is under way", fixing, run.FixBegan{Issues: []string{"1"}}},
			{"nothing is to be fixed", signedOff, run.FixBegan{}},
			{"no retry is left", stillRed, run.FixBegan{}},
			{"no fix began", issueOpen, run.FixPrepared{}},
			{"no fix began", issueOpen, run.FixEnded{Commit: newHead}},
			{"there is neither a commit nor a refusal", fixing, run.FixEnded{}},
			{"the change is delivered", delivered, run.EditedByHand{Stage: issue.StageChange, Head: newHead, Base: base}},
			{"a person has decided one of its issues", after(fixing, dismissal), run.FixEnded{Commit: newHead}},
			{"a check has failed since the pass", after(passed, run.Checked{Commit: head, Checks: red}), run.Delivered{}},
			{"an issue was found since the pass", round(passed, qaPass, agreed), run.Delivered{}},
			{"no outcome is named", disputed, run.Forced{}},
			{"the change has not passed", signedOff, run.BaseClashed{Incoming: newBase, Clash: clash}},
			{"the change has not passed", signedOff, run.LandingBegan{From: base, To: head}},
			{"the change has not passed", signedOff, run.LandingEnded{}},
			{"the call never began", newTask, run.CallCharged{Key: "qa-1"}},
			{"the call never began", newTask, run.CallEnded{Key: "qa-1"}},
			{"there is no cause, and work is left", delivered, run.Ended{}},
		},
	} {
		for _, c := range refusals {
			if _, err := c.from.After(c.change); err == nil || fault.From(err).Kind != kind {
				t.Errorf("%T when %s: got %v, want a refusal of the kind %s", c.change, c.when, err, kind)
			}
		}
	}
}

func TestAfterNeverChangesTheRunItIsCalledOn(t *testing.T) {
	for _, c := range effects {
		check := func(r run.Run) {
			before := encode(t, r)
			_, _ = r.After(c.change) // A refusal may change nothing either.
			if now := encode(t, r); now != before {
				t.Fatalf("%T changed\n%s\ninto\n%s", c.change, before, now)
			}
		}
		check(c.from)
		for _, sample := range samples {
			check(sample)
		}
	}
}

func TestAfterAppliesAllChangesOrNone(t *testing.T) {
	for _, c := range effects {
		before := encode(t, c.from)
		got, err := c.from.After(c.change, run.CallEnded{Key: "never began"}, run.Noted{Line: "too late"})
		if err == nil || encode(t, got) != before {
			t.Errorf("%T %s, and then a refusal: got %v and %s", c.change, c.does, err, encode(t, got))
		}
	}
}

func TestARunKeepsNoAgentsKeys(t *testing.T) {
	settings := config.Default()
	settings.Agents["codex"] = config.Agent{Env: map[string]string{"API_KEY": "secret"}}
	if kept := after(newTask, run.Configured{Config: settings}).Config().Agents["codex"].Env; kept != nil {
		t.Errorf("the run has %v", kept)
	}
	if settings.Agents["codex"].Env == nil {
		t.Error("the caller's settings lost the key")
	}
}
