package calls_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"twofold/internal/agent"
	"twofold/internal/fault"
)

func outageUntil(until time.Time) *agent.Error {
	return &agent.Error{Class: agent.Unavailable, Until: until, Fault: fault.New(fault.Transient, "overloaded", "wait")}
}

func TestAnOutageIsWaitedOutForRetryForAndNoLonger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		start := time.Now()
		w.agent.fail = func(context.Context) error { return outageUntil(time.Time{}) }
		if err := w.call(t.Context(), "a"); err == nil || !strings.Contains(err.Error(), "tried for 15m0s") || time.Since(start) != 15*time.Minute {
			t.Errorf("got %v after %s", err, time.Since(start))
		}
		if len(w.waits) != len(w.agent.began)-1 {
			t.Errorf("%d waits were shown between %d tries", len(w.waits), len(w.agent.began))
		}
	})
}

func TestAPauseTooLongToMakeIsKeptForResume(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		asked := time.Now().Add(time.Hour)
		w.agent.fail = func(ctx context.Context) error {
			if time.Now().Before(asked) {
				w.agent.requests[0].Retrying(outageUntil(asked))
			}
			return ctx.Err()
		}
		if err := w.call(t.Context(), "a"); err == nil || !strings.Contains(err.Error(), "longer than retry_for") {
			t.Errorf("got %v", err)
		}
		w.restart(t)
		ok(t, w.call(t.Context(), "a"))
		if began := w.agent.began; len(began) != 2 || began[1].Before(asked) {
			t.Errorf("want one try before %s and one after, got %v", asked, began)
		}
	})
}

// keeper is a stub with sessions, which it numbers by their first call.
type keeper struct {
	*stub
	ended []string
}

func (k *keeper) EndSession(_ context.Context, session agent.SessionState) {
	k.ended = append(k.ended, session.ID)
}

func TestASessionGoesOnUntilItIsToBlame(t *testing.T) {
	crash := &agent.Error{Class: agent.Transient, Fault: fault.New(fault.Agent, "killed", "")}
	for name, c := range map[string]struct {
		second         error
		resumed, ended []string
	}{
		"it answers":              {nil, []string{"", "1"}, []string{"1"}},
		"the provider fails":      {outageUntil(time.Time{}), []string{"", "1", "1"}, []string{"1"}},
		"it is refused":           {&agent.Error{Fault: fault.New(fault.Agent, "no such session", "")}, []string{"", "1", ""}, []string{"1", "3"}},
		"it crashes as it starts": {crash, []string{"", "1", ""}, []string{"1", "3"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t)
			cli := &keeper{stub: w.agent}
			w.caller.Agents["claude"] = cli
			var resumed []string
			w.agent.fail = func(context.Context) error {
				try := len(w.agent.requests)
				request := w.agent.requests[try-1]
				if resumed = append(resumed, request.ResumedID()); request.ResumedID() == "" {
					request.SaveSession(agent.SessionState{ID: strconv.Itoa(try)})
					request.Progress(agent.Progress{})
				}
				return []error{crash, c.second, nil}[try-1]
			}
			ok(t, w.call(t.Context(), "a"))
			if !slices.Equal(resumed, c.resumed) || !slices.Equal(cli.ended, c.ended) {
				t.Errorf("%s: the tries resumed %q, and %q were ended", name, resumed, cli.ended)
			}
		})
	}
}
