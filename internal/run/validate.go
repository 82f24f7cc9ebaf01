package run

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/plan"
	"twofold/internal/result"
	"twofold/internal/schedule"
)

// validate holds a stored state to all that the rest of Twofold takes for granted. Each rule may rely on those before it.
func (s *state) validate(id string) error {
	for _, rule := range []struct {
		holds  func() bool
		breach string
	}{
		{func() bool { return s.Version >= 1 && s.ID == id && s.Branch == s.ownBranch() && s.Branch != s.Into }, "it is not this run's state"},
		{func() bool { return following[s.Step] != nil && s.Outcome.Known() }, "its step or its outcome is unknown"},
		{s.hasOneSubject, "it is neither a task nor a review"},
		{s.hasOwnWorktrees, "its worktrees are not this run's"},
		{s.hasSoundQueueDirs, "a worktree's directory is not one of a queue, or is named twice"},
		{func() bool { return s.Target == nil || s.Target.Outside.AreSound() }, "a document's path does not fit its name"},
		{s.hasCommits, "a commit's id is missing or malformed"},
		{func() bool { return s.Config.Usable() }, "its settings are incomplete"},
		{s.hasSoundPull, "its pull request is malformed"},
		{s.hasSoundPlan, "its plan is broken"},
		{s.hasSoundRecords, "an issue or a call is malformed"},
		{s.hasWholeChecks, "the result of a check is missing"},
		{s.isTrueToItsStep, "it claims a pass that its reviews do not show"},
	} {
		if !rule.holds() {
			return errors.New(rule.breach)
		}
	}
	return nil
}

func (s *state) hasOneSubject() bool {
	if s.Kind == result.KindTask {
		return s.Build != nil && s.Target == nil && s.Into != ""
	}
	return s.Kind == result.KindReview && s.Target != nil && s.Build == nil && s.Step != StepPlan && s.Step != StepCode
}

// hasOwnWorktrees keeps a damaged name from having another directory deleted.
func (s *state) hasOwnWorktrees() bool {
	if len(s.Worktrees) == 0 || s.Worktrees[0].Name != s.ID {
		return false
	}
	strange := slices.ContainsFunc(s.Worktrees[1:], func(w Worktree) bool { return !s.isOwnName(w.Name) })
	return !strange && filepath.IsAbs(s.WorktreeRoot) && filepath.IsAbs(s.CacheDir) && filepath.IsAbs(s.Checkout)
}

func (s *state) hasSoundQueueDirs() bool {
	seen := map[string]bool{}
	for _, worktree := range s.Worktrees {
		if worktree.Dir != "" && (seen[worktree.Dir] || !IsQueueDir(worktree.Dir)) {
			return false
		}
		seen[worktree.Dir] = true
	}
	return true
}

func (s *state) isOwnName(worktree string) bool {
	return strings.HasPrefix(worktree, s.ID+".") && filepath.Base(worktree) == worktree
}

var objectID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

func (s *state) hasCommits() bool {
	needed := []git.ID{s.Base, s.Loop.From}
	optional := []git.ID{s.Loop.Judging, s.Loop.Reviewed, s.Gate.CheckedAt}
	for _, worktree := range s.Worktrees {
		needed = append(needed, worktree.Head)
		optional = append(optional, worktree.SetUpAt)
	}
	if s.Target != nil {
		needed = append(needed, s.Target.Snapshot)
		optional = append(optional, s.Target.Trusted)
	}
	if landing := s.Delivery.Landing; landing != nil {
		needed = append(needed, landing.From, landing.To)
	}
	if s.Delivery.Conflict != nil {
		needed = append(needed, s.Delivery.Incoming)
	}
	for _, subtask := range (Run{s}).Build().Subtasks {
		optional = append(optional, subtask.Work, subtask.Commit)
	}
	optional = slices.DeleteFunc(optional, func(id git.ID) bool { return id == "" })
	return !slices.ContainsFunc(slices.Concat(needed, optional), func(id git.ID) bool { return !objectID.MatchString(string(id)) })
}

func (s *state) hasSoundPull() bool {
	revisions := len(Run{s}.SaidRevisions())
	isStrange := func(one OwedAnswer) bool { return one.Revision < 1 || one.Revision > revisions }
	return !slices.ContainsFunc(s.Pull.Owed, isStrange) && (s.Pull.Pushed == "" || objectID.MatchString(string(s.Pull.Pushed)))
}

func (s *state) hasSoundPlan() bool {
	build := Run{s}.Build()
	if s.Step == StepPlan && build.PlanLoop != nil && build.ReviewPlan && s.worktreeAt(s.planWorktree()) < 0 {
		return false
	}
	unsettled := s.issuesIn(issue.StagePlan, issue.Open, issue.NeedsDecision, issue.FixUnreviewed)
	if len(unsettled) > 0 && !build.ReviewPlan {
		return false
	}
	strange := slices.ContainsFunc(build.Subtasks, func(t Subtask) bool { return t.ID == "" || t.Worktree != "" && !s.isOwnName(t.Worktree) })
	return !strange && schedule.Validate(plan.Items(build.Plan())) == nil
}

func (s *state) hasSoundRecords() bool {
	badIssue := func(i issue.Issue) bool {
		return i.ID == "" || !i.State.Known() || i.Severity.Rank() == 0 || i.Stage != issue.StageChange && (i.Stage != issue.StagePlan || s.Build == nil || s.Build.PlanLoop == nil)
	}
	badCall := func(c Call) bool { return !filepath.IsLocal(c.Key) }
	return !slices.ContainsFunc(s.Issues, badIssue) && !slices.ContainsFunc(s.Calls, badCall)
}

// hasWholeChecks allows fewer results than checks only beside a failure, such as that of setup.
func (s *state) hasWholeChecks() bool {
	failed := slices.ContainsFunc(s.Gate.Checks, func(check result.Check) bool { return !check.Passed })
	return s.Gate.CheckedAt == "" || failed || len(s.Gate.Checks) >= len(s.commands().Checks)
}

func (s *state) isTrueToItsStep() bool {
	switch {
	case s.Outcome.Finished() && s.Step != StepDone, s.Delivery.Done && s.Step != StepCleanUp && s.Step != StepDone:
		return false
	case s.Delivery.ForcedPast != "":
		return s.passed()
	case s.Loop.Reviewed != "" && s.Loop.Rounds < 1:
		return false
	case !s.passed():
		return true
	case s.subject() == ReadOnlyReview:
		return s.Loop.Reviewed == s.head()
	}
	return s.signedOff() && len(s.red()) == 0
}
