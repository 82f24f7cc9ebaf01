package run

import (
	"cmp"
	"fmt"
	"slices"

	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/result"
)

// Pull is the pull request that a task is delivered as, or that a review reads.
type Pull struct {
	// Address is the repository that it goes to, and Remote the user's name for that.
	Address forge.Address `json:"address"`
	Remote  string        `json:"remote"`
	// Number is 0 until a task has opened it.
	Number int         `json:"number,omitempty"`
	URL    string      `json:"url,omitempty"`
	State  forge.State `json:"state,omitempty"`

	// PushRemote and From are where a task's branch goes, which may be a fork.
	PushRemote string     `json:"push_remote,omitempty"`
	From       forge.Path `json:"from,omitempty"`
	// Pushed is where that branch last was while the run had all of it.
	Pushed git.ID `json:"pushed,omitempty"`
	// IsForcedDraft says that Twofold made it a draft, since the change had not passed.
	IsForcedDraft bool `json:"forced_draft,omitempty"`
	// JudgedAgainst is the base that it had, while the change has yet to be held against the one that it has been given since.
	JudgedAgainst git.Branch `json:"judged_against,omitempty"`
	// MergedAt is the head with which it was merged.
	MergedAt git.ID `json:"merged_at,omitempty"`
	// Taken has the ids of the comments and jobs that a revision has had.
	Taken []string     `json:"taken,omitempty"`
	Owed  []OwedAnswer `json:"owed,omitempty"`

	// Comments says that a review is to be posted.
	Comments bool `json:"comments,omitempty"`
}

// OwedAnswer is what is to be said on the pull request once a revision is pushed.
type OwedAnswer struct {
	// Revision counts from 1. Since is the pull request's head when it was taken.
	Revision     int      `json:"revision"`
	Since        git.ID   `json:"since"`
	Threads      []string `json:"threads,omitempty"`
	Conversation bool     `json:"conversation,omitempty"`
}

// Pull is empty for a run that has none.
func (r Run) Pull() Pull { return r.s.Pull }

func (p Pull) exists() bool { return p.Remote != "" }

// AwaitsForge says that the run is over, and that its pull request was not merged when last seen.
func (r Run) AwaitsForge() bool {
	return r.Route() == ByPull && r.s.Outcome.Finished() && !r.s.Delivery.Done
}

// BaseRef names the branch that a task starts from: for a pull request, the remote's as it was last fetched.
func (r Run) BaseRef() string {
	if r.Route() == ByPull {
		return git.TrackingRef(r.s.Pull.Remote, r.s.Into)
	}
	return r.s.Into.Ref()
}

// BranchForHooks is the one whose name may hold a ticket: the one that the user has named, or else their own.
func (r Run) BranchForHooks() git.Branch { return cmp.Or(r.Build().BranchName, r.s.Into) }

// HasLeft says that a branch of the run's name, which is at tip, is no longer the run's: the user has used the name again.
func (r Run) HasLeft(tip git.ID) bool {
	isOver := r.s.Outcome.Finished() && r.s.Delivery.Done
	return r.Build().BranchName != "" && isOver && tip != r.Head() && tip != r.s.Pull.MergedAt
}

// IsRetargeted says that a pull request into this base is not the one that the change was judged for.
func (r Run) IsRetargeted(into git.Branch) bool {
	return into != r.s.Into || r.s.Pull.JudgedAgainst != ""
}

// AsDelivered is the result that the run will have once it is delivered.
func (r Run) AsDelivered() result.Result {
	story := r.Result()
	story.Outcome, story.Reason = r.s.verdict()
	story.Next = ""
	return story
}

func (s *state) pullResult() *result.PullRequest {
	if s.Pull.Number == 0 {
		return nil
	}
	return &result.PullRequest{Number: s.Pull.Number, URL: s.Pull.URL, State: string(s.Pull.State), Draft: s.Pull.IsForcedDraft}
}

// whereItWaits ends the verdict on a task that is delivered as a pull request.
func (s *state) whereItWaits() string {
	pull := s.Pull
	switch {
	case pull.Number == 0:
		return "The change waits in a pull request."
	case pull.State == forge.Closed:
		return fmt.Sprintf("Pull request %d was closed without a merge.", pull.Number)
	case pull.State != forge.Merged && pull.JudgedAgainst != "":
		return fmt.Sprintf("The change waits in pull request %d, whose base is now %s and not %s: `twofold merge %s` has it judged against that.", pull.Number, s.Into, pull.JudgedAgainst, s.ID)
	case pull.State != forge.Merged:
		return fmt.Sprintf("The change waits in pull request %d.", pull.Number)
	case pull.MergedAt != s.head():
		return fmt.Sprintf("Pull request %d is merged into %s, as others had since changed it: Twofold has not seen that.", pull.Number, s.Into)
	case pull.JudgedAgainst != "":
		return fmt.Sprintf("Pull request %d is merged into %s, but was judged against %s.", pull.Number, s.Into, pull.JudgedAgainst)
	}
	return fmt.Sprintf("Pull request %d is merged into %s.", pull.Number, s.Into)
}

// Pushed says that the pull request's branch is at a commit of which the run has all.
type Pushed struct{ Commit git.ID }

func (c Pushed) applyTo(s *state) error {
	s.Pull.Pushed = c.Commit
	return nil
}

// PullWritten says that a task's pull request is open, and tells of the run as it now stands.
type PullWritten struct {
	Number int
	URL    string
}

func (c PullWritten) applyTo(s *state) error {
	s.Pull.Number = c.Number
	s.Pull.URL = c.URL
	s.Pull.State = forge.Open
	s.Pull.IsForcedDraft = s.Delivery.ForcedPast != ""
	return nil
}

// PullSeen is the forge's word on the pull request of a task that is over.
type PullSeen struct {
	State  forge.State
	Commit git.ID
	Into   git.Branch
}

func (c PullSeen) applyTo(s *state) error {
	if !(Run{s}).AwaitsForge() {
		return impossible("hear of its pull request now")
	}
	s.Pull.State = c.State
	if s.mayGoInto(c.Into) {
		s.Pull.JudgedAgainst = cmp.Or(s.Pull.JudgedAgainst, s.Into)
		s.Into = c.Into
	}
	if s.Pull.JudgedAgainst == s.Into {
		s.Pull.JudgedAgainst = ""
	}
	if c.State == forge.Merged {
		s.Pull.MergedAt = c.Commit
		s.Delivery.Done = true
	}
	_, s.Reason = s.verdict()
	return nil
}

func (s *state) mayGoInto(base git.Branch) bool { return base != "" && base != s.Branch }

// Retargeted says that the pull request has been given another base branch.
// If Base is new too, the change has lines that nobody has read, and all of it is judged again.
type Retargeted struct {
	Into git.Branch
	Base git.ID
}

func (c Retargeted) applyTo(s *state) error {
	if s.Step != StepDeliver || !s.mayGoInto(c.Into) {
		return impossible("take the base " + string(c.Into) + " now")
	}
	s.Into = c.Into
	s.Pull.JudgedAgainst = ""
	if c.Base == s.Base {
		return nil
	}
	s.Detection.At = "" // The wider change may touch more projects.
	s.forgetChecks()
	return BaseMoved{Base: c.Base, Head: s.head()}.applyTo(s)
}

// FeedbackTaken follows the Revised that holds what was said on the pull request.
type FeedbackTaken struct {
	IDs    []string
	Answer OwedAnswer
}

func (c FeedbackTaken) applyTo(s *state) error {
	c.Answer.Revision = len(Run{s}.SaidRevisions())
	s.Pull.Taken = slices.Concat(s.Pull.Taken, c.IDs)
	s.Pull.Owed = append(slices.Clip(s.Pull.Owed), c.Answer)
	s.OpenRequest = &Request{FromPR: true}
	return nil
}

// Answered says that every reply that was owed is posted.
type Answered struct{}

func (Answered) applyTo(s *state) error {
	s.Pull.Owed = nil
	return nil
}

// CommentsSkipped lists those that the last look at the forge left out.
type CommentsSkipped []result.Skipped

func (c CommentsSkipped) applyTo(s *state) error {
	s.Skipped = c
	return nil
}

// AccountOf is what the coder of a revision said of it.
func (r Run) AccountOf(revision int) string {
	for _, subtask := range r.Build().Subtasks {
		if subtask.IsRevision && subtask.Description == r.SaidRevisions()[revision-1].Text {
			return subtask.Summary
		}
	}
	return ""
}
