package calls_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"twofold/internal/agent"
	"twofold/internal/fault"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
)

func TestAUsageLimitIsShownAndWaitedOutAcrossARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		reset := time.Now().Add(5 * time.Hour)
		wantOneWait := func() {
			t.Helper()
			if len(w.waits) != 1 || !w.waits[0].Until.Equal(reset) || w.waits[0].Reason != "claude's usage limit" {
				t.Errorf("want one wait until %s, got %+v", reset, w.waits)
			}
		}
		ok(t, w.call(t.Context(), "before"))
		w.agent.fail = func(context.Context) error {
			if time.Now().Before(reset) {
				return &agent.Error{Class: agent.Limited, Until: reset, Fault: fault.New(fault.Transient, "limit reached", "wait")}
			}
			return nil
		}
		ctx, stop := context.WithCancel(t.Context())
		time.AfterFunc(time.Hour, stop)
		if err := w.call(ctx, "limited"); !errors.Is(err, context.Canceled) {
			t.Errorf("the wait ended with %v", err)
		}
		wantOneWait()

		w.restart(t)
		ok(t, w.call(t.Context(), "before"))
		ok(t, w.call(t.Context(), "limited"))
		wantOneWait()
		if began := w.agent.began; len(began) != 3 || began[2].Before(reset) {
			t.Errorf("want two calls before %s and one after, got %v", reset, began)
		}
	})
}

func TestASilentAgentHasAllOfTheCallTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		timeout := w.owner.Run().Config().CallTimeout.Duration
		silence := timeout - time.Minute
		w.agent.fail = func(ctx context.Context) error {
			select {
			case <-ctx.Done():
			case <-time.After(silence):
			}
			return ctx.Err()
		}
		ok(t, w.call(t.Context(), "slow"))
		silence = timeout + time.Minute
		if err := w.call(t.Context(), "too slow"); err == nil || fault.From(err).Kind != fault.Timeout {
			t.Errorf("want a time-out, got %v", err)
		}
		w.wantPaid(t, 2, 2)
	})
}

func wantBudgetStop(t *testing.T, err error) {
	t.Helper()
	if stop, is := errors.AsType[*run.Stop](err); !is || stop.Outcome != result.Budget {
		t.Errorf("want a stop for the budget, got %v", err)
	}
}

func TestFailedTriesCountAgainstTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		ok(t, w.owner.Apply(run.FlagsGiven{Flags: run.Flags{Budget: 2}}))
		w.agent.fail = func(context.Context) error {
			return &agent.Error{Class: agent.Transient, Fault: fault.New(fault.Transient, "overloaded", "wait")}
		}
		wantBudgetStop(t, w.call(t.Context(), "fix-1"))
		w.restart(t)
		w.wantPaid(t, 2, 2)
	})
}

func TestASpentBudgetStopsOnlyNewCalls(t *testing.T) {
	w := newWorld(t)
	ok(t, w.owner.Apply(run.FlagsGiven{Flags: run.Flags{Budget: 1}}))
	ok(t, w.call(t.Context(), "fix-1"))
	wantBudgetStop(t, w.call(t.Context(), "fix-2"))
	ok(t, w.call(t.Context(), "fix-1"))
	w.wantPaid(t, 1, 1)
}

func TestAnUnusableAnswerIsAskedForOnceMore(t *testing.T) {
	w := newWorld(t)
	w.agent.answers = []string{"prose", "more prose", "still prose"}
	if err := w.call(t.Context(), "fix-1"); err == nil || fault.From(err).Kind != fault.Answer {
		t.Errorf("two unusable answers gave %v", err)
	}
	w.wantPaid(t, 2, 2)
	// The second try's prompt says what was wrong, and its answer still belongs to the first question.
	for range 2 {
		ok(t, w.call(t.Context(), "fix-1"))
		w.wantPaid(t, 4, 4)
	}
	if again := w.agent.requests[3].Prompt; !strings.Contains(again, "without a usable answer") {
		t.Errorf("the second try was asked:\n%s", again)
	}
}

func TestAKeyInAnAnswerIsNeitherReturnedNorStored(t *testing.T) {
	w := newWorld(t)
	w.agent.answers = []string{answerTo(protocol.RoleFix, "I used "+secret)}
	summary := w.summary(t, w.question("fix-1"))
	stored, err := os.ReadFile(w.owner.CallDir("fix-1").File(store.AnswerFile))
	ok(t, err)
	if !strings.HasPrefix(summary, "I used ") || strings.Contains(summary+string(stored), secret) {
		t.Errorf("returned %q, and stored %s", summary, stored)
	}
}
