package stream

import (
	"fmt"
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

// Failures words a CLI's failures, so that both adapters name the same cures.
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

// Transient is trouble with the network or the service.
func (f Failures) Transient(said string) *agent.Error {
	failure := f.Fatal(fault.Transient, "got no answer from its service", said, "check the network and the provider's status, then `twofold resume`")
	failure.Class = agent.Transient
	return failure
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

// Unfinished is a process that ended without the event that closes a call.
func (f Failures) Unfinished(ending Ending) *agent.Error {
	const signalled = 128
	said := LastWords(ending.Code, ending.Stderr)
	if strings.Contains(ending.Stderr, "unknown option") || strings.Contains(ending.Stderr, "unexpected argument") {
		return f.Fatal(fault.Agent, "does not know a flag", said,
			fmt.Sprintf("%s (%s is known to work), or correct `args` under [agents.%s]; then `twofold resume --reconfigure`", f.reinstall(), f.Tested, f.Name))
	}
	failure := f.Fatal(fault.Agent, "ended without finishing", said, readTheLogs)
	if ending.Code > signalled {
		// A crash, or a machine short of memory.
		failure.Class = agent.Transient
	}
	return failure
}
