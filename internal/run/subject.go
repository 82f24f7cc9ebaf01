package run

import (
	"cmp"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/outside"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

// Subject is what a run works on.
type Subject int

// The subjects.
const (
	// Task has code written, and judged by QA as well as the reviewers.
	Task Subject = iota
	// Review judges and fixes the user's own work.
	Review
	// ReadOnlyReview only reads: nothing of the reviewed code may be executed.
	ReadOnlyReview
)

// Subject says what the run works on.
func (r Run) Subject() Subject { return r.s.subject() }

func (s *state) subject() Subject {
	switch {
	case s.Target == nil:
		return Task
	case s.Target.NoFix:
		return ReadOnlyReview
	}
	return Review
}

// Target is what a review looks at.
type Target struct {
	// Snapshot is the commit that holds the user's work as the run found it.
	Snapshot git.ID `json:"snapshot"`
	// Ignored lists the named files that git ignores or is told to overlook.
	Ignored []string `json:"ignored,omitempty"`
	// Outside has the named documents that the snapshot holds and the repository does not.
	Outside outside.Documents `json:"outside,omitempty"`
	NoFix   bool              `json:"no_fix,omitempty"`
	FailOn  protocol.Severity `json:"fail_on,omitempty"`
	// OfCommit says that Snapshot is a commit that was named, and not the user's checkout.
	OfCommit bool `json:"of_commit,omitempty"`
	// Trusted is where a --no-fix review reads the config and conventions, if not in its base.
	Trusted git.ID `json:"trusted,omitempty"`
}

// Target is empty for a task.
func (r Run) Target() Target {
	if r.s.Target == nil {
		return Target{}
	}
	return *r.s.Target
}

// Origin is the commit that the run's own edits start from: a task's base, or a review's snapshot.
func (r Run) Origin() git.ID { return cmp.Or(r.Target().Snapshot, r.s.Base) }

// Trusted is the commit that holds a read-only review's config and conventions.
func (r Run) Trusted() git.ID { return cmp.Or(r.Target().Trusted, r.s.Base) }

// TaskOrder is what `twofold run` was asked to do.
type TaskOrder struct {
	Text string
	// A plan is either Subtasks, already checked, or a Document for the planner to cut.
	Subtasks   []protocol.Subtask
	Document   string
	Planner    PlannerMode
	ReviewPlan bool
	Into       git.Branch
	NoMerge    bool
	// Branch takes the place of twofold/RUN.
	Branch git.Branch
	// Pull is set for a task that is delivered as one, and Issue for one that came from the forge.
	Pull        Pull
	Issue       int
	RedOK       bool
	ApprovePlan bool
	// Follows has the merged runs that lead up to this one. Issues are theirs, and take the place of a plan.
	Follows []protocol.EarlierRun
	Issues  []issue.Issue
	// Request is what starts a follow-up.
	Request *Request
	// QueueKey is how a queue knows the task again.
	QueueKey string
}

// OfTask is a task that has not started.
func OfTask(order TaskOrder, title string, base git.ID) Run {
	s := &state{
		Follows: order.Follows, Issues: order.Issues, OpenRequest: order.Request, QueueKey: order.QueueKey, Pull: order.Pull,
		Kind: result.KindTask, Title: title, Task: order.Text, Step: StepPlan, Into: order.Into, Base: base,
		Worktrees: []Worktree{{Head: base}}, Loop: Loop{Scope: Scope{From: base}}, Delivery: Delivery{NoMerge: order.NoMerge},
		Build: &Build{
			Planner: cmp.Or(order.Planner, PlannerAuto), ReviewPlan: order.ReviewPlan, BaseSettled: order.RedOK, RedOK: order.RedOK,
			BranchName: order.Branch, Issue: order.Issue,
			NoMerge: order.NoMerge, Document: order.Document, IsDocumentGiven: order.Document != "", Subtasks: notBegun(order.Subtasks),
		},
	}
	if order.ApprovePlan {
		s.Build.Approval = ApprovalWanted
	}
	if len(order.Issues) > 0 {
		s.Step = StepJudge
		s.Loop.Type = protocol.TypeCode
	}
	for _, one := range order.Issues {
		s.Decisions = append(s.Decisions, one.Ruling())
	}
	return Run{s}
}

// ReviewOrder is what `twofold review` was asked to look at.
type ReviewOrder struct {
	Target
	Scope
	Title string
	// Team is the first side's, as the files and what they hold call for. The settings may name another.
	Team []protocol.Focus
	// Base is a commit, or the empty tree where the history begins.
	Base git.ID
	Into git.Branch
	Pull Pull
	// NotReviewed names what the snapshot could not hold.
	NotReviewed map[string]string
}

// OfReview is a review that has not started.
func OfReview(order ReviewOrder) Run {
	return Run{&state{
		Kind: result.KindReview, Title: order.Title, Step: StepJudge, Into: order.Into, Base: order.Base, Target: &order.Target,
		Worktrees: []Worktree{{Head: order.Snapshot}}, Loop: Loop{Scope: order.Scope, Team: order.Team, NotReviewed: order.NotReviewed},
		Pull: order.Pull, Notes: whereabouts(order.Outside),
	}}
}
