package run

import (
	"fmt"
	"slices"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// Fix is what one fixer's call is to do.
type Fix struct {
	Reasons []protocol.FixReason `json:"reasons"`
	Issues  []string             `json:"issues,omitempty"`
	// Prepared says that the proofs' tests are in the worktree; Start is the tree that the fixer began with.
	Prepared bool     `json:"prepared,omitempty"`
	Start    git.ID   `json:"start,omitempty"`
	Proved   []string `json:"proved,omitempty"`
	// Unplaced lists the issues whose tests no longer fit their files, and are the fixer's to add.
	Unplaced []string `json:"unplaced,omitempty"`
	// Losses is the worktree's count when it was prepared.
	Losses int `json:"losses,omitempty"`
	// Outdated says that a person has since decided one of its issues.
	Outdated bool    `json:"outdated,omitempty"`
	Refusal  Refusal `json:"hook_refusal,omitzero"`
	// TestsKeptAfter is how many calls the run had made when the proving tests were last found whole.
	TestsKeptAfter int `json:"tests_kept_after,omitempty"`
}

// IsFor says whether the fixer is called for this reason.
func (f Fix) IsFor(reason protocol.FixReason) bool { return slices.Contains(f.Reasons, reason) }

// IsRetry says that the call uses up one of the retries of red checks and a failed QA.
func (f Fix) IsRetry() bool { return f.IsFor(protocol.ReasonQA) || f.IsFor(protocol.ReasonChecks) }

// MadeFix is the change that fixed some issues.
type MadeFix struct {
	Issues []string `json:"issues"`
	From   git.ID   `json:"from"`
	To     git.ID   `json:"to"`
}

// FixKey names the call of a stage's latest fix.
func (r Run) FixKey(stage issue.Stage) string {
	return CallKey(stage, fmt.Sprintf("fix-%d", r.s.loop(stage).FixCalls))
}

// FixIsPrepared says that a stage's worktree is still the one that was made ready for the fix under way.
func (r Run) FixIsPrepared(stage issue.Stage) bool {
	fix := r.s.loop(stage).Fix
	worktree, _ := r.Worktree(r.s.worktreeOf(stage))
	return fix != nil && fix.Prepared && fix.Losses == worktree.Losses
}

// FixHoldsWorktree says that the uncommitted edits in a stage's worktree are a fixer's, or a test that waits for its fix.
func (r Run) FixHoldsWorktree(stage issue.Stage) bool {
	return r.FixIsPrepared(stage) && (len(r.s.loop(stage).Fix.Proved) > 0 || r.s.everAsked(r.FixKey(stage)))
}

// Fixable lists the issues that a fixer can take now.
func (r Run) Fixable(hasSkill bool) []issue.Issue { return r.s.fixable(hasSkill) }

func (s *state) fixable(hasSkill bool) []issue.Issue {
	open := s.pending(issue.Open)
	if hasSkill {
		return open
	}
	return slices.DeleteFunc(open, issue.Issue.NeedsSkill)
}

// gateReasons says what of the checks and QA a fixer may still be called for.
func (s *state) gateReasons() (reasons []protocol.FixReason) {
	if s.Gate.Retries > 0 && s.qaOpen() {
		reasons = append(reasons, protocol.ReasonQA)
	}
	if s.Gate.Retries > 0 && len(s.red()) > 0 {
		reasons = append(reasons, protocol.ReasonChecks)
	}
	return reasons
}

// FixBegan puts a fixer's call on record: for these issues, and for whatever the checks and QA object to.
type FixBegan struct{ Issues []string }

func (c FixBegan) applyTo(s *state) error {
	fix := &Fix{Issues: c.Issues, Reasons: s.gateReasons()}
	if len(c.Issues) > 0 {
		fix.Reasons = slices.Insert(fix.Reasons, 0, protocol.ReasonReview)
	}
	loop := s.activeLoop()
	if loop.Fix != nil || len(fix.Reasons) == 0 {
		return impossible("begin a fix now")
	}
	loop.Fix = fix
	loop.FixCalls++
	return nil
}

// FixPrepared says which proving tests are in the worktree, and which no longer fitted.
type FixPrepared struct {
	Start            git.ID
	Proved, Unplaced []string
}

func (c FixPrepared) applyTo(s *state) error {
	fix := s.activeLoop().Fix
	if fix == nil {
		return impossible("prepare a fix that has not begun")
	}
	fix.Prepared = true
	fix.Start = c.Start
	fix.Proved = c.Proved
	fix.Unplaced = c.Unplaced
	fix.Refusal.forgetEdits()
	fix.TestsKeptAfter = 0
	return s.editWorktree(s.worktreeOf(s.stage()), func(w *Worktree) { fix.Losses = w.Losses })
}

// TestsKept says that the fixer has left the proving tests whole. Until an agent is called again, only a hook or a person can change them.
type TestsKept struct{}

func (TestsKept) applyTo(s *state) error {
	fix := s.activeLoop().Fix
	if fix == nil {
		return impossible("vouch for a fix that has not begun")
	}
	fix.TestsKeptAfter = len(s.Calls)
	return nil
}

// FixEnded closes the fixer's call. Commit is empty if nothing was kept.
// A Refusal sends the issues to a person, and uses up the retries that the call was for.
type FixEnded struct {
	Commit  git.ID
	Refusal string
}

func (c FixEnded) applyTo(s *state) error {
	loop := s.activeLoop()
	fix := loop.Fix
	if fix == nil || c.Commit == "" && c.Refusal == "" {
		return impossible("end a fix with nothing to show")
	}
	if fix.Outdated {
		return impossible("end a fix whose issue has since been decided")
	}
	loop.Fix = nil
	for i := range s.Issues {
		if slices.Contains(fix.Issues, s.Issues[i].ID) {
			c.settle(&s.Issues[i])
		}
	}
	if fix.IsRetry() {
		c.useRetry(&s.Gate)
	}
	if c.Commit == "" {
		return nil
	}
	if c.Refusal == "" && len(fix.Issues) > 0 {
		loop.Fixes = append(loop.Fixes, MadeFix{Issues: fix.Issues, From: s.headUnderReview(), To: c.Commit})
		loop.Guarded = slices.Concat(loop.Guarded, fix.Proved, fix.Unplaced)
	}
	return s.setHead(s.worktreeOf(s.stage()), c.Commit)
}

func (c FixEnded) settle(one *issue.Issue) {
	one.Note = c.Refusal
	one.Edited = one.Edited || c.Commit != ""
	if c.Refusal != "" {
		one.State = issue.NeedsDecision
		return
	}
	one.State = issue.FixUnreviewed
	one.Tries++
}

func (c FixEnded) useRetry(gate *Gate) {
	gate.Retries--
	if c.Refusal != "" {
		gate.Retries = 0
	}
	if c.Commit != "" {
		gate.QAOpen = false
	}
}

// FixAbandoned gives up a stage's fixer's call, if one is under way.
type FixAbandoned struct{ Stage issue.Stage }

func (c FixAbandoned) applyTo(s *state) error {
	s.loop(c.Stage).Fix = nil
	return nil
}
