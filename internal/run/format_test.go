package run_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/run"
)

func TestARunIsTheSameOnceStoredAndRead(t *testing.T) {
	for name, original := range samples {
		stored := encode(t, original)
		read, err := run.Decode(id, []byte(stored))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if encode(t, read) != stored || !reflect.DeepEqual(read.Result(), original.Result()) {
			t.Errorf("%s was\n%s\nand is now\n%s", name, stored, encode(t, read))
		}
	}
}

func TestALaterFormatIsToldFromDamage(t *testing.T) {
	_, err := run.Decode(id, []byte(`{"version": 99, "id": 7}`))
	if newer, is := errors.AsType[*run.NewerError](err); !is || newer.Version != 99 {
		t.Errorf("got %v", err)
	}
}

func TestDecodeRefusesWhatNoRunCouldHaveComeTo(t *testing.T) {
	for _, c := range []struct {
		run   run.Run
		path  string
		value any
	}{
		{newTask, "id", "b2"},
		{newTask, "branch", "main"},
		{newTask, "step", "rest"},
		{newTask, "outcome", "splendid"},
		{newTask, "kind", "review"},
		{newReview, "step", "code"},
		{newTask, "base", "--help"},
		{newTask, "worktree_root", "relative"},
		{coding, "worktrees/1/name", "a1./../../home"},
		{coding, "build/subtasks/0/worktree", "b2.coder1"},
		{coding, "build/subtasks/0/depends_on", []string{"api"}},
		{busy, "calls/0/key", "../other"},
		{disputed, "issues/0/state", "forgotten"},
		{signedOff, "outcome", "clean"},
		{signedOff, "delivery/done", true},
		{checked, "step", "deliver"},
		{disputed, "step", "deliver"},
		{qaFailed, "step", "deliver"},
		{passed, "worktrees/0/head", newHead},
		{passed, "gate/checks/0/passed", false},
		{checksRed, "gate/checks", absent},
		{planDisputed, "build/review_plan", absent},
		{planToRead, "worktrees/1", absent},
		{forced, "delivery/forced_past", absent},
	} {
		if _, err := decodeTree(t, replaced(treeOf(t, c.run), c.path, c.value)); err == nil {
			t.Errorf("a run at the step %s was read with %s = %v", c.run.Next(), c.path, c.value)
		}
	}
}

func TestReviewersThatAStateDoesNotListAreTakenFromItsCalls(t *testing.T) {
	asked := after(signedOff,
		run.CallBegan{Key: "round1-review-tests-1", Seat: "first"}, run.CallEnded{Key: "round1-review-tests-1"},
		run.CallBegan{Key: "round1-review-all-1", Seat: "second"}, run.CallEnded{Key: "round1-review-all-1"},
		run.CallBegan{Key: "round1-review-all-2", Seat: "silent"})
	read, err := decodeTree(t, replaced(treeOf(t, asked), "loop/reviewers", absent))
	if err != nil {
		t.Fatal(err)
	}
	if got := valueAt(t, read, "loop/reviewers"); got != "[[first second]]" {
		t.Errorf("got %s", got)
	}
}

// eachDamage drops, nulls and retypes each field of each sample, and calls check with the runs that Decode accepts.
func eachDamage(t *testing.T, check func(what, path string, original, damaged run.Run)) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		tree := treeOf(t, samples[name])
		nodes := nodesOf(tree)
		for _, path := range slices.Sorted(maps.Keys(nodes)) {
			otherTypes := slices.DeleteFunc([]any{"x", 7.0, true, []any{}, map[string]any{}}, func(value any) bool {
				return reflect.TypeOf(value) == reflect.TypeOf(nodes[path])
			})
			for _, value := range []any{absent, nil, otherTypes[random.IntN(len(otherTypes))]} {
				if damaged, err := decodeTree(t, replaced(tree, path, value)); err == nil {
					check(fmt.Sprintf("%s with %s = %v", name, path, value), path, samples[name], damaged)
				}
			}
		}
	}
}

func TestADamagedStateIsRefusedOrNeverPanics(t *testing.T) {
	changes := oneOfEachChange()
	eachDamage(t, func(what, _ string, _, damaged run.Run) {
		defer func() {
			if problem := recover(); problem != nil {
				t.Errorf("%s: %v", what, problem)
			}
		}()
		askEverything(damaged)
		for _, change := range changes {
			_, _ = damaged.After(change) // It may be refused.
		}
	})
}

func oneOfEachChange() (changes []run.Change) {
	seen := map[reflect.Type]bool{}
	for _, c := range effects {
		if !seen[reflect.TypeOf(c.change)] {
			changes = append(changes, c.change)
		}
		seen[reflect.TypeOf(c.change)] = true
	}
	return changes
}

func askEverything(r run.Run) {
	// Reflection finds the queries that take no argument, later ones too.
	value := reflect.ValueOf(r)
	for i := range value.NumMethod() {
		if query := value.Method(i); query.Type().NumIn() == 0 {
			query.Call(nil)
		}
	}
	r.NextInLoop(false)
	r.NeedsBaseline(red)
	r.Loop(r.Stage())
	r.FixKey(r.Stage())
	r.FixHoldsWorktree(r.Stage())
	r.IssuesIn(r.Stage(), issue.Open)
	for _, one := range r.Issues() {
		r.Loop(one.Stage)
	}
	for _, subtask := range r.Build().Subtasks {
		r.Subtask(subtask.ID)
	}
}

func TestADamagedStateClaimsNoPassThatItLacks(t *testing.T) {
	claims := map[string]func(run.Run) bool{
		"passed":       run.Run.Passed,
		"clean":        func(r run.Run) bool { return r.Outcome() == result.Clean },
		"merged":       func(r run.Run) bool { return r.Result().Merged },
		"about to end": func(r run.Run) bool { return outcomeWithNoMoreObjections(r) == result.Clean },
	}
	// Without a whole issue or a configured check, a state is exactly that of a run which never had one.
	leavesNoTrace := regexp.MustCompile(`^(issues|config/checks)(/\d+)?$`)
	eachDamage(t, func(what, path string, original, damaged run.Run) {
		for name, claim := range claims {
			excused := name == "about to end" && leavesNoTrace.MatchString(path)
			if claim(damaged) && !claim(original) && !excused {
				t.Errorf("%s is %s", what, name)
			}
		}
	})
}

// outcomeWithNoMoreObjections takes a run as far as it goes with no further work but a round that finds nothing new.
func outcomeWithNoMoreObjections(r run.Run) result.Outcome {
	if r.Next() == run.StepJudge && len(r.Issues()) == 0 && r.Gate().QA == nil && !r.Gate().QAOpen {
		r = round(r, qaPass)
	}
	for _, change := range []run.Change{run.Passed{}, run.Delivered{}, run.CleanedUp{}, run.Ended{}} {
		r, _ = r.After(change) // A step that is over, or not due, is refused and changes nothing.
	}
	return r.Outcome()
}
