package task

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"twofold/internal/result"
)

var red = baseReport{checks: []result.Check{{Command: "make test"}}}

func TestRunsWithOneBaseShareOneCheck(t *testing.T) {
	var bases BaseChecks
	var checked atomic.Int32
	var runs sync.WaitGroup
	for range 10 {
		runs.Go(func() {
			report, err := bases.obtain(t.Context(), baseKey{}, func() (baseReport, error) {
				checked.Add(1)
				return red, nil
			})
			if err != nil || len(report.checks) != 1 {
				t.Errorf("got %v, %v", report, err)
			}
		})
	}
	runs.Wait()
	if checked.Load() != 1 {
		t.Errorf("checked %d times", checked.Load())
	}
}

func TestAWaitingRunTakesOverFromOneThatFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var bases BaseChecks
		var runs sync.WaitGroup
		first, stopFirst := context.WithCancel(t.Context())
		runs.Go(func() {
			_, _ = bases.obtain(first, baseKey{}, func() (baseReport, error) {
				<-first.Done()
				return baseReport{}, first.Err()
			})
		})
		synctest.Wait()
		runs.Go(func() { _, _ = bases.obtain(t.Context(), baseKey{}, func() (baseReport, error) { return red, nil }) })
		impatient, giveUp := context.WithCancel(t.Context())
		giveUp()
		if _, err := bases.obtain(impatient, baseKey{}, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled run got %v", err)
		}
		synctest.Wait()
		stopFirst()
		runs.Wait()
		if report, _ := bases.lookUp(baseKey{}); len(report.checks) != 1 {
			t.Errorf("got %v", report)
		}
	})
}

func TestOnlyTheNewestBasesAreKept(t *testing.T) {
	var bases BaseChecks
	for i := range 1000 {
		_, _ = bases.obtain(t.Context(), baseKey{commands: strconv.Itoa(i)}, func() (baseReport, error) { return red, nil })
	}
	_, hasNewest := bases.lookUp(baseKey{commands: "999"})
	if !hasNewest || len(bases.known) != maxKnownBases || len(bases.running) != 0 {
		t.Errorf("%d known and %d running; has the newest: %v", len(bases.known), len(bases.running), hasNewest)
	}
}

func TestOnlyAWholeGreenResultIsLearnt(t *testing.T) {
	commands := []string{"lint", "test"}
	lint := result.Check{Command: "lint", Passed: true}
	if !allPassed(commands, []result.Check{lint, {Command: "test", Passed: true}}) {
		t.Error("refused green checks")
	}
	if allPassed(commands, []result.Check{lint}) || allPassed(commands, []result.Check{lint, {Command: "test", RedBefore: true}}) {
		t.Error("took a missing or an excused check for a green one")
	}
}
