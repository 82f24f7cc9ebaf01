package agent_test

import (
	"context"
	"fmt"
	"slices"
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
		"an outage, with no patience": {failure(agent.Error{Class: agent.Unavailable}), 0},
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

// outlast lets each pause pass, and returns when the tries were made.
func outlast(retries *agent.Retries, outage agent.Error, asked time.Duration) (tries []time.Duration) {
	for at := now; len(tries) < 1000; {
		tries = append(tries, at.Sub(now))
		if asked > 0 {
			outage.Until = at.Add(asked)
		}
		pause, again := retries.After(failure(outage), at)
		if !again {
			break
		}
		at = pause.Until
	}
	return tries
}

func TestAnOutageIsWaitedOutForAllThePatience(t *testing.T) {
	tries := outlast(&agent.Retries{Patience: 15 * time.Minute}, agent.Error{Class: agent.Unavailable}, 0)
	if last := tries[len(tries)-1]; last != 15*time.Minute || len(tries) < 15 || len(tries) > 40 {
		t.Errorf("the tries were at %v", tries)
	}
}

func TestNoTryIsSoonerThanTheProviderAsks(t *testing.T) {
	const asked = 90 * time.Second
	tries := outlast(&agent.Retries{Patience: 4 * time.Minute}, agent.Error{Class: agent.Unavailable}, asked)
	if want := []time.Duration{0, asked, 2 * asked, 3 * asked}; !slices.Equal(tries, want) {
		t.Errorf("the tries were at %v, want %v", tries, want)
	}
}

func TestAGuessedPauseGivesWayToThePatience(t *testing.T) {
	tries := outlast(&agent.Retries{Patience: 90 * time.Second}, agent.Error{Class: agent.Unavailable, Likely: time.Minute}, 0)
	if want := []time.Duration{0, time.Minute, 90 * time.Second}; !slices.Equal(tries, want) {
		t.Errorf("the tries were at %v, want %v", tries, want)
	}
}

func TestAPauseFarBeyondThePatienceIsNotBegun(t *testing.T) {
	if tries := outlast(&agent.Retries{Patience: time.Minute}, agent.Error{Class: agent.Unavailable}, time.Hour); len(tries) != 1 {
		t.Errorf("the tries were at %v", tries)
	}
}

func TestWorkBetweenOutagesCostsNoPatience(t *testing.T) {
	retries := agent.Retries{Patience: time.Minute}
	outage := &agent.Error{Class: agent.Unavailable}
	retries.Endures(outage, now)
	retries.Recovered(now.Add(40 * time.Second))
	later := now.Add(time.Hour)
	if !retries.Endures(outage, later) || retries.Endures(outage, later.Add(20*time.Second)) {
		t.Errorf("%s was lost by the second outage", retries.Lost(later))
	}
}
