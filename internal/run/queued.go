package run

import (
	"twofold/internal/fault"
	"twofold/internal/result"
)

// QueueKey is empty for a run that no queue began.
func (r Run) QueueKey() string { return r.s.QueueKey }

// GoesOnUnasked says that the same queue again is to take the run up. It does not grant more rounds or tries, or answer for a person.
func (r Run) GoesOnUnasked() bool {
	wasAsked := r.s.Outcome == result.NeedsDecision || r.s.Outcome == result.NoSkill
	wasKeptFromMerging := r.s.Outcome == result.MergeConflict && r.s.Delivery.Conflict == nil
	return r.WasCutOff() || wasKeptFromMerging || wasAsked && r.Waits() == ForResume
}

// FailedOnItsBase says that setup or the checks fail without any change, as they would for every task from that base.
// Among several projects, another task may touch only sound ones.
func (r Run) FailedOnItsBase() bool {
	if r.s.Error == nil || r.Build().BaseSettled || r.Detection().IsNested {
		return false
	}
	return r.s.Error.Kind == fault.Checks || r.s.Error.Kind == fault.Setup && r.Head() == r.Base()
}
