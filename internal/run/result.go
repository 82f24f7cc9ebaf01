package run

import (
	"maps"
	"math"
	"slices"

	"twofold/internal/result"
)

// Result tells the run's story.
func (r Run) Result() result.Result {
	s := r.s
	story := result.Result{
		Version: result.Version, ID: s.ID, Kind: s.Kind, Outcome: s.Outcome, Reason: s.Reason, Error: s.Error,
		Title: s.Title, Task: s.Task, Type: s.Loop.Type, Started: s.Started, Updated: s.Updated,
		Merged: r.Subject() == Task && s.Delivery.Done, Branch: string(s.Branch), Base: string(s.Base), Head: string(r.Head()),
		Rounds: s.Loop.Rounds, Usage: r.Spent(), Next: r.NextCommand(), Checks: s.Gate.Checks, QA: s.Gate.QA, Notes: s.notes(),
		Revisions: r.SaidRevisions(), Assumptions: s.Assumptions, PlanQuestions: r.Build().Questions, Diffstat: r.diffstat(),
		PR: s.pullResult(), Issue: r.Build().Issue, Skipped: s.Skipped,
		Quick: s.Loop.IsQuick(), Recalls: s.Recalled.Run, NotChecked: s.unchecked(), NewPackages: s.Loop.NewPackages,
		NotReviewed: append([]string{}, slices.Sorted(maps.Keys(s.Loop.NotReviewed))...), NotReviewedWhy: s.Loop.NotReviewed,
		Issues: r.IssuesForAPerson(), Decisions: s.Decisions, Reviewers: []string{}, Calls: []result.Call{},
	}
	story.Usage.USD = math.Round(story.Usage.USD*1e6) / 1e6
	if s.Worktrees[0].Made {
		story.Worktree = r.PathOf(s.ID)
	}
	if s.awaitsApproval() {
		story.PlanFile = s.Build.PlanFile
	}
	if len(s.Follows) > 0 {
		story.Follows = s.Follows[len(s.Follows)-1].ID
	}
	reviewers := s.Config.Roles.Reviewers
	if rounds := s.activeLoop().Reviewers; len(rounds) > 0 {
		reviewers = rounds[len(rounds)-1][:] // A seat that was filled later has reviewed nothing.
	}
	for _, seat := range reviewers {
		story.Reviewers = append(story.Reviewers, string(seat))
	}
	for _, call := range s.Calls {
		story.Calls = append(story.Calls, call.Call)
	}
	if r.Subject() == Task {
		story.Into = string(s.Into)
		for _, subtask := range s.Build.Subtasks {
			story.Subtasks = append(story.Subtasks, result.Subtask{
				ID: subtask.ID, Description: subtask.Description, Commit: string(subtask.Commit), Summary: subtask.Summary,
				Question: subtask.Question, Unplanned: subtask.Unplanned,
			})
		}
	}
	return story
}
