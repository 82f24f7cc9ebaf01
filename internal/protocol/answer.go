// Package protocol defines what agents are asked and what they answer. All of it is public contract.
package protocol

import "slices"

// Version is the version of the request that a command agent reads.
const Version = 1

// Role is the job of one agent call.
type Role string

// The roles.
const (
	RolePlan    Role = "plan"
	RoleCode    Role = "code"
	RoleFix     Role = "fix"
	RoleProve   Role = "prove"
	RoleQA      Role = "qa"
	RoleReview  Role = "review"
	RoleExamine Role = "examine"
	RoleReply   Role = "reply"
)

// Severity is a step of the one rubric that all reviewers use.
type Severity string

// The severities.
const (
	Minor    Severity = "minor"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
)

// Severities lists the rubric from least to most severe.
var Severities = []Severity{Minor, Medium, High, Critical}

// Rank orders severities from 1 (minor) to 4 (critical). Anything else is 0.
func (s Severity) Rank() int { return slices.Index(Severities, s) + 1 }

// Max is the more severe of the two.
func (s Severity) Max(other Severity) Severity {
	if other.Rank() > s.Rank() {
		return other
	}
	return s
}

// FixKind says how much a fix takes.
type FixKind string

// The kinds of fix.
const (
	Trivial     FixKind = "trivial"
	Substantial FixKind = "substantial"
	Tradeoff    FixKind = "tradeoff"
)

// Stance is what a side says of a finding.
type Stance string

// An examiner confirms, refutes or is unsure; the side that raised the finding then withdraws, accepts or maintains.
const (
	Confirm  Stance = "confirm"
	Refute   Stance = "refute"
	Unsure   Stance = "unsure"
	Withdraw Stance = "withdraw"
	Accept   Stance = "accept"
	Maintain Stance = "maintain"
)

// Status is how a working or judging agent says that its call ended.
type Status string

// Coders, fixers and provers are done or blocked; QA passes or fails.
const (
	Done    Status = "done"
	Blocked Status = "blocked"
	Pass    Status = "PASS"
	Fail    Status = "FAIL"
)

// Subtask is one coder's share of a plan.
type Subtask struct {
	ID            string   `json:"id"`
	Description   string   `json:"description"`
	FilesToCreate []string `json:"files_to_create"`
	FilesToModify []string `json:"files_to_modify"`
	DependsOn     []string `json:"depends_on"`
}

// Files lists every file that the subtask means to touch.
func (s Subtask) Files() []string { return slices.Concat(s.FilesToCreate, s.FilesToModify) }

// Finding is one problem as one reviewer saw it. Line 0 is the whole file.
type Finding struct {
	Title    string   `json:"title"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Detail   string   `json:"detail"`
	Fix      string   `json:"fix"`
	FixKind  FixKind  `json:"fix_kind"`
	// Outside is what the finding rests on that the repository does not show.
	Outside string `json:"outside,omitempty"`
}

// FixCheck is a reviewer's word on an earlier fix.
type FixCheck struct {
	ID    string `json:"id"`
	Holds bool   `json:"holds"`
}

// Verdict is one side's word on a finding of the other.
type Verdict struct {
	ID        string   `json:"id"`
	Stance    Stance   `json:"stance"`
	Severity  Severity `json:"severity"`
	FixAgreed bool     `json:"fix_agreed"`
	Fix       string   `json:"fix"`
	SameAs    string   `json:"same_as"`
	Reason    string   `json:"reason"`
}

// Reply is the last word of the side that raised a contested finding.
type Reply struct {
	ID     string `json:"id"`
	Stance Stance `json:"stance"`
	Reason string `json:"reason"`
}

// PlanAnswer answers RolePlan.
type PlanAnswer struct {
	Subtasks []Subtask `json:"subtasks"`
	// Assumptions are what the planner took for granted, and Questions what it would have asked.
	Assumptions []string `json:"assumptions,omitempty"`
	Questions   []string `json:"questions,omitempty"`
	// NothingToDo says why there are no subtasks.
	NothingToDo string `json:"nothing_to_do,omitempty"`
}

// WorkAnswer answers RoleCode, RoleFix and RoleProve.
type WorkAnswer struct {
	Status      Status   `json:"status"`
	Summary     string   `json:"summary"`
	Assumptions []string `json:"assumptions,omitempty"`
}

// QAAnswer answers RoleQA.
type QAAnswer struct {
	Status  Status   `json:"status"`
	Issues  []string `json:"issues"`
	Summary string   `json:"summary"`
}

// ReviewAnswer answers RoleReview.
type ReviewAnswer struct {
	Findings []Finding  `json:"findings"`
	Fixes    []FixCheck `json:"fixes"`
}

// ExamineAnswer answers RoleExamine.
type ExamineAnswer struct {
	Verdicts []Verdict `json:"verdicts"`
}

// ReplyAnswer answers RoleReply.
type ReplyAnswer struct {
	Replies []Reply `json:"replies"`
}

// Answer is the answer to any role.
type Answer interface {
	PlanAnswer | WorkAnswer | QAAnswer | ReviewAnswer | ExamineAnswer | ReplyAnswer
}
