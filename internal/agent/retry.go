package agent

import (
	"errors"
	"math/rand/v2"
	"time"
)

// MaxTries bounds the tries of one call after transient failures.
const MaxTries = 5

const longestBackoff = time.Minute

// Retries decides, failure by failure, whether and when one call is tried again.
type Retries struct {
	// Patience bounds the time that the call loses to outages, all of them together.
	Patience time.Duration

	tries, outages int
	// lost is the length of the outages that are over, and outageBegan is set during one.
	lost        time.Duration
	outageBegan time.Time
}

// Pause is a wait before the next try.
type Pause struct {
	Until time.Time
	// Limited says that a usage limit is the cause, which holds for the agent's other calls too.
	Limited bool
}

// After returns the pause that err calls for. ok is false if another try is pointless.
func (r *Retries) After(err error, now time.Time) (pause Pause, ok bool) {
	failure, typed := errors.AsType[*Error](err)
	switch {
	case !typed || failure.Class == Fatal:
		return Pause{}, false
	case failure.Class == Unavailable:
		return r.afterOutage(failure, now)
	case failure.Class == Limited && failure.Until.After(now):
		*r = Retries{Patience: r.Patience}
		return Pause{Until: failure.Until, Limited: true}, true
	}
	r.tries++
	wait := backoff(r.tries)
	if failure.Class == Limited {
		// The limit should have ended by now; clocks differ, and reset times are rounded.
		wait *= 15
	}
	return Pause{Until: now.Add(wait)}, r.tries < MaxTries
}

func (r *Retries) afterOutage(failure *Error, now time.Time) (Pause, bool) {
	if !r.Endures(failure, now) {
		return Pause{}, false
	}
	r.outages++
	wait := min(max(backoff(r.outages), failure.Likely), r.Patience-r.Lost(now))
	return Pause{Until: now.Add(max(wait, failure.Until.Sub(now)))}, true
}

// backoff doubles from a second, less up to half at random, so that calls which failed together do not return together.
func backoff(failures int) time.Duration {
	longest := min(time.Second<<min(failures-1, 10), longestBackoff)
	return longest/2 + rand.N(longest/2)
}

// Endures takes note of an outage, and says whether it is worth waiting until the failure's time.
func (r *Retries) Endures(failure *Error, now time.Time) bool {
	if r.outageBegan.IsZero() {
		r.outageBegan = now
	}
	return r.Lost(now) < r.Patience && !r.AsksTooMuch(failure, now)
}

// AsksTooMuch says that one wait is far longer than all the patience. The margin is for what a program adds at random.
func (r *Retries) AsksTooMuch(failure *Error, now time.Time) bool {
	return failure.Until.Sub(now) > r.Patience*3/2
}

// Recovered says that the model has shown a sign of life.
func (r *Retries) Recovered(now time.Time) {
	r.lost = r.Lost(now)
	r.outageBegan = time.Time{}
}

// Lost is the time that outages have taken so far.
func (r *Retries) Lost(now time.Time) time.Duration {
	if r.outageBegan.IsZero() {
		return r.lost
	}
	return r.lost + now.Sub(r.outageBegan)
}
