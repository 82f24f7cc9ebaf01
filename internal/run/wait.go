package run

import (
	"twofold/internal/fault"
	"twofold/internal/result"
)

// Wait is what a run needs from a person before it can go on.
type Wait int

// What a run can wait for.
const (
	// ForNothing is a run that is going or is over.
	ForNothing Wait = iota
	ForDecisions
	ForApproval
	// ForAnswer is a coder's question. Whatever it needs may also be put in its worktree.
	ForAnswer
	// ForDiscard is a task that needs no doing.
	ForDiscard
	// ForGuidance is an issue that takes a skill or an instruction.
	ForGuidance
	// ForOwnReview is a change that reviewers cannot read.
	ForOwnReview
	ForBudget
	ForRedOK
	ForMerge
	ForResume
)

// Waits says what the run waits for.
func (r Run) Waits() Wait {
	s := r.s
	switch {
	case r.AwaitsForge():
		return ForNothing
	case r.AwaitsMerge(), s.Outcome == result.MergeConflict:
		return ForMerge
	case s.Outcome.Finished(), s.Outcome == result.Running:
		return ForNothing
	case s.Outcome == result.NeedsDecision && s.awaitsApproval():
		return ForApproval
	case s.Error != nil && s.Error.Kind == fault.NothingToDo:
		return ForDiscard
	case s.Error != nil && s.Error.Kind == fault.Blocked && len(s.codersQuestions()) > 0:
		return ForAnswer
	case s.Outcome == result.NeedsDecision && s.undecided() > 0:
		return ForDecisions
	case s.Outcome == result.NoSkill && len(r.Questions()) > 0:
		return ForGuidance
	case s.Outcome == result.Budget:
		return ForBudget
	case s.Error != nil && s.Error.Kind == fault.Unreviewable:
		return ForOwnReview
	case s.Error != nil && s.Error.Kind == fault.Checks:
		return ForRedOK
	}
	return ForResume
}

// AwaitsMerge says that the run passed, and waits on its branch or in a pull request.
func (r Run) AwaitsMerge() bool {
	return r.s.Outcome == result.Clean && r.Subject() == Task && !r.s.Delivery.Done
}

// NextCommand is what to type now, or empty.
func (r Run) NextCommand() string {
	switch id := r.s.ID; r.Waits() {
	case ForDecisions, ForGuidance:
		return "twofold decide " + id
	case ForApproval:
		return "twofold approve " + id
	case ForDiscard:
		return "twofold discard " + id
	case ForOwnReview:
		return "twofold merge " + id + " --force"
	case ForBudget:
		return "twofold resume " + id + r.higherLimits()
	case ForRedOK:
		return "twofold resume " + id + " --red-ok"
	case ForMerge:
		return "twofold merge " + id
	case ForResume, ForAnswer:
		return "twofold resume " + id
	default:
		return ""
	}
}
