package run

import (
	"slices"

	"twofold/internal/git"
	"twofold/internal/memory"
	"twofold/internal/plan"
	"twofold/internal/protocol"
)

// PlannerMode says when the planner is called.
type PlannerMode string

// The modes.
const (
	PlannerAuto   PlannerMode = "auto"
	PlannerAlways PlannerMode = "always"
	PlannerNever  PlannerMode = "never"
)

// Build is the progress of a task's plan and coders.
type Build struct {
	Planner    PlannerMode `json:"planner"`
	ReviewPlan bool        `json:"review_plan,omitempty"`
	// BaseSettled says that the checks passed on the base, or that --red-ok excused them.
	BaseSettled bool `json:"base_settled,omitempty"`
	// RedOK says that the task is to mend the checks.
	RedOK bool `json:"red_ok,omitempty"`
	// BranchName is what the user has called the run's branch, if they have.
	BranchName git.Branch `json:"branch_name,omitempty"`
	// Issue is the number of the forge's issue that the task came from.
	Issue int `json:"issue,omitempty"`
	// NoMerge is the flag as it was given. A follow-up has it too, though `twofold merge` has since overridden it.
	NoMerge bool `json:"no_merge,omitempty"`
	// Document is the plan in prose, as given or as its review left it.
	Document string `json:"document,omitempty"`
	// IsDocumentGiven says that it is the user's. It becomes the Background once a revision has the plan reviewed anew.
	IsDocumentGiven bool   `json:"document_given,omitempty"`
	Background      string `json:"background,omitempty"`
	// PlanAttempt counts the plans that were asked for and are not the one to use.
	PlanAttempt int `json:"plan_attempt,omitempty"`
	// Earlier is the plan that a revision has replaced.
	Earlier   string    `json:"earlier,omitempty"`
	Questions []string  `json:"questions,omitempty"`
	Approval  Approval  `json:"approval,omitempty"`
	PlanFile  string    `json:"plan_file,omitempty"`
	PlanLoop  *Loop     `json:"plan_loop,omitempty"`
	Subtasks  []Subtask `json:"subtasks,omitempty"`
	// Lessons is what earlier runs taught about the final plan's files.
	Lessons []memory.Entry `json:"lessons,omitempty"`
}

// Build is empty for a review.
func (r Run) Build() Build {
	if r.s.Build == nil {
		return Build{}
	}
	return *r.s.Build.clone()
}

func (b *Build) clone() *Build {
	if b == nil {
		return nil
	}
	next := *b
	if b.PlanLoop != nil {
		next.PlanLoop = new(b.PlanLoop.clone())
	}
	next.Lessons = slices.Clone(b.Lessons)
	next.Subtasks = slices.Clone(b.Subtasks)
	for i, subtask := range next.Subtasks {
		next.Subtasks[i].Conflict = copyOf(subtask.Conflict)
	}
	return &next
}

// Plan is the subtasks as the planner gave them.
func (b Build) Plan() (planned []protocol.Subtask) {
	for _, subtask := range b.Subtasks {
		planned = append(planned, subtask.Subtask)
	}
	return planned
}

// Prose is all that the planner and the coders are given of the plan, beside its subtasks.
func (b Build) Prose() string {
	if b.Background == "" {
		return b.Document
	}
	return b.Background + "\n" + b.Document
}

// NeedsApproval says that no coder may start until a person has approved the plan.
func (b Build) NeedsApproval() bool {
	return b.Approval == ApprovalWanted || b.Approval == ApprovalWaiting
}

func notBegun(planned []protocol.Subtask) (subtasks []Subtask) {
	for _, subtask := range planned {
		subtasks = append(subtasks, Subtask{Subtask: subtask})
	}
	return subtasks
}

func (s *state) editPlan(edit func(*Build)) error {
	if s.Step != StepPlan {
		return impossible("change its plan now")
	}
	edit(s.Build)
	return nil
}

// PlanRefused says that the planner's plans were invalid, and that a new one is to be asked for.
type PlanRefused struct{}

func (PlanRefused) applyTo(s *state) error {
	return s.editPlan(func(b *Build) { b.PlanAttempt++ })
}

// Planned gives the run its plan.
type Planned plan.Plan

func (c Planned) applyTo(s *state) error { return s.setPlan(plan.Plan(c)) }

// PlanCommitted opens the review of the plan, whose Document is in this commit of its worktree.
type PlanCommitted struct {
	Document string
	Commit   git.ID
}

func (c PlanCommitted) applyTo(s *state) error {
	scope := Scope{Type: protocol.TypePlan, TypeGiven: true, From: s.Base, Whole: true}
	if err := s.setHead(s.planWorktree(), c.Commit); err != nil {
		return err
	}
	return s.editPlan(func(b *Build) {
		b.Document = c.Document
		if b.PlanLoop == nil {
			b.PlanLoop = &Loop{Scope: scope}
		}
		b.PlanLoop.grant(s.Config.Rounds)
	})
}

// PlanPassed ends the plan's review. A Document that it changed is cut into subtasks again.
type PlanPassed struct{ Document string }

func (c PlanPassed) applyTo(s *state) error {
	if s.Step != StepPlan || s.Build.PlanLoop == nil || s.nextInLoop(true).Due != DuePass {
		return impossible("pass a plan that the reviewers have not")
	}
	build := s.Build
	build.ReviewPlan = false
	if c.Document == build.Document {
		return nil
	}
	build.Document = c.Document
	build.Subtasks = nil
	build.PlanAttempt++
	if build.Planner == PlannerAuto {
		build.Planner = PlannerAlways
	}
	return nil
}

// CodingBegan says that the plan is final. Its Lessons are for the coders, and take the place of those that the planner had.
type CodingBegan struct{ Lessons []memory.Entry }

func (c CodingBegan) applyTo(s *state) error {
	if s.Step != StepPlan || s.Build.ReviewPlan || len(s.Build.Subtasks) == 0 || s.Build.NeedsApproval() {
		return impossible("code without a final plan")
	}
	s.Build.Lessons = c.Lessons
	s.Memory = c.Lessons
	return s.moveTo(StepCode)
}

// Coded says that every subtask is on the branch.
type Coded struct{}

func (Coded) applyTo(s *state) error {
	if s.Step != StepCode || s.hasUncoded() {
		return impossible("be judged before every subtask is done")
	}
	return s.moveTo(StepJudge)
}

func (s *state) hasUncoded() bool {
	return s.Build != nil && slices.ContainsFunc(s.Build.Subtasks, func(subtask Subtask) bool { return subtask.Commit == "" })
}
