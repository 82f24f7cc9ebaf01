package result

import "twofold/internal/fault"

// AwaitsApproval says that the run has stopped to have its plan approved.
func (r Result) AwaitsApproval() bool { return r.Outcome == NeedsDecision && r.PlanFile != "" }

// AwaitsAnswer says that the run has stopped on a coder's question, and not on a failure.
func (r Result) AwaitsAnswer() bool {
	return r.Error != nil && r.Error.Kind == fault.Blocked && len(r.Blocked()) > 0
}

// Blocked lists the subtasks whose coders have a question.
func (r Result) Blocked() (blocked []Subtask) {
	for _, subtask := range r.Subtasks {
		if subtask.Question != "" {
			blocked = append(blocked, subtask)
		}
	}
	return blocked
}
