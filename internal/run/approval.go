package run

import (
	"fmt"
	"slices"

	"twofold/internal/fault"
	"twofold/internal/plan"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/text"
)

// Approval is how far a plan that needs a person's approval has come. The zero value needs none.
type Approval string

// The stages of an approval.
const (
	ApprovalWanted  Approval = "wanted"
	ApprovalWaiting Approval = "waiting"
	ApprovalGiven   Approval = "given"
)

// Proposal is the plan as it is put to a person.
func (r Run) Proposal() plan.Plan {
	build := r.Build()
	return plan.Plan{Subtasks: build.Plan(), Assumptions: r.AssumedBy(Planner), Questions: build.Questions}
}

func (s *state) setPlan(given plan.Plan) error {
	s.Assumptions = slices.DeleteFunc(slices.Clone(s.Assumptions), func(one protocol.Assumption) bool { return one.By == Planner })
	if err := (Assumed{By: Planner, Lines: given.Assumptions}).applyTo(s); err != nil {
		return err
	}
	return s.editPlan(func(b *Build) {
		b.Subtasks = notBegun(given.Subtasks)
		b.Questions = given.Questions
	})
}

func (s *state) awaitsApproval() bool {
	return s.Step == StepPlan && s.Build.Approval == ApprovalWaiting
}

// PlanProposed says that the plan is in a file, for a person to approve.
type PlanProposed struct{ File string }

func (c PlanProposed) applyTo(s *state) error {
	if s.Step != StepPlan || s.Build.ReviewPlan || len(s.Build.Subtasks) == 0 {
		return impossible("propose a plan that is not ready")
	}
	s.Build.Approval = ApprovalWaiting
	s.Build.PlanFile = c.File
	return nil
}

// WaitForApproval stops the run, and says what approving would cost.
func (r Run) WaitForApproval(callsAhead int) *Stop {
	subtasks := text.Count(len(r.s.Build.Subtasks), "subtask")
	return &Stop{Outcome: result.NeedsDecision, Reason: fmt.Sprintf("The plan waits for your approval: %s, and at least %d more agent calls.", subtasks, callsAhead)}
}

// PlanApproved is a person's word, on the plan as it stands in its file.
type PlanApproved struct{ Plan plan.Plan }

func (c PlanApproved) applyTo(s *state) error {
	if !s.awaitsApproval() {
		return impossible("approve a plan that does not wait")
	}
	// QA and the reviewers judge against the task, so they must hear of what a person has changed.
	if written := c.Plan.Body(); written != (Run{s}).Proposal().Body() {
		s.addRevision(protocol.Revision{Text: written, IsPlan: true})
	}
	s.Build.Approval = ApprovalGiven
	return s.setPlan(c.Plan)
}

// NothingToDo stops a task that the planner finds done already.
func (r Run) NothingToDo(why string) *Stop {
	cure := fmt.Sprintf("if you agree, `twofold discard %[1]s`; if not, say what is missing with `twofold revise %[1]s TEXT`", r.s.ID)
	return &Stop{
		Outcome: result.NeedsDecision, Reason: "The planner finds that nothing needs doing.",
		Problem: fault.New(fault.NothingToDo, text.Line(why, 2000), cure),
	}
}
