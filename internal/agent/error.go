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
	// Transient may succeed after a short pause.
	Transient
	// Limited may succeed from Error.Until on.
	Limited
)

// Error is a failed call, classed from the program's error events and exit status, never from the model's words.
type Error struct {
	Class Class
	Fault *fault.Error
	Until time.Time
	// Retries counts the tries that the program itself had already repeated.
	Retries int
}

func (e *Error) Error() string { return e.Fault.Message }
func (e *Error) Unwrap() error { return e.Fault }
