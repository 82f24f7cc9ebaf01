package calls_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"twofold/internal/agent"
	"twofold/internal/calls"
	"twofold/internal/fault"
)

// sharing makes two runs of one queue.
func sharing(t *testing.T) (one, other *world) {
	one, other = newWorld(t), newWorld(t)
	one.caller.Purse = &calls.Purse{IsShared: true}
	other.caller.Purse = one.caller.Purse
	return one, other
}

func TestRunsOfAQueueWaitOutAUsageLimitThatOneOfThemMet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		one, other := sharing(t)
		reset := time.Now().Add(5 * time.Hour)
		one.agent.fail = func(context.Context) error {
			if time.Now().Before(reset) {
				return &agent.Error{Class: agent.Limited, Until: reset, Fault: fault.New(fault.Transient, "limit reached", "wait")}
			}
			return nil
		}
		limited := make(chan error)
		go func() { limited <- one.call(t.Context(), "limited") }()
		synctest.Wait()

		var gaveUpItsTurn time.Time
		other.caller.BeforeLongWait = func() { gaveUpItsTurn = time.Now() }
		ok(t, other.call(t.Context(), "spared"))
		ok(t, <-limited)
		if began := other.agent.began; len(began) != 1 || began[0].Before(reset) {
			t.Errorf("want one call after %s, got %v", reset, began)
		}
		if gaveUpItsTurn.IsZero() || !gaveUpItsTurn.Before(reset) {
			t.Errorf("its turn to merge was given up at %s", gaveUpItsTurn)
		}
	})
}

func TestOnlyAFailureThatEveryRunWouldMeetHaltsAQueue(t *testing.T) {
	for kind, halts := range map[fault.Kind]bool{fault.Login: true, fault.Billing: true, fault.TooLarge: false, fault.Agent: false} {
		one, other := sharing(t)
		one.agent.fail = func(context.Context) error {
			return &agent.Error{Class: agent.Fatal, Fault: fault.New(kind, "it failed", "mend it")}
		}
		if one.call(t.Context(), "first") == nil {
			t.Fatalf("%s: the first call did not fail", kind)
		}
		err := other.call(t.Context(), "second")
		if (err != nil) != halts || (len(other.agent.began) == 0) != halts {
			t.Errorf("%s: the other run made %d calls, and got %v", kind, len(other.agent.began), err)
		}
	}
}
