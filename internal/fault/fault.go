// Package fault holds the one error type that reaches a person: what went wrong, and what to do about it.
package fault

import (
	"errors"
	"fmt"
	"syscall"
)

// Kind classifies a failure in the JSON result.
type Kind string

// The kinds that mean no work was started. They exit 2.
const (
	Usage       Kind = "usage"
	Config      Kind = "config"
	Environment Kind = "environment"
)

// The kinds that stop a run.
const (
	Agent     Kind = "agent"
	Answer    Kind = "answer"
	Login     Kind = "login"
	Billing   Kind = "billing"
	Model     Kind = "model"
	Sandbox   Kind = "sandbox"
	Transient Kind = "transient"
	Timeout   Kind = "timeout"
	TooLarge  Kind = "too-large"
	Blocked   Kind = "blocked"
	Plan      Kind = "plan"
	Setup     Kind = "setup"
	Checks    Kind = "checks"
	// Unreviewable is a change of which reviewers can be shown nothing.
	Unreviewable Kind = "unreviewable"
	// NothingToDo is a task that the planner finds done already.
	NothingToDo Kind = "nothing-to-do"
	Conflict    Kind = "conflict"
	Git         Kind = "git"
	Forge       Kind = "forge"
	State       Kind = "state"
	Disk        Kind = "disk"
	Internal    Kind = "internal"
	// Interrupted is a signal that came while no run was being driven.
	Interrupted Kind = "interrupted"
)

// Error names a cause and its cure.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	Cure    string `json:"cure"`
}

func (e *Error) Error() string { return e.Message }

// New makes an Error. Write the message and the cure in lower case, without a final stop.
func New(kind Kind, message, cure string) *Error {
	return &Error{Kind: kind, Message: message, Cure: cure}
}

// From finds the Error in err, keeping the context that wraps it, or makes one.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return New(known.Kind, err.Error(), known.Cure)
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		return New(Disk, fmt.Sprintf("the disk is full: %v", err), "free some space, then try again")
	}
	return New(Internal, err.Error(), "mend what the message names, then try again")
}
