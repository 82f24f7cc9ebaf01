package store

import (
	"twofold/internal/git"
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
	// Document is the plan in prose, as given or as its review left it.
	Document string `json:"document,omitempty"`
	// PlanAttempt counts the plans that were asked for and are not the one to use.
	PlanAttempt int        `json:"plan_attempt,omitempty"`
	PlanLoop    *Loop      `json:"plan_loop,omitempty"`
	Subtasks    []*Subtask `json:"subtasks,omitempty"`
}

// Subtask is one coder's progress.
type Subtask struct {
	protocol.Subtask
	// Worktree names the one that holds its edits, until they are on the branch.
	Worktree string `json:"worktree,omitempty"`
	// Losses is that worktree's count when the subtask last found it whole.
	Losses int `json:"losses,omitempty"`
	// Attempt counts the answers that did not finish it.
	Attempt int `json:"attempt,omitempty"`
	// Idle says that a coder once called it done without changing anything.
	Idle    bool   `json:"idle,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Work is a private commit of the coder's edits. Once it is set the coder is not needed again.
	Work git.ID `json:"work,omitempty"`
	// Replay says that the worktree does not hold Work's edits, which are to be applied again.
	Replay    bool      `json:"replay,omitempty"`
	Conflict  *Conflict `json:"conflict,omitempty"`
	Commit    git.ID    `json:"commit,omitempty"`
	Unplanned []string  `json:"unplanned,omitempty"`
}
