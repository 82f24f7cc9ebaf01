// Package result is the account of a run that every report is made from. Its JSON is public contract.
package result

import (
	"time"

	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// Version is the version of the JSON.
const Version = 1

// Kind says which command started a run.
type Kind string

// The kinds.
const (
	KindTask   Kind = "task"
	KindReview Kind = "review"
)

// Result is the whole story of a run. Lists without omitempty are never null.
type Result struct {
	Version int     `json:"version"`
	ID      string  `json:"id"`
	Kind    Kind    `json:"kind"`
	Outcome Outcome `json:"outcome"`
	// Reason is the outcome in one sentence.
	Reason string `json:"reason"`
	// Title is the task's first line, or what a review looked at.
	Title  string              `json:"title"`
	Task   string              `json:"task"`
	Type   protocol.TargetType `json:"type,omitempty"`
	Merged bool                `json:"merged"`
	Branch string              `json:"branch"`
	// Into is the branch that a task merges into.
	Into string `json:"into,omitempty"`
	// Base and Head are commits.
	Base string `json:"base"`
	Head string `json:"head"`
	// Worktree is set while the run keeps one, and so keeps its branch.
	Worktree string `json:"worktree,omitempty"`
	Rounds   int    `json:"rounds"`
	// Reviewers are the two seats, first side first.
	Reviewers []string `json:"reviewers"`
	// Quick says that each side was one reviewer.
	Quick bool `json:"quick,omitempty"`
	// Recalls is the earlier review whose findings and verdicts this one took over.
	Recalls string `json:"recalls,omitempty"`
	// NotReviewed lists the files that no reviewer was shown; NotReviewedWhy says why for each.
	NotReviewed    []string          `json:"not_reviewed"`
	NotReviewedWhy map[string]string `json:"not_reviewed_why,omitempty"`
	// NotChecked lists the changed source files that no detected check covers.
	NotChecked []string `json:"not_checked,omitempty"`
	// NewPackages lists what the change adds to the lock files, each as its name and version.
	NewPackages []string       `json:"new_packages,omitempty"`
	Usage       protocol.Usage `json:"usage"`
	// Next is the command to type now, or empty.
	Next   string        `json:"next"`
	Issues []issue.Issue `json:"issues"`
	// Decisions is what a person has said of issues, oldest first.
	Decisions []protocol.Decision `json:"decisions,omitempty"`
	// Revisions is what they have asked for or answered since the task, oldest first.
	Revisions []protocol.Revision `json:"revisions,omitempty"`
	// Follows is the merged run of which this is a follow-up.
	Follows string `json:"follows,omitempty"`
	// PR is the pull request that a task was delivered as, or that a review read.
	PR *PullRequest `json:"pr,omitempty"`
	// Issue is the number of the forge's issue that a task was taken from.
	Issue int `json:"issue,omitempty"`
	// Skipped lists what was said on the forge and was not taken, since its author has no write access.
	Skipped []Skipped `json:"skipped,omitempty"`
	// PlanFile is set while that file waits for a person's approval.
	PlanFile    string                `json:"plan_file,omitempty"`
	Assumptions []protocol.Assumption `json:"assumptions,omitempty"`
	// PlanQuestions are those that the planner would have asked.
	PlanQuestions []string           `json:"plan_questions,omitempty"`
	Diffstat      *Diffstat          `json:"diffstat,omitempty"`
	Subtasks      []Subtask          `json:"subtasks,omitempty"`
	Checks        []Check            `json:"checks,omitempty"`
	QA            *protocol.QAAnswer `json:"qa,omitempty"`
	// Notes are facts that the summary must show, such as that there are no checks.
	Notes   []string     `json:"notes,omitempty"`
	Calls   []Call       `json:"calls"`
	Started time.Time    `json:"started"`
	Updated time.Time    `json:"updated"`
	Error   *fault.Error `json:"error,omitempty"`
	// Notify is the command to tell of this result. It is set only by the process that has just brought the run to it.
	Notify string `json:"-"`
}

// PullRequest is one on a forge. State is open, closed or merged, as last seen.
type PullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	State  string `json:"state,omitempty"`
	Draft  bool   `json:"draft,omitempty"`
}

// Skipped is a comment that no agent was shown.
type Skipped struct {
	Author string `json:"author"`
	URL    string `json:"url"`
}

// Subtask is one coder's share and what came of it.
type Subtask struct {
	ID          string `json:"id"`
	Description string `json:"description"`
	// Commit is empty until the subtask is on the run's branch.
	Commit  string `json:"commit,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Question is what its coder is blocked on.
	Question string `json:"question,omitempty"`
	// Unplanned lists the files that it changed beyond the plan.
	Unplanned []string `json:"unplanned,omitempty"`
}

// Diffstat is the size of what the run changed: a task's whole change, or a review's latest fixes.
type Diffstat struct {
	Files      int `json:"files"`
	Insertions int `json:"insertions"`
	Deletions  int `json:"deletions"`
	// Largest has the files with the most changed lines.
	Largest []FileStat `json:"largest"`
}

// FileStat counts no lines for a binary file.
type FileStat struct {
	File       string `json:"file"`
	Insertions int    `json:"insertions"`
	Deletions  int    `json:"deletions"`
}

// Check is the latest run of one of the project's commands.
type Check struct {
	Command string `json:"command"`
	Passed  bool   `json:"passed"`
	// ExitCode is that of a check that ran to its end and failed.
	ExitCode int `json:"exit_code,omitempty"`
	// RedBefore says that it failed before Twofold changed anything.
	RedBefore bool `json:"red_before,omitempty"`
	// Flaky says that it failed, and then passed on the same commit.
	Flaky bool `json:"flaky,omitempty"`
	// Output is the end of what a failed check printed.
	Output string `json:"output,omitempty"`
}

// Call is one agent call with all its tries.
type Call struct {
	Key     string        `json:"key"`
	Role    protocol.Role `json:"role"`
	Label   string        `json:"label"`
	Agent   string        `json:"agent"`
	Started time.Time     `json:"started"`
	// Ended is zero while the call runs, or if Twofold died during it.
	Ended   time.Time      `json:"ended,omitzero"`
	Usage   protocol.Usage `json:"usage"`
	Failure string         `json:"failure,omitempty"`
}

// Question is an issue that waits for a person, with the code around its place.
type Question struct {
	issue.Issue
	Code Excerpt `json:"code"`
}

// Excerpt is some lines of a file. It has none when the place cannot be shown.
type Excerpt struct {
	FirstLine int      `json:"first_line"`
	Lines     []string `json:"lines"`
}
