// Package event carries what a run is doing to whatever shows it. All text in events is untrusted.
package event

import (
	"cmp"
	"time"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

// Event is one of the types below.
type Event interface{ isEvent() }

// Sink receives events. It is safe for concurrent use.
type Sink func(Event)

// Phase is a part of a run as a person sees it.
type Phase string

// The phases. Those from checks to fix repeat with each round.
const (
	PhasePrepare  Phase = "prepare"
	PhasePlan     Phase = "plan"
	PhaseCode     Phase = "code"
	PhaseChecks   Phase = "checks"
	PhaseReview   Phase = "review"
	PhaseExamine  Phase = "examine"
	PhaseProve    Phase = "prove"
	PhaseFix      Phase = "fix"
	PhaseMerge    Phase = "merge"
	PhaseHandBack Phase = "hand back"
	PhasePush     Phase = "push"
	PhasePost     Phase = "post"
)

// Started is always the first event.
type Started struct {
	Run     string `json:"run,omitzero"`
	Title   string `json:"title,omitzero"`
	Resumed bool   `json:"resumed,omitzero"`
	// Phases are the ones that this run can pass through, in order.
	Phases []Phase `json:"phases,omitzero"`
	// Spent is the usage of the run before this process took it.
	Spent protocol.Usage `json:"spent,omitzero"`
}

// Entered says that a phase has begun. Round is 0 outside the review loop.
type Entered struct {
	Phase Phase `json:"phase,omitzero"`
	Round int   `json:"round,omitzero"`
}

// Noted is a line worth keeping in the scrollback.
type Noted struct {
	Text    string `json:"text,omitzero"`
	Warning bool   `json:"warning,omitzero"`
}

// Began opens a job: an agent call, or one of the project's commands (no Agent).
type Began struct {
	Job   string `json:"job,omitzero"`   // unique among running jobs
	Label string `json:"label,omitzero"` // "review security", "code api", "check: go test ./..."
	Agent string `json:"agent,omitzero"` // "claude:opus"
}

// Progressed is a sign of life from a job, and ends any wait. Empty fields leave the last value standing.
type Progressed struct {
	Job      string `json:"job,omitzero"`
	Activity string `json:"activity,omitzero"`
	Tokens   int    `json:"tokens,omitzero"`
}

// Then gives what is known of the job once a later sign of life has come.
func (p Progressed) Then(later Progressed) Progressed {
	return Progressed{Job: later.Job, Activity: cmp.Or(later.Activity, p.Activity), Tokens: cmp.Or(later.Tokens, p.Tokens)}
}

// Waiting says that a job does nothing until a time, because of a backoff or a usage limit.
type Waiting struct {
	Job    string    `json:"job,omitzero"`
	Until  time.Time `json:"until,omitzero"`
	Reason string    `json:"reason,omitzero"`
}

// Stopped is the Failure of a job that Twofold ended itself, having no more use for it or being interrupted.
const Stopped = "stopped"

// Ended closes a job. Failure is empty on success.
type Ended struct {
	Job     string         `json:"job,omitzero"`
	Usage   protocol.Usage `json:"usage,omitzero"`
	Failure string         `json:"failure,omitzero"`
	// Excuse is set for a red check that is no error, and says why: "as a proof should be".
	Excuse string `json:"excuse,omitzero"`
}

// Settled says that an issue was raised or changed state.
type Settled struct {
	Issue issue.Issue `json:"issue,omitzero"`
}

// Finished is always the last event of a process that was not killed.
type Finished struct {
	Outcome result.Outcome `json:"outcome,omitzero"`
	Reason  string         `json:"reason,omitzero"`
}

// Replayed is an event that was read from a run's log, with the time at which it happened.
type Replayed struct {
	At    time.Time
	Event Event
}

func (Replayed) isEvent()   {}
func (Finished) isEvent()   {}
func (Started) isEvent()    {}
func (Entered) isEvent()    {}
func (Noted) isEvent()      {}
func (Began) isEvent()      {}
func (Progressed) isEvent() {}
func (Waiting) isEvent()    {}
func (Ended) isEvent()      {}
func (Settled) isEvent()    {}
