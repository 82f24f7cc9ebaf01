package run

import (
	"maps"
	"slices"

	"twofold/internal/issue"
	"twofold/internal/result"
)

// Reopened lets a finished review fix more, in the user's checkout as Again has found it.
// IsComparable says that the commit which was last reviewed is still there.
type Reopened struct {
	Again        ReviewOrder
	IsComparable bool
}

func (c Reopened) applyTo(s *state) error {
	if s.subject() == Task || !s.Outcome.Finished() {
		return impossible("be reopened")
	}
	loop := &s.Loop
	if !c.IsComparable || c.Again.From != loop.From {
		loop.Reviewed = ""
	}
	// They were reported to a person who has not asked for their fix.
	for _, one := range s.issuesIn(issue.StageChange, issue.Open, issue.NeedsDecision) {
		loop.Reported = union(loop.Reported, []string{one.ID})
	}
	loop.From = c.Again.From
	loop.Fixes = nil
	if loop.NotReviewed == nil {
		loop.NotReviewed = map[string]string{}
	}
	maps.Copy(loop.NotReviewed, c.Again.NotReviewed)

	s.Target = &Target{Snapshot: c.Again.Snapshot, Ignored: c.Again.Ignored, Outside: c.Again.Outside, FailOn: s.Target.FailOn}
	s.Base = c.Again.Base
	s.Into = c.Again.Into
	s.Worktrees[0] = Worktree{Name: s.ID, Head: c.Again.Snapshot}
	s.Gate = Gate{}
	s.Detection = Detection{}
	s.Delivery = Delivery{}
	s.Pull.Comments = false
	s.conclude(result.Running, "", nil)
	return s.moveTo(StepJudge)
}

// pending lists the issues of the loop under way that are in one of the states, and that the run is to deal with.
func (s *state) pending(states ...issue.State) []issue.Issue {
	return slices.DeleteFunc(s.issuesIn(s.stage(), states...), s.isOnlyReported)
}

func (s *state) isOnlyReported(one issue.Issue) bool { return slices.Contains(s.Loop.Reported, one.ID) }
