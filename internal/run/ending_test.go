package run_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
)

func TestTheVerdictOnARunThatIsDone(t *testing.T) {
	pass := func(r run.Run) run.Run { return after(r, run.Passed{}) }
	readOnly := func(failOn protocol.Severity) run.Run { return review(run.Target{NoFix: true, FailOn: failOn}) }
	for _, c := range []struct {
		run     run.Run
		outcome result.Outcome
		merged  bool
		reason  string
	}{
		{passed, result.Clean, true, "merged into main"},
		{passedForBranch, result.Clean, false, "waits on the branch twofold/a1"},
		{forced, result.Forced, true, "had not passed (needs-decision)"},
		{pass(round(newReview, nil)), result.Clean, false, "Both sides signed off"},
		{after(reviewFixed, run.Forced{Past: result.MaxRounds}), result.Forced, false, "had not passed (max-rounds)"},
		{pass(round(newReadOnly, nil)), result.Clean, false, "Both sides signed off"},
		{pass(round(readOnly(protocol.High), nil, agreed, refuted)), result.Findings, false, "left 2 issues open or disputed."},
		{pass(round(readOnly(protocol.Critical), nil, agreed)), result.Clean, false, "none of them critical or worse"},
	} {
		got := finish(c.run).Result()
		if got.Outcome != c.outcome || got.Merged != c.merged || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("got %s, merged %t, %q; want %s, merged %t, %q", got.Outcome, got.Merged, got.Reason, c.outcome, c.merged, c.reason)
		}
	}
}

func TestTheOutcomeOfARunThatEndsEarly(t *testing.T) {
	stop := &run.Stop{Outcome: result.Budget}
	failure := fault.New(fault.Login, "logged out", "log in")
	for name, c := range map[string]struct {
		ended   run.Ended
		outcome result.Outcome
		problem fault.Kind
	}{
		"a stop":                   {run.Ended{Cause: fmt.Errorf("review: %w", stop)}, result.Budget, ""},
		"a stop with a cure":       {run.Ended{Cause: run.Undeliverable("dirty", "commit")}, result.MergeConflict, fault.Conflict},
		"a failure":                {run.Ended{Cause: failure}, result.Failed, fault.Login},
		"a plain error":            {run.Ended{Cause: errors.New("broken")}, result.Failed, fault.Internal},
		"a failure between stops":  {run.Ended{Cause: errors.Join(stop, errors.Join(stop, failure), stop)}, result.Failed, fault.Login},
		"a signal":                 {run.Ended{Cause: context.Canceled, Interrupted: true}, result.Interrupted, ""},
		"a failure after a signal": {run.Ended{Cause: failure, Interrupted: true}, result.Interrupted, ""},
	} {
		got := after(passed, c.ended).Result()
		var problem fault.Kind
		if got.Error != nil {
			problem = got.Error.Kind
		}
		if got.Outcome != c.outcome || problem != c.problem {
			t.Errorf("%s: got %s and %q", name, got.Outcome, problem)
		}
	}
}

func TestASignalAfterTheLastStepChangesNoVerdict(t *testing.T) {
	if got := after(delivered, run.CleanedUp{}, run.Ended{Interrupted: true}).Outcome(); got != result.Clean {
		t.Errorf("got %s", got)
	}
}

func TestWhatARunWaitsFor(t *testing.T) {
	endedBy := func(r run.Run, cause error) run.Run { return after(r, run.Ended{Cause: cause}) }
	overBudget := after(busy, run.FlagsGiven{Flags: run.Flags{Budget: 2}}, run.CallCharged{Key: "qa-1", Usage: protocol.Usage{USD: 2.2}})
	for name, c := range map[string]struct {
		run     run.Run
		wait    run.Wait
		command string
	}{
		"running":            {disputed, run.ForNothing, ""},
		"merged":             {merged, run.ForNothing, ""},
		"forced":             {finish(forced), run.ForNothing, ""},
		"a clean review":     {finish(after(round(newReview, nil), run.Passed{})), run.ForNothing, ""},
		"findings":           {finish(after(readOnlyJudged, run.Passed{})), run.ForNothing, ""},
		"a dispute":          {stopped(disputed), run.ForDecisions, "twofold decide a1"},
		"a disputed plan":    {stopped(planDisputed), run.ForDecisions, "twofold decide a1"},
		"all decided":        {after(stopped(disputed), dismissal), run.ForResume, "twofold resume a1"},
		"no skill":           {stopped(unguided), run.ForGuidance, "twofold decide a1"},
		"no skill, decided":  {after(stopped(unguided), dismissal), run.ForResume, "twofold resume a1"},
		"nothing to review":  {endedBy(checked, checked.Unreviewable([]string{"a.png"})), run.ForOwnReview, "twofold merge a1 --force"},
		"over the budget":    {endedBy(overBudget, overBudget.WithinBudget()), run.ForBudget, "twofold resume a1 --budget 7"},
		"a red base":         {endedBy(newTask, fault.New(fault.Checks, "red", "mend")), run.ForRedOK, "twofold resume a1 --red-ok"},
		"on its branch":      {onBranch, run.ForMerge, "twofold merge a1"},
		"undeliverable":      {endedBy(passed, run.Undeliverable("dirty", "commit")), run.ForMerge, "twofold merge a1"},
		"out of rounds":      {stopped(outOfRounds), run.ForResume, "twofold resume a1"},
		"its owner has died": {after(coding, run.OwnerGone{}), run.ForResume, "twofold resume a1"},
	} {
		if c.run.Waits() != c.wait || c.run.NextCommand() != c.command {
			t.Errorf("%s: got %d and %q, want %d and %q", name, c.run.Waits(), c.run.NextCommand(), c.wait, c.command)
		}
	}
}

func TestTheResultNamesTheSeatsThatSignedOff(t *testing.T) {
	got := after(delivered, swappedSeats).Result().Reviewers
	if !slices.Equal(got, []string{"claude:opus", "codex"}) {
		t.Errorf("got %v", got)
	}
}

func TestResultHasItsListsEvenWhenEmpty(t *testing.T) {
	encoded, err := json.Marshal(after(newTask, run.OwnerGone{}).Result())
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"issues":[]`, `"not_reviewed":[]`, `"calls":[]`, `"merged":false`, `"next":"twofold resume a1"`} {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("no %s in %s", want, encoded)
		}
	}
}
