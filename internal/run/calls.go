package run

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"twofold/internal/config"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/text"
)

// Call is the record of one agent call.
type Call struct {
	result.Call
	// Answered says that the answer is on disk and its usage is counted.
	Answered bool `json:"answered,omitempty"`
}

// Calls lists the calls in the order in which they first began.
func (r Run) Calls() []Call { return slices.Clone(r.s.Calls) }

// Call finds the record with this key.
func (r Run) Call(key string) (call Call, found bool) {
	if at := r.s.callAt(key); at >= 0 {
		return r.s.Calls[at], true
	}
	return call, false
}

func (s *state) callAt(key string) int {
	return slices.IndexFunc(s.Calls, func(c Call) bool { return c.Key == key })
}

// everAsked says whether an agent was started on the call with this key, or on a later form of it.
func (s *state) everAsked(key string) bool {
	return slices.ContainsFunc(s.Calls, func(c Call) bool { return c.Key == key || strings.HasPrefix(c.Key, key+"-") })
}

// Spent is the usage of all calls so far.
func (r Run) Spent() (total protocol.Usage) {
	for _, call := range r.s.Calls {
		total = total.Plus(call.Usage)
	}
	return total
}

// WithinBudget returns a *Stop once the budget is spent.
func (r Run) WithinBudget() error {
	spent := r.Spent().USD
	if budget := r.s.Config.Budget; budget > 0 && spent >= budget {
		return &Stop{Outcome: result.Budget, Reason: fmt.Sprintf("The run has spent $%.2f, and its budget is $%.2f.", spent, budget)}
	}
	return nil
}

// Allows returns a *Stop unless the call with this key may be made. One that was begun before is counted already.
func (r Run) Allows(key string) error {
	if _, counted := r.Call(key); !counted && r.s.isOutOfCalls() {
		return &Stop{Outcome: result.Budget, Reason: fmt.Sprintf("The run has made %s, and --max-calls is %d.", text.Count(len(r.s.Calls), "call"), r.s.Flags.MaxCalls)}
	}
	return r.WithinBudget()
}

func (s *state) isOutOfCalls() bool { return s.Flags.MaxCalls > 0 && len(s.Calls) >= s.Flags.MaxCalls }

// higherLimits has the flags that would let a run go on which has stopped at its limits.
func (r Run) higherLimits() (flags string) {
	if r.s.isOutOfCalls() {
		const oneMoreRound = 10
		flags = fmt.Sprintf(" --max-calls %d", max(2*len(r.s.Calls), len(r.s.Calls)+oneMoreRound))
	}
	if r.WithinBudget() != nil {
		flags += fmt.Sprintf(" --budget %.0f", math.Ceil(2*r.Spent().USD))
	}
	return flags
}

// LimitedUntil is when an agent's usage limit ends.
func (r Run) LimitedUntil(agent string) time.Time { return r.s.Limits[agent] }

// CallBegan opens a call's record, or opens it again. What earlier tries cost stays counted.
type CallBegan struct {
	Key, Label string
	Role       protocol.Role
	Seat       config.Seat
	At         time.Time
}

func (c CallBegan) applyTo(s *state) error {
	begun := Call{Call: result.Call{Key: c.Key, Role: c.Role, Label: c.Label, Agent: string(c.Seat), Started: c.At}}
	at := s.callAt(c.Key)
	if at < 0 {
		s.Calls = append(s.Calls, begun)
		return nil
	}
	begun.Usage = s.Calls[at].Usage
	s.Calls[at] = begun
	return nil
}

// CallCharged counts a try that gave no usable answer.
type CallCharged struct {
	Key   string
	Usage protocol.Usage
}

func (c CallCharged) applyTo(s *state) error {
	return s.editCall(c.Key, func(call *Call) { call.Usage = call.Usage.Plus(c.Usage) })
}

// CallEnded closes a call's record. Usage is what is not yet counted, and Failure is empty for an answer.
type CallEnded struct {
	Key     string
	Usage   protocol.Usage
	Failure string
	At      time.Time
}

func (c CallEnded) applyTo(s *state) error {
	return s.editCall(c.Key, func(call *Call) {
		call.Usage = call.Usage.Plus(c.Usage)
		call.Ended = c.At
		call.Failure = c.Failure
		call.Answered = c.Failure == ""
	})
}

func (s *state) editCall(key string, edit func(*Call)) error {
	at := s.callAt(key)
	if at < 0 {
		return impossible("count the call " + key + ", which never began")
	}
	edit(&s.Calls[at])
	return nil
}

// LimitHit says that an agent can take no call until a time.
type LimitHit struct {
	Agent string
	Until time.Time
}

func (c LimitHit) applyTo(s *state) error {
	if s.Limits == nil {
		s.Limits = map[string]time.Time{}
	}
	s.Limits[c.Agent] = c.Until
	return nil
}
