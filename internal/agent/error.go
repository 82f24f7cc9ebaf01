package agent

import (
	"time"

	"twofold/internal/fault"
)

// NestedVariable is set for every agent, so that a Twofold that it starts can refuse.
const NestedVariable = "TWOFOLD_AGENT"

// Class says what to do about a failed call.
type Class int

// The classes.
const (
	// Fatal cannot succeed until a person applies the cure.
	Fatal Class = iota
	// Transient is the program's own trouble, which gets a few more tries.
	Transient
	// Unavailable is the provider's or the network's, which is waited out for as long as the user allows.
	Unavailable
	// Limited may succeed from Error.Until on.
	Limited
)

// Error is a failed call, classed from the program's error events and exit status, never from the model's words.
type Error struct {
	Class Class
	Fault *fault.Error
	// Until is the earliest time for another try, where the provider has named one.
	Until time.Time
	// Likely is a guess at the pause that the provider has asked for, where the program does not pass it on.
	Likely time.Duration
}

func (e *Error) Error() string { return e.Fault.Message }
func (e *Error) Unwrap() error { return e.Fault }
