package run_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/plan"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
)

var (
	revised  = run.Revised{Text: "Also as JSON"}
	proposed = after(task(run.TaskOrder{ApprovePlan: true}), run.Planned{Subtasks: subtasks, Assumptions: []string{"Net"}}, run.PlanProposed{File: "/plan.md"})
	blocked  = after(coding, run.CoderFellShort{ID: "api", Question: "In euros?"})
	reported = finish(after(round(newReadOnly, nil, agreed, substantial), run.Passed{}))
	reopened = after(reported, run.Reopened{IsComparable: true, Again: run.ReviewOrder{
		Target: run.Target{Snapshot: newHead}, Scope: reported.Loop(issue.StageChange).Scope, Base: base,
	}})
)

func TestWhatARevisionDoesFollowsFromWhereTheRunStands(t *testing.T) {
	for name, c := range map[string]struct {
		from run.Run
		want fields
	}{
		"a plan that waits": {proposed, fields{"step": "plan", "build/subtasks": absent, "build/approval": "wanted", "build/planner": "always"}},
		"a blocked coder":   {blocked, fields{"build/subtasks/0/asked": "In euros?", "build/subtasks/0/question": absent, "revisions/0/answers": "[In euros?]"}},
		"other coders":      {captured, fields{"step": "code", "build/subtasks/1/depends_on": "[api]"}},
		"no retry left":     {stopped(stillRed), fields{"gate/retries": "2", "gate/checked_at": absent}},
		"no round left":     {stopped(outOfRounds), fields{"loop/limit": "2", "loop/rounds": "1"}},
		"on its branch":     {onBranch, fields{"step": "judge", "outcome": "running", "build/subtasks/1/id": "revision-1"}},
		"a review":          {reviewFixed, fields{"issues/1/requested": "true", "issues/1/decision/instruction": "Also as JSON"}},
	} {
		next := after(c.from, revised)
		for path, want := range c.want {
			if got := valueAt(t, next, path); got != want {
				t.Errorf("%s: %s is %s, want %s", name, path, got, want)
			}
		}
		if _, err := run.Decode(id, []byte(encode(t, next))); err != nil {
			t.Errorf("%s: the run cannot be read back: %v", name, err)
		}
	}
}

func TestARevisionComesAfterAFixUnderWayAndInPlaceOfARound(t *testing.T) {
	for name, c := range map[string]struct {
		from run.Run
		want run.Due
	}{"fixing": {fixing, run.DueFix}, "judging": {inRound, run.DueDropRound}, "disputed": {disputed, run.DueRevision}, "passed": {passed, run.DueRevision}} {
		if got := after(c.from, revised).NextInLoop(true).Due; got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestARevisedTaskCannotPassOnWhatQASaidBefore(t *testing.T) {
	const worktree = coderWorktree
	unchanged := after(passed, revised, run.RevisionBegan{}, run.WorktreeMoved{Name: worktree, To: head},
		run.SubtaskPlaced{ID: "revision-1", Worktree: worktree}, run.SubtaskSkipped{ID: "revision-1"}, run.Coded{})
	if got := unchanged.NextInLoop(true).Due; got != run.DueNewRound {
		t.Errorf("got %v, want a new round", got)
	}
}

func TestWhenARevisionIsRefused(t *testing.T) {
	for name, from := range map[string]run.Run{
		"landing": landing, "delivered": delivered, "forced": forced, "reading": newReadOnly,
		"too much said": after(signedOff, run.Revised{Text: strings.Repeat("x", 256<<10)}),
	} {
		if _, err := from.After(revised); err == nil {
			t.Errorf("%s: it was taken", name)
		}
	}
}

func TestOnlyARequestThatWasCutOffIsUnderWay(t *testing.T) {
	failure := run.Ended{Cause: errors.New("broken")}
	same := run.Request{Text: revised.Text}
	for name, c := range map[string]struct {
		from    run.Run
		request run.Request
		want    bool
	}{
		"after its answer":      {after(signedOff, revised, run.Ended{Cause: &run.Stop{Outcome: result.NeedsDecision}}, run.Resumed{}, failure), same, false},
		"an unseen question":    {after(blocked, revised, run.CoderFellShort{ID: "api", Question: "Net?"}, run.OwnerGone{}), same, true},
		"a fix since dismissed": {after(disputed, run.FixAsked{Issues: []string{"1"}}, failure, run.Decided{Issue: "1", Decision: issue.Decision{Action: issue.Dismiss}}), run.Request{Fix: []string{"1"}}, false},
		"the same text":         {after(signedOff, revised, failure), same, true},
		"another text":          {after(signedOff, revised, failure), run.Request{Text: "More"}, false},
		"a second question":     {after(blocked, revised, run.CoderFellShort{ID: "api", Question: "Net?"}, run.Ended{Cause: fault.New(fault.Blocked, "Net?", "answer")}), same, false},
		"the same fix":          {after(disputed, run.FixAsked{Issues: []string{"1"}}, failure), run.Request{Fix: []string{"1"}}, true},
		"a fix not asked of":    {after(disputed, failure), run.Request{Fix: []string{"1"}}, false},
	} {
		if got := c.from.IsUnderWay(c.request); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestNoCoderStartsBeforeApprovalAndOnlyAnEditIsPassedOn(t *testing.T) {
	if _, err := proposed.After(run.CodingBegan{}); err == nil {
		t.Error("coding began without approval")
	}
	if same := after(proposed, run.PlanApproved{Plan: proposed.Proposal()}, run.CodingBegan{}); len(same.Revisions()) > 0 {
		t.Errorf("an unedited plan is a revision: %+v", same.Revisions())
	}
	edited := after(proposed, run.PlanApproved{Plan: plan.Plan{Subtasks: []protocol.Subtask{{ID: "cli", Description: "Write the CLI"}}}})
	if len(edited.Revisions()) != 1 || len(edited.Result().Revisions) != 0 || len(edited.Assumptions()) != 0 {
		t.Errorf("got the revisions %+v and the assumptions %+v", edited.Revisions(), edited.Assumptions())
	}
}

func TestAReopenedReviewFixesOnlyWhatIsNamed(t *testing.T) {
	asked := after(reopened, run.FixAsked{Issues: []string{"2"}})
	if fixable := asked.Fixable(false); len(fixable) != 1 || fixable[0].ID != "2" {
		t.Fatalf("got %+v", fixable)
	}
	done := after(asked, run.FixBegan{Issues: []string{"2"}}, run.FixEnded{Commit: commit("3")}, run.Checked{Commit: commit("3"), Checks: green},
		run.RoundBegan{}, run.RoundEnded{Holding: map[string]bool{"2": true}}, run.Passed{})
	if got := finish(done).Outcome(); got != result.Findings {
		t.Errorf("with an issue left standing, the outcome is %s", got)
	}
}

func TestANoteGoesWhenItNoLongerHolds(t *testing.T) {
	noted := after(inRound, run.Noted{Line: "lasts"}, run.Noted{Line: "stop", Until: run.WhenResumed}, run.Noted{Line: "QA", Until: run.WhenJudgedAgain})
	if got := after(noted, run.Resumed{}).Result().Notes; !slices.Equal(got, []string{"lasts", "QA"}) {
		t.Errorf("after a resume: %q", got)
	}
	if got := after(noted, run.RoundEnded{QA: qaPass}).Result().Notes; !slices.Equal(got, []string{"lasts", "stop"}) {
		t.Errorf("after a round: %q", got)
	}
	dismissed := after(fixing, run.FixEnded{Commit: newHead, Refusal: "half done"}, dismissal)
	if got := dismissed.Result().Notes; len(got) != 1 || !strings.Contains(got[0], "edits that were made for it stay") {
		t.Errorf("after a dismissal: %q", got)
	}
	if got := after(dismissed, run.FixAsked{Issues: []string{"1"}}).Result().Notes; len(got) > 0 {
		t.Errorf("after its fix is asked for: %q", got)
	}
}

func TestRoundsGivenWithAnApprovalAreTheChanges(t *testing.T) {
	reviewed := after(task(run.TaskOrder{ApprovePlan: true, ReviewPlan: true}), run.Planned{Subtasks: subtasks},
		run.WorktreeWanted{Name: id + ".plan", At: base}, run.PlanCommitted{Document: "Plan", Commit: head},
		run.RoundBegan{}, run.RoundEnded{}, run.PlanPassed{Document: "Plan"})
	if got := after(reviewed, rounds(9)).Loop(issue.StageChange).Limit; got != 9 {
		t.Errorf("the change gets %d rounds", got)
	}
}
