package store

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/result"
)

// Result tells the run's story.
func (r *Run) Result() result.Result {
	told := result.Result{
		Version: result.Version, ID: r.ID, Kind: r.Kind, Outcome: r.Outcome, Reason: r.Reason, Error: r.Error,
		Title: r.Title, Task: r.Task, Type: r.Loop.Type, Started: r.Started, Updated: r.Updated,
		Merged: r.Kind == result.KindTask && r.Delivery.Done, Branch: string(r.Branch), Base: string(r.Base), Head: string(r.Head()),
		Rounds: r.Loop.Rounds, Usage: r.Spent(), Next: r.next(), Checks: r.Gate.Checks, QA: r.Gate.QA, Notes: r.Notes,
		NotReviewed: append([]string{}, slices.Sorted(maps.Keys(r.Loop.NotReviewed))...), NotReviewedWhy: r.Loop.NotReviewed,
		Issues: append([]issue.Issue{}, r.Issues...), Reviewers: []string{}, Calls: []result.Call{},
	}
	told.Usage.USD = math.Round(told.Usage.USD*1e6) / 1e6
	if r.Worktrees[0].Made {
		told.Worktree = filepath.Join(r.WorktreeRoot, r.Worktrees[0].Name)
	}
	for _, seat := range r.Config.Roles.Reviewers {
		told.Reviewers = append(told.Reviewers, string(seat))
	}
	for _, call := range r.Calls {
		told.Calls = append(told.Calls, call.Call)
	}
	if r.Build != nil {
		told.Into = string(r.Into)
		for _, subtask := range r.Build.Subtasks {
			told.Subtasks = append(told.Subtasks, result.Subtask{
				ID: subtask.ID, Description: subtask.Description, Commit: string(subtask.Commit), Summary: subtask.Summary, Unplanned: subtask.Unplanned,
			})
		}
	}
	return told
}

// Undecided counts the issues that wait for a person.
func (r *Run) Undecided() (count int) {
	for _, raised := range r.Issues {
		if raised.State == issue.NeedsDecision {
			count++
		}
	}
	return count
}

// AwaitsMerge says that the run passed and was told not to merge.
func (r *Run) AwaitsMerge() bool {
	return r.Outcome == result.Clean && r.Build != nil && !r.Delivery.Done
}

func (r *Run) next() string {
	switch {
	case r.AwaitsMerge(), r.Outcome == result.MergeConflict:
		return "twofold merge " + r.ID
	case r.Outcome.Finished(), r.Outcome == result.Running:
		return ""
	case r.Outcome == result.NeedsDecision && r.Undecided() > 0, r.Outcome == result.NoSkill && r.unguided():
		return "twofold decide " + r.ID
	case r.Outcome == result.Budget:
		return fmt.Sprintf("twofold resume %s --budget %.0f", r.ID, math.Ceil(2*max(r.Config.Budget, r.Spent().USD)))
	case r.Error != nil && r.Error.Kind == fault.Checks:
		return "twofold resume " + r.ID + " --red-ok"
	}
	return "twofold resume " + r.ID
}

func (r *Run) unguided() bool {
	return slices.ContainsFunc(r.Issues, func(i issue.Issue) bool {
		return i.State == issue.Open && (i.Decision == nil || i.Decision.Action != issue.Instruct)
	})
}
