package run

import "twofold/internal/result"

// QueueKey is empty for a run that no queue began.
func (r Run) QueueKey() string { return r.s.QueueKey }

// GoesOnUnasked says that the same queue again is to take the run up. It does not grant more rounds or tries, or answer for a person.
func (r Run) GoesOnUnasked() bool {
	wasAsked := r.s.Outcome == result.NeedsDecision || r.s.Outcome == result.NoSkill
	return r.WasCutOff() || r.s.Outcome == result.MergeConflict || wasAsked && r.Waits() == ForResume
}
