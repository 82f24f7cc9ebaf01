// Package issue describes what a review found and what became of it. It does no I/O.
package issue

import (
	"cmp"
	"fmt"
	"strings"

	"twofold/internal/protocol"
)

// Side is one of the two reviewer seats.
type Side string

// The first side is a team; the second is one reviewer.
const (
	First  Side = "first"
	Second Side = "second"
)

// Sides lists both, in the order of the reviewers setting.
var Sides = [2]Side{First, Second}

// Index is the side's place in Sides.
func (s Side) Index() int {
	if s == First {
		return 0
	}
	return 1
}

// Other is the opposite side.
func (s Side) Other() Side { return Sides[1-s.Index()] }

// State is where an issue stands.
type State string

// The states.
const (
	Fixed         State = "fixed"
	FixUnreviewed State = "fix-unreviewed"
	Open          State = "open"
	NeedsDecision State = "needs-decision"
	// Deferred is a question below ask_from: listed, and not waited for.
	Deferred      State = "deferred"
	Informational State = "informational"
	Withdrawn     State = "withdrawn"
	Dismissed     State = "dismissed"
)

// Unsettled says that the state keeps a run from ending clean.
func (s State) Unsettled() bool { return s == Open || s == NeedsDecision || s == FixUnreviewed }

// IsQuestion says that only a person can settle the issue, whether or not the run waits for that.
func (s State) IsQuestion() bool { return s == NeedsDecision || s == Deferred }

// Known says that the state is one of those above.
func (s State) Known() bool {
	return s.Unsettled() || s == Fixed || s == Deferred || s == Informational || s == Withdrawn || s == Dismissed
}

// Stances that a position can have beside those an agent answers with.
const (
	// Raise is the stance of a side whose finding needed no reply.
	Raise protocol.Stance = "raise"
	// Silent is the stance of a side that gave no usable verdict.
	Silent protocol.Stance = "silent"
)

// Finding is one reviewer's finding with everything that was said about it.
type Finding struct {
	ID    string         `json:"id"`
	Round int            `json:"round"`
	Side  Side           `json:"side"`
	Focus protocol.Focus `json:"focus"`
	protocol.Finding
	// CopyOf is the finding of the same side that was examined and answered in this one's place.
	CopyOf string `json:"copy_of,omitempty"`
	// Verdict is the other side's latest word; nil when it gave none, or several.
	Verdict *protocol.Verdict `json:"verdict,omitempty"`
	Reply   *protocol.Reply   `json:"reply,omitempty"`
	Proof   *Proof            `json:"proof,omitempty"`
}

// Position is one side's voice on an issue.
type Position struct {
	Side     Side              `json:"side"`
	Agent    string            `json:"agent"`
	Stance   protocol.Stance   `json:"stance"`
	Severity protocol.Severity `json:"severity"`
	Fix      string            `json:"fix"`
	Reason   string            `json:"reason"`
}

// Drops says that following this position means leaving the code as it is.
func (p Position) Drops() bool { return p.Stance == protocol.Refute || p.Stance == protocol.Withdraw }

// Undecided says that the position offers nothing to follow.
func (p Position) Undecided() bool {
	return p.Stance == Silent || p.Stance == protocol.Unsure && p.Fix == ""
}

// Proof is an attempt to settle a dispute with a test.
type Proof struct {
	// Valid says that only tests changed and that the checks went red twice.
	Valid bool `json:"valid"`
	// Untried says that no prover was called.
	Untried bool `json:"untried,omitempty"`
	// Summary says in one sentence what was tried and what came of it.
	Summary string `json:"summary"`
	protocol.Evidence
}

// Action is what a person can do with an open question.
type Action string

// The actions.
const (
	Take     Action = "take"
	Dismiss  Action = "dismiss"
	Instruct Action = "instruct"
	// Fix has the issue fixed as it is listed.
	Fix Action = "fix"
)

// Decision is a person's word on an issue.
type Decision struct {
	Action      Action `json:"action"`
	Side        Side   `json:"side,omitempty"`
	Instruction string `json:"instruction,omitempty"`
}

// Stage says which review of a run raised an issue.
type Stage string

// Every run reviews its change; a task run may review its plan first.
const (
	StagePlan   Stage = "plan"
	StageChange Stage = "change"
)

// Issue is a group of findings about one problem, under an id that lasts for the run.
type Issue struct {
	ID string `json:"id"`
	// Finding has the title and place of the most severe finding, and the fix that is to be made.
	protocol.Finding
	State State `json:"state"`
	// Note says why the issue is in its state, where the positions do not.
	Note      string     `json:"note,omitempty"`
	Stage     Stage      `json:"stage"`
	Round     int        `json:"round"`
	Positions []Position `json:"positions"`
	Proof     *Proof     `json:"proof,omitempty"`
	Decision  *Decision  `json:"decision,omitempty"`
	// Tries counts the fixes made since the issue was raised or last decided.
	Tries int `json:"tries,omitempty"`
	// Edited says that the change holds edits that were made for the issue, whether or not they fixed it.
	Edited bool `json:"edited,omitempty"`
	// Requested says that no reviewer raised it: it is a person's revision of a review.
	Requested bool      `json:"requested,omitempty"`
	Findings  []Finding `json:"findings"`
}

// Position is the given side's voice.
func (i Issue) Position(side Side) Position {
	for _, position := range i.Positions {
		if position.Side == side {
			return position
		}
	}
	return Position{Side: side, Stance: Silent}
}

// FixBy is the fix that following a position leads to.
func (i Issue) FixBy(p Position) string {
	if rejected := i.Position(p.Side.Other()).Fix; p.Fix == "" && p.Stance == protocol.Confirm && rejected != "" {
		return "Find another fix than this one, which was rejected: " + rejected
	}
	return cmp.Or(p.Fix, i.Fix)
}

// NeedsSkill says that the issue is too large to fix with no guidance.
func (i Issue) NeedsSkill() bool {
	return i.FixKind != protocol.Trivial && (i.Decision == nil || i.Decision.Action == Take)
}

// Ruling is the decision on the issue, as agents are told of it.
func (i Issue) Ruling() protocol.Decision {
	ruling := protocol.Decision{Issue: i.ID, Title: i.Title, Place: Place(i.Finding)}
	switch {
	case i.State == Dismissed:
		ruling.Dismissed = true
	case i.Decision.Action == Instruct:
		ruling.Instruction = i.Decision.Instruction
	default:
		ruling.Fix = i.Fix
	}
	return ruling
}

// Place gives "file:line", or the file alone for line 0.
func Place(f protocol.Finding) string {
	if f.Line > 0 && f.File != "" {
		return fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	return f.File
}

// Fingerprint identifies a finding across rounds and runs. It leaves out the line, which every edit moves.
func Fingerprint(f protocol.Finding) string {
	return f.File + "\x00" + strings.Join(strings.Fields(strings.ToLower(f.Title)), " ")
}
