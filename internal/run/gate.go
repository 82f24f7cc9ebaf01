package run

import (
	"maps"
	"slices"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

// Gate is what the checks and QA have said of the change.
type Gate struct {
	// Retries is how many fixer's calls red checks and a failed QA may still have.
	Retries   int            `json:"retries"`
	CheckedAt git.ID         `json:"checked_at,omitempty"`
	Checks    []result.Check `json:"checks,omitempty"`
	// WaivedAt is a review's commit that needs no checks, since only documents have changed.
	WaivedAt git.ID `json:"waived_at,omitempty"`
	// WasGreen says, for each check of which that is known, whether it passed before Twofold could break it.
	WasGreen map[string]bool    `json:"was_green,omitempty"`
	QA       *protocol.QAAnswer `json:"qa,omitempty"`
	// QAOpen says that QA failed and nothing has been changed for it since.
	QAOpen bool `json:"qa_open,omitempty"`
	// Caught lists what QA found over the whole run.
	Caught []string `json:"caught,omitempty"`

	// CheckOutput lists, sorted, the new files that green checks write. They are never committed.
	CheckOutput []string `json:"byproducts,omitempty"`
	// FormerOutput is the part of CheckOutput that the last green checks no longer wrote.
	FormerOutput []string `json:"former_output,omitempty"`
	// Appearances counts how often each file or folder has appeared while setup or the checks ran.
	Appearances map[string]int `json:"appearances,omitempty"`
	// BaseOutput lists, sorted, the files that git does not ignore and that setup or the checks write even without the change.
	BaseOutput []string `json:"base_output,omitempty"`
	// LockedAt is the last commit of lock files that relock, setup or the checks wrote.
	LockedAt git.ID `json:"locked_at,omitempty"`
}

// Gate returns what the checks and QA have said.
func (r Run) Gate() Gate { return r.s.Gate.clone() }

func (g Gate) clone() Gate {
	g.WasGreen = maps.Clone(g.WasGreen)
	g.Appearances = maps.Clone(g.Appearances)
	return g
}

// Red lists the failed checks that the change is to blame for.
func Red(checks []result.Check) []result.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c result.Check) bool { return c.Passed || c.RedBefore })
}

// HasChecks says whether the project's checks apply to what is under review.
func (r Run) HasChecks() bool { return r.s.hasChecks() }

func (s *state) hasChecks() bool {
	return s.stage() == issue.StageChange && len(s.commands().Checks) > 0
}

// hasGate also counts a relock, which is red like a check if it fails.
func (s *state) hasGate() bool {
	return s.hasChecks() || s.stage() == issue.StageChange && len(s.commands().Relock) > 0
}

func (s *state) forgetChecks() {
	s.Gate.CheckedAt = ""
	if s.Loop.Fix == nil || s.Config.Checks != nil && !s.hasGate() {
		s.Gate.Checks = nil // A fixer that is at work on them still needs their output.
	}
}

// HasQA says whether there is a task for QA to judge what is under review against.
func (r Run) HasQA() bool { return r.s.hasQA() }

func (s *state) hasQA() bool { return s.stage() == issue.StageChange && s.subject() == Task }

func (s *state) qaOpen() bool { return s.hasQA() && s.Gate.QAOpen }

func (s *state) red() []result.Check {
	if !s.hasGate() {
		return nil
	}
	return Red(s.Gate.Checks)
}

// checksDue says whether the head has yet to be checked: always for a task, and for a review after a fix.
func (s *state) checksDue() bool {
	switch {
	case !s.hasGate() || s.Gate.CheckedAt == s.head():
		return false
	case s.subject() == Task || len(s.red()) > 0:
		return true
	}
	untouched := s.Gate.CheckedAt == "" && s.head() == s.Target.Snapshot
	return !untouched && s.Gate.WaivedAt != s.head()
}

// MayWaiveChecks says that this is a review of documents with no red check. Its checks are due only if a fix touched code.
func (r Run) MayWaiveChecks() bool {
	return r.Subject() == Review && r.s.Loop.Type != protocol.TypeCode && len(r.s.red()) == 0
}

// ChecksWaived says that the fixes since the last checks touched only documents.
type ChecksWaived struct{}

func (ChecksWaived) applyTo(s *state) error {
	if !(Run{s}).MayWaiveChecks() {
		return impossible("go without its checks")
	}
	s.Gate.WaivedAt = s.head()
	return nil
}

// Checked enters the checks of a commit. Baseline is their result before the run's edits, where that was needed.
type Checked struct {
	Commit           git.ID
	Checks, Baseline []result.Check
}

func (c Checked) applyTo(s *state) error {
	if s.subject() != Task {
		// A review checks its snapshot only when it must, and guards whatever it has seen pass.
		s.learnBaseline(slices.DeleteFunc(slices.Clone(c.Checks), func(check result.Check) bool { return !check.Passed }))
	}
	s.learnBaseline(c.Baseline)
	if len(c.Baseline) > 0 {
		s.learnSetupWorked()
	}
	s.Gate.CheckedAt = c.Commit
	s.Gate.Checks = slices.Clone(c.Checks)
	for i, check := range c.Checks {
		s.Gate.Checks[i].RedBefore = !check.Passed && !(Run{s}).Gates(check)
	}
	return nil
}

// CommandsWrote enters what setup or the checks left in a worktree.
type CommandsWrote struct {
	// Appeared has files and folders; CheckOutput and BaseOutput are as in Gate.
	Appeared, CheckOutput, BaseOutput []string
	// IsWhole says that CheckOutput is all that the head's checks write.
	IsWhole bool
}

func (c CommandsWrote) applyTo(s *state) error {
	gate := &s.Gate
	if gate.Appearances == nil {
		gate.Appearances = map[string]int{}
	}
	for _, name := range c.Appeared {
		gate.Appearances[name]++
	}
	gate.CheckOutput = union(gate.CheckOutput, c.CheckOutput)
	if c.IsWhole {
		gate.FormerOutput = slices.DeleteFunc(slices.Clone(gate.CheckOutput), func(name string) bool { return slices.Contains(c.CheckOutput, name) })
	}
	gate.BaseOutput = union(gate.BaseOutput, c.BaseOutput)
	return nil
}

// Output is what setup and the checks are known to write, for another run with the same base.
func (r Run) Output() CommandsWrote {
	gate := r.s.Gate
	return CommandsWrote{Appeared: slices.Sorted(maps.Keys(gate.Appearances)), CheckOutput: gate.CheckOutput, BaseOutput: gate.BaseOutput}
}

// OutputOnceMerged is Output for a run whose base is this one's head. The files that this one has changed are output no longer,
// nor are those that its checks have ceased to write.
func (r Run) OutputOnceMerged(changed []string) CommandsWrote {
	changed = slices.Concat(changed, r.s.Gate.FormerOutput)
	unchanged := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(changed, name) })
	}
	output := r.Output()
	byAnyCommand := union(output.BaseOutput, slices.Concat(output.CheckOutput, r.s.Worktrees[0].Provided))
	return CommandsWrote{Appeared: unchanged(output.Appeared), CheckOutput: unchanged(output.CheckOutput), BaseOutput: unchanged(byAnyCommand)}
}

// IsCommandOutput says that something has appeared twice while commands ran. Once, it may have been a person's doing.
func (r Run) IsCommandOutput(name string) bool { return r.s.Gate.Appearances[name] > 1 }

// MayCommitLocks says that lock files which commands write for the head may be added to the change.
// That is done once in a row, so that a lock file which never settles cannot keep the run going.
func (r Run) MayCommitLocks() bool {
	return r.s.Step == StepJudge && r.s.Loop.Judging == "" && r.s.Gate.LockedAt != r.Head()
}

// LocksCommitted adds to the change the lock files that relock, setup or the checks wrote.
type LocksCommitted struct{ Commit git.ID }

func (c LocksCommitted) applyTo(s *state) error {
	if s.Step == StepCode {
		return s.setHead(s.ID, c.Commit)
	}
	if !(Run{s}).MayCommitLocks() {
		return impossible("commit lock files now")
	}
	if s.Loop.Reviewed == s.head() {
		s.Loop.grant(1)
	}
	s.Worktrees[0].Head = c.Commit
	s.Gate.LockedAt = c.Commit
	return nil
}
