package store

import (
	"slices"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

// Loop is the progress of one review loop.
type Loop struct {
	Type protocol.TargetType `json:"type,omitempty"`
	// TypeGiven says that Type does not follow from the files.
	TypeGiven bool             `json:"type_given,omitempty"`
	Team      []protocol.Focus `json:"team,omitempty"`
	// From is what a review of the whole target compares with: the base, or the empty tree for whole files.
	From  git.ID   `json:"from,omitempty"`
	Whole bool     `json:"whole,omitempty"`
	Paths []string `json:"paths,omitempty"`

	Rounds int `json:"rounds"`
	Limit  int `json:"limit"`
	// Judging is the commit of the round under way.
	Judging git.ID `json:"judging,omitempty"`
	// Reviewed is the commit that the next round compares with; empty when that is to see everything.
	Reviewed git.ID `json:"reviewed,omitempty"`
	// NotReviewed says why each left-out file was.
	NotReviewed map[string]string `json:"not_reviewed,omitempty"`
	// Proofs holds the attempts of the round under way, by the key of the prover's call.
	Proofs map[string]*ProofAttempt `json:"proofs,omitempty"`

	// Fix is the fixer's call that is under way; FixCalls counts those begun.
	Fix      *Fix `json:"fix,omitempty"`
	FixCalls int  `json:"fix_calls,omitempty"`
	// Fixes are the commits that fixed issues, which a later fix may not simply undo.
	Fixes []MadeFix `json:"fixes,omitempty"`
	// Guarded lists the issues whose proofs are on the branch as tests, which no fixer may weaken.
	Guarded []string `json:"guarded,omitempty"`
}

// Grant lets the loop have at least this many more rounds.
func (l *Loop) Grant(rounds int) { l.Limit = max(l.Limit, l.Rounds+rounds) }

// ProofAttempt is a prover's progress: first a private commit of its test, then what came of it.
type ProofAttempt struct {
	Commit git.ID       `json:"commit,omitempty"`
	Proof  *issue.Proof `json:"proof,omitempty"`
}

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
}

// MadeFix is the change that fixed some issues.
type MadeFix struct {
	Issues []string `json:"issues"`
	From   git.ID   `json:"from"`
	To     git.ID   `json:"to"`
}

// Gate is what the checks and QA have said of the change.
type Gate struct {
	// Retries is how many fixer's calls red checks and a failed QA may still have.
	Retries   int            `json:"retries"`
	CheckedAt git.ID         `json:"checked_at,omitempty"`
	Checks    []result.Check `json:"checks,omitempty"`
	// WasGreen says, for each check that a review has tried, whether it passed before Twofold could break it.
	WasGreen map[string]bool    `json:"was_green,omitempty"`
	QA       *protocol.QAAnswer `json:"qa,omitempty"`
	// QAOpen says that QA failed and nothing has been changed for it since.
	QAOpen bool `json:"qa_open,omitempty"`
	// Byproducts lists, sorted, the new files that the checks write, which are never committed.
	Byproducts []string `json:"byproducts,omitempty"`
	// Caught lists what QA found over the whole run.
	Caught []string `json:"caught,omitempty"`
}

// Red lists the failed checks that the change is to blame for.
func (g Gate) Red() []result.Check {
	return slices.DeleteFunc(slices.Clone(g.Checks), func(c result.Check) bool { return c.Passed || c.RedBefore })
}
