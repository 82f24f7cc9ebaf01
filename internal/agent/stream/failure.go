package stream

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/fault"
	"twofold/internal/protocol"
	"twofold/internal/text"
)

const (
	messageBytes = 500
	readTheLogs  = "mend what it reports, then `twofold resume`; `twofold logs` has its output"
)

// Failures words a CLI's failures, so that all adapters name the same cures.
type Failures struct {
	CLI
	Secrets *redact.Redactor
}

// Fatal is a failure that no retry can mend. said is the CLI's own account.
func (f Failures) Fatal(kind fault.Kind, what, said, cure string) *agent.Error {
	message := f.Name + " " + what
	said = text.Line(f.Secrets.String(said), messageBytes)
	if said != "" {
		message += ": " + said
	}
	return &agent.Error{Class: agent.Fatal, Fault: fault.New(kind, message, cure)}
}

// Unavailable is trouble with the network or the service. until is zero unless the provider has named a time.
func (f Failures) Unavailable(said string, until time.Time) *agent.Error {
	failure := f.Fatal(fault.Transient, "got no answer from its service", said,
		"check the network and the provider's status, then `twofold resume`; `retry_for` in your own config file says how long to keep trying")
	failure.Class = agent.Unavailable
	failure.Until = until
	return failure
}

// RateLimited is Unavailable for a refusal whose words may name a pause. Without one, the limit is taken to be for a minute.
func (f Failures) RateLimited(said string, until, now time.Time) *agent.Error {
	failure := f.Unavailable(said, cmp.Or(until, AskedUntil(said, now)))
	if failure.Until.IsZero() {
		failure.Likely = time.Minute
	}
	return failure
}

var askedPause = regexp.MustCompile(`(?i)(?:try again in|retry in|retry after|reset after) ((?:[\d.]+ ?(?:ms|h|m|s))+)`)

// AskedUntil reads a pause such as "try again in 1m30s" from a provider's error. It is zero if there is none.
func AskedUntil(said string, now time.Time) time.Time {
	match := askedPause.FindStringSubmatch(said)
	if match == nil {
		return time.Time{}
	}
	pause, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(match[1], " ", "")))
	if err != nil {
		return time.Time{}
	}
	return now.Add(pause)
}

// Unreadable is a file of the program's settings. Going on without it could loosen a restriction, or change the provider.
func (c CLI) Unreadable(name string, err error) *fault.Error {
	return fault.New(fault.Environment, text.Line(fmt.Sprintf("%s's settings in %s cannot be read: %v", c.Name, name, err), messageBytes), "correct that file")
}

// Rerouted is a file that others can write, and that would have the user's own CLI call another provider.
func (c CLI) Rerouted(name, setting, cure string) *fault.Error {
	return fault.New(fault.Config,
		text.Line(fmt.Sprintf("%s sets %s, so your own %s would call another provider than Twofold, which takes no settings from a file that a branch can write",
			name, setting, c.Name), messageBytes),
		cure)
}

// Limited is a usage limit that ends at until.
func (f Failures) Limited(said string, until time.Time) *agent.Error {
	failure := f.Fatal(fault.Transient, "has reached its usage limit", said, "`twofold resume` once the limit has been reset")
	failure.Class = agent.Limited
	failure.Until = until
	return failure
}

// Login is a missing or refused credential. how says how to log in.
func (f Failures) Login(said, how string) *agent.Error {
	return f.Fatal(fault.Login, "is not logged in, or its key was refused", said, f.OrReseat(how))
}

// Billing is an account that cannot pay.
func (f Failures) Billing(said string) *agent.Error {
	return f.Fatal(fault.Billing, "has no credit left", said,
		"add credit to the account, then `twofold resume`; or seat another agent under [roles], then `twofold resume --reconfigure`")
}

// Model is a model that the account cannot use.
func (f Failures) Model(said string) *agent.Error {
	return f.Fatal(fault.Model, "cannot use the model", said,
		fmt.Sprintf("name another under [roles], as \"%s:MODEL\", then `twofold resume --reconfigure`", f.Name))
}

// TooLarge is a call that does not fit the model.
func (f Failures) TooLarge(said string) *agent.Error {
	return f.Fatal(fault.TooLarge, "ran out of room", said,
		"split the work, or name a larger model under [roles], then `twofold resume --reconfigure`")
}

// Sandbox is a sandbox that cannot start. how says what it needs.
func (f Failures) Sandbox(said, how string) *agent.Error {
	return f.Fatal(fault.Sandbox, "cannot start its sandbox", said,
		how+"; or, to run its commands unconfined, set `sandbox = false` in your own config file (a stopped run then needs `twofold resume --reconfigure`)")
}

// Other is a failure of no known class.
func (f Failures) Other(said string) *agent.Error {
	return f.Fatal(fault.Agent, "failed", said, readTheLogs)
}

// AnswerTooLarge is an answer that was not read.
func (f Failures) AnswerTooLarge() *agent.Error {
	return f.Fatal(fault.TooLarge, "gave an answer larger than the limit of "+text.Size(protocol.MaxAnswerBytes), "", "`twofold resume` asks again")
}

// Conclude gives a call's error, from what its events say and what Run returned.
// An answer that follows a signal counts for nothing: the signal also ended the commands that it rests on.
func (f Failures) Conclude(ctx context.Context, told *agent.Error, runErr error) error {
	switch {
	case ctx.Err() != nil && (told != nil || runErr != nil):
		return ctx.Err()
	case told == nil:
		return nil
	case runErr != nil:
		return f.Other(runErr.Error())
	}
	return told
}

// Unfinished is a process that ended without the event that closes a call.
func (f Failures) Unfinished(ending Ending) *agent.Error {
	const signalled = 128
	if ending.RefusedFlag != "" {
		return f.Fatal(fault.Agent, "does not know a flag", ending.RefusedFlag,
			fmt.Sprintf("%s, or correct `args` under [agents.%s]; then `twofold resume --reconfigure`", f.InstallTested(), f.Name))
	}
	failure := f.Fatal(fault.Agent, "ended without finishing", LastWords(ending.Code, ending.Stderr), readTheLogs)
	if ending.Code > signalled {
		// A crash, or a machine short of memory.
		failure.Class = agent.Transient
	}
	return failure
}
