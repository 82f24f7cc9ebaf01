package run_test

import (
	"maps"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/run"
)

func TestWhereEachStepLeads(t *testing.T) {
	moves := map[string]run.Change{
		"coding began": run.CodingBegan{}, "coded": run.Coded{}, "passed": run.Passed{}, "forced": run.Forced{Past: result.Failed},
		"base moved": run.BaseMoved{Base: newBase, Head: newHead}, "merge asked": run.MergeAsked{},
		"delivered": run.Delivered{}, "cleaned up": run.CleanedUp{},
	}
	type leads = map[string]run.Step
	// Each run is ready to leave its step. A move that is not listed is refused.
	for _, c := range []struct {
		step run.Step
		from run.Run
		want leads
	}{
		{run.StepPlan, planned, leads{"coding began": run.StepCode, "forced": run.StepDeliver}},
		{run.StepCode, allCommitted, leads{"coded": run.StepJudge, "forced": run.StepDeliver}},
		{run.StepJudge, signedOff, leads{"passed": run.StepDeliver, "forced": run.StepDeliver}},
		{run.StepDeliver, passed, leads{"base moved": run.StepJudge, "delivered": run.StepCleanUp, "merge asked": run.StepDeliver}},
		{run.StepCleanUp, after(passedForBranch, run.Delivered{}), leads{"cleaned up": run.StepDone, "merge asked": run.StepDeliver}},
		{run.StepDone, onBranch, leads{"merge asked": run.StepDeliver}},
	} {
		got := leads{}
		for name, move := range moves {
			if next, err := c.from.After(move); err == nil {
				got[name] = next.Next()
			}
		}
		if c.from.Next() != c.step || !maps.Equal(got, c.want) {
			t.Errorf("%s: from %s got %v, want %v", c.step, c.from.Next(), got, c.want)
		}
	}
}

// loopMoves is in the order of the loop. Where it can, each run also has something that a later row waits for.
var loopMoves = []struct {
	name string
	run  run.Run
	due  run.Due
	stop result.Outcome
}{
	{"a fix under way, before the checks", after(fixing, usualSettings), run.DueFix, ""},
	{"a round under way, before the checks", after(signedOff, run.RoundBegan{}, usualSettings), run.DueRound, ""},
	{"a read-only review's one round, whatever it found", readOnlyJudged, run.DuePass, ""},
	{"the checks, before a fix", after(issueOpen, usualSettings), run.DueChecks, ""},
	{"the checks, before a pass", after(signedOff, usualSettings), run.DueChecks, ""},
	{"the checks of a moved base", after(passed, run.BaseMoved{Base: newBase, Head: newHead, NothingNew: true}), run.DueChecks, ""},
	{"the checks of a review's fix", reviewFixed, run.DueChecks, ""},
	{"an agreed issue, before a disputed one", round(checked, qaPass, agreed, refuted), run.DueNewFix, ""},
	{"red checks, before a round", checksRed, run.DueNewFix, ""},
	{"QA's objection", qaFailed, run.DueNewFix, ""},
	{"a dispute, before QA's last word", after(round(checked, qaFail, refuted), run.FixBegan{}, run.FixEnded{Refusal: "cannot"}), run.DueStop, result.NeedsDecision},
	{"a disputed plan", planDisputed, run.DueStop, result.NeedsDecision},
	{"red checks with no retry, though both sides signed off",
		after(signedOff, run.Checked{Commit: head, Checks: red}, run.FixBegan{}, run.FixEnded{Refusal: "cannot"}), run.DueStop, result.QAFailed},
	{"QA's objection with no retry", qaStillOpen, run.DueStop, result.QAFailed},
	{"a sign-off in the last round", round(after(checked, rounds(1)), qaPass), run.DuePass, ""},
	{"a dismissed dispute", after(disputed, dismissal), run.DuePass, ""},
	{"a review with no finding, and so no checks", round(newReview, nil), run.DuePass, ""},
	{"an unreviewed fix with no round left", outOfRounds, run.DueStop, result.MaxRounds},
	{"no round left, before the lack of a skill", round(after(checked, rounds(1)), qaPass, substantial), run.DueStop, result.MaxRounds},
	{"a substantial issue with no skill", unguided, run.DueStop, result.NoSkill},
	{"a first round", checked, run.DueNewRound, ""},
	{"a plan's first round, with no checks", planToRead, run.DueNewRound, ""},
	{"a read-only review's first round", newReadOnly, run.DueNewRound, ""},
	{"an unreviewed fix", fixed, run.DueNewRound, ""},
	{"a fix of documents", after(documentFixed, run.ChecksWaived{}), run.DueNewRound, ""},
	{"a person's commit", after(signedOff, run.EditedByHand{Stage: issue.StageChange, Head: newHead, Base: base}, run.Checked{Commit: newHead, Checks: green}), run.DueNewRound, ""},
	{"a person's commit on the plan", after(planSignedOff, run.EditedByHand{Stage: issue.StagePlan, Head: newHead}), run.DueNewRound, ""},
	{"a failed QA whose objection was cleared", after(qaFailed, run.EditedByHand{Stage: issue.StageChange, Head: head, Base: base}), run.DueNewRound, ""},
}

func TestWhatIsDueInTheLoop(t *testing.T) {
	for _, c := range loopMoves {
		move := c.run.NextInLoop(false)
		var stop result.Outcome
		if move.Stop != nil {
			stop = move.Stop.Outcome
		}
		if move.Due != c.due || stop != c.stop {
			t.Errorf("%s: got %d %q, want %d %q", c.name, move.Due, stop, c.due, c.stop)
		}
	}
}

func TestASkillOrAnInstructionLetsASubstantialIssueBeFixed(t *testing.T) {
	instructed := after(unguided, run.Decided{Issue: "1", Decision: issue.Decision{Action: issue.Instruct, Instruction: "use a mutex"}})
	for name, move := range map[string]run.Move{"a skill": unguided.NextInLoop(true), "an instruction": instructed.NextInLoop(false)} {
		if move.Due != run.DueNewFix {
			t.Errorf("with %s: got %+v", name, move)
		}
	}
}

func TestPassedIsRefusedUnlessSignedOff(t *testing.T) {
	for _, c := range loopMoves {
		next, err := c.run.After(run.Passed{})
		if mayPass := c.due == run.DuePass; (err == nil) != mayPass || next.Passed() != mayPass {
			t.Errorf("%s: got the step %s and %v", c.name, next.Next(), err)
		}
	}
	if _, err := planSignedOff.After(run.Passed{}); err == nil {
		t.Error("the plan's sign-off passed the change")
	}
}

func TestAFixHoldsItsWorktreeOnceSomethingMayBeInIt(t *testing.T) {
	prepared := after(fixing, run.WorktreeMade{Name: id}, run.FixPrepared{Start: head})
	asked := after(prepared, run.CallBegan{Key: "fix-1"})
	for name, c := range map[string]struct {
		run   run.Run
		holds bool
	}{
		"not prepared":             {fixing, false},
		"nobody asked yet":         {prepared, false},
		"another fix was asked":    {after(prepared, run.CallBegan{Key: "fix-10"}), false},
		"a proof is in place":      {after(fixing, run.FixPrepared{Start: head, Proved: []string{"1"}}), true},
		"the fixer was asked":      {asked, true},
		"asked under a longer key": {after(prepared, run.CallBegan{Key: "fix-1-redo1"}), true},
		"the worktree was lost":    {after(asked, run.WorktreeWanted{Name: id}), false},
	} {
		if got := c.run.FixHoldsWorktree(issue.StageChange); got != c.holds {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
