package agent

import (
	"errors"
	"math/rand/v2"
	"time"
)

// MaxTries bounds the tries of one call after transient failures, the program's own included.
const MaxTries = 5

// Retries decides, failure by failure, whether and when one call is tried again.
type Retries struct {
	launches, tries int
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
	if !typed || failure.Class == Fatal {
		return Pause{}, false
	}
	if failure.Class == Limited && failure.Until.After(now) {
		*r = Retries{}
		return Pause{Until: failure.Until, Limited: true}, true
	}
	r.launches++
	r.tries += 1 + failure.Retries
	// A program that used up all the tries by itself still gets one fresh start.
	if r.tries >= MaxTries && r.launches > 1 {
		return Pause{}, false
	}
	longest := time.Second << (r.launches - 1)
	if failure.Class == Limited {
		// The limit should have ended by now; clocks differ, and reset times are rounded.
		longest *= 15
	}
	return Pause{Until: now.Add(longest/2 + rand.N(longest/2))}, true
}
