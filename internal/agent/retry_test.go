package agent_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"twofold/internal/agent"
	"twofold/internal/fault"
)

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func failure(e agent.Error) error {
	e.Fault = fault.New(fault.Agent, "failed", "")
	return fmt.Errorf("wrapped: %w", &e)
}

// pauses repeats one failure until no further try is allowed.
func pauses(retries *agent.Retries, err error) (all []time.Duration) {
	for range 100 {
		pause, again := retries.After(err, now)
		if !again {
			break
		}
		all = append(all, pause.Until.Sub(now))
	}
	return all
}

func TestHowOftenACallIsRepeated(t *testing.T) {
	for name, c := range map[string]struct {
		err     error
		repeats int
	}{
		"success":                     {nil, 0},
		"cancelled":                   {context.Canceled, 0},
		"fatal":                       {failure(agent.Error{Class: agent.Fatal}), 0},
		"transient":                   {failure(agent.Error{Class: agent.Transient}), agent.MaxTries - 1},
		"the program retried already": {failure(agent.Error{Class: agent.Transient, Retries: 10}), 1},
		"a limit that does not lift":  {failure(agent.Error{Class: agent.Limited, Until: now}), agent.MaxTries - 1},
	} {
		if got := pauses(&agent.Retries{}, c.err); len(got) != c.repeats {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestBackoffBeginsWithinTwoSecondsAndGrows(t *testing.T) {
	got := pauses(&agent.Retries{}, failure(agent.Error{Class: agent.Transient}))
	if got[0] <= 0 || got[0] > 2*time.Second || got[1] <= got[0] || got[3] < 4*got[0] {
		t.Errorf("got %v", got)
	}
}

func TestALimitIsWaitedOutAndRenewsTheTries(t *testing.T) {
	var retries agent.Retries
	transient, reset := failure(agent.Error{Class: agent.Transient}), now.Add(5*time.Hour)
	retries.After(transient, now)
	if pause, again := retries.After(failure(agent.Error{Class: agent.Limited, Until: reset}), now); !again || pause != (agent.Pause{Until: reset, Limited: true}) {
		t.Errorf("got %+v, %t", pause, again)
	}
	if got := pauses(&retries, transient); len(got) != agent.MaxTries-1 {
		t.Errorf("got %v", got)
	}
}
