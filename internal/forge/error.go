package forge

import (
	"errors"
	"slices"

	"twofold/internal/fault"
)

// Cause says why a forge did not do what was asked.
type Cause int

// The causes.
const (
	// Unavailable is a forge that cannot be reached, or that has failed. It may have done what was asked all the same.
	Unavailable Cause = iota
	// NoLogin includes a client that is not installed.
	NoLogin
	Forbidden
	NotFound
	// Rejected is a request that breaks one of the forge's rules, such as a second pull request from one branch.
	Rejected
	// Limited is a rate limit that lasts longer than a client waits.
	Limited
	Unsupported
)

// Error is a forge's failure, with its cure.
type Error struct {
	Cause   Cause
	Problem *fault.Error
}

// Fail makes an Error. Neither text may hold a token.
func Fail(cause Cause, message, cure string) *Error {
	return &Error{Cause: cause, Problem: fault.New(fault.Forge, message, cure)}
}

func (e *Error) Error() string { return e.Problem.Message }

func (e *Error) Unwrap() error { return e.Problem }

// Is says whether err is a forge's failure of one of these causes.
func Is(err error, causes ...Cause) bool {
	failure, isForge := errors.AsType[*Error](err)
	return isForge && slices.Contains(causes, failure.Cause)
}
