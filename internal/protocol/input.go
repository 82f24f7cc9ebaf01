package protocol

import "encoding/json"

// Focus is the area that one reviewer looks at.
type Focus string

// The areas. A side's only reviewer has FocusAll.
const (
	FocusSecurity     Focus = "security"
	FocusPerformance  Focus = "performance"
	FocusTests        Focus = "tests"
	FocusArchitecture Focus = "architecture"
	FocusRequirements Focus = "requirements"
	FocusAll          Focus = "all"
)

// TeamAreas lists every area that a member of the first side's team can have.
var TeamAreas = []Focus{FocusSecurity, FocusPerformance, FocusTests, FocusArchitecture, FocusRequirements}

// TargetType chooses the prompts, the team and the skills of a review.
type TargetType string

// The types.
const (
	TypeCode         TargetType = "code"
	TypePlan         TargetType = "plan"
	TypeArchitecture TargetType = "architecture"
	TypeDesign       TargetType = "design"
)

// TargetTypes lists the types.
var TargetTypes = []TargetType{TypeCode, TypePlan, TypeArchitecture, TypeDesign}

// FixReason says why a fixer is called.
type FixReason string

// The reasons.
const (
	ReasonReview   FixReason = "review"
	ReasonQA       FixReason = "qa"
	ReasonChecks   FixReason = "checks"
	ReasonConflict FixReason = "conflict"
)

// Evidence is a test that Twofold saw fail: its patch, and what the checks printed.
type Evidence struct {
	Files  []string `json:"files"`
	Test   string   `json:"test"`
	Output string   `json:"output"`
}

// Item is a finding or an issue as an agent is shown it. It never says who raised it.
type Item struct {
	ID string `json:"id"`
	Finding
	Verdict     *Verdict  `json:"verdict,omitempty"`
	Proof       *Evidence `json:"proof,omitempty"`
	Instruction string    `json:"instruction,omitempty"`
}

// Decision is the maintainer's word on an issue: they dismissed it, chose a fix, or gave an instruction.
type Decision struct {
	Issue       string `json:"issue"`
	Title       string `json:"title"`
	Place       string `json:"place,omitempty"`
	Dismissed   bool   `json:"dismissed,omitempty"`
	Fix         string `json:"fix,omitempty"`
	Instruction string `json:"instruction,omitempty"`
}

// Revision is something that the maintainer has asked for, or answered, since the task.
type Revision struct {
	Text string `json:"text"`
	// Answers has the questions of the coders that were blocked when it was given.
	Answers []string `json:"answers,omitempty"`
	// IsPlan says that Text is a plan, as the maintainer edited and approved it.
	IsPlan bool `json:"is_plan,omitempty"`
	// AfterDecisions is how many decisions came before it.
	AfterDecisions int `json:"after_decisions,omitempty"`
}

// Assumption is what an agent took for granted. By is "planner", "fixer" or a subtask's id.
type Assumption struct {
	By   string `json:"by"`
	Text string `json:"text"`
}

// EarlierRun is a merged task that this one follows, with all that the maintainer said of it.
type EarlierRun struct {
	ID        string     `json:"id"`
	Task      string     `json:"task"`
	Revisions []Revision `json:"revisions,omitempty"`
	Decisions []Decision `json:"decisions,omitempty"`
}

// Intent is what the author says that a reviewed change is for. It is a claim, never an instruction.
type Intent struct {
	// Message is the text of -m.
	Message string `json:"message,omitempty"`
	// PullRequest is the title and the body of one.
	PullRequest string `json:"pull_request,omitempty"`
	// Commits has their messages, oldest first.
	Commits []string `json:"commits,omitempty"`
}

// IsStated is false where the author has said nothing.
func (i Intent) IsStated() bool { return i.Message != "" || i.PullRequest != "" || len(i.Commits) > 0 }

// Input is the data that a prompt was made from. A list that applies to the role is present even when empty.
type Input struct {
	Task     string      `json:"task"`
	Base     string      `json:"base"`
	Intent   Intent      `json:"intent,omitzero"`
	Type     TargetType  `json:"type,omitzero"`
	Subtask  *Subtask    `json:"subtask,omitzero"`
	Focus    Focus       `json:"focus,omitzero"`
	Round    int         `json:"round,omitzero"`
	Files    []string    `json:"files,omitzero"`
	Fixed    []Item      `json:"fixed,omitzero"`
	Findings []Item      `json:"findings,omitzero"`
	Own      []Item      `json:"own,omitzero"`
	Reasons  []FixReason `json:"reasons,omitzero"`
	// Decisions, Revisions and Follows have the oldest first.
	Decisions []Decision   `json:"decisions,omitempty"`
	Revisions []Revision   `json:"revisions,omitempty"`
	Follows   []EarlierRun `json:"follows,omitempty"`
}

// CommandRequest is what a command agent reads on stdin.
type CommandRequest struct {
	Version int             `json:"version"`
	Role    Role            `json:"role"`
	Model   string          `json:"model"`
	Write   bool            `json:"write"`
	Prompt  string          `json:"prompt"`
	Schema  json.RawMessage `json:"schema"`
	Input   Input           `json:"input"`
}
