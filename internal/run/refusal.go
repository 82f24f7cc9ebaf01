package run

import (
	"fmt"

	"twofold/internal/git"
)

// Refusal is how a subtask's edits, or a fix's, have fared with the pre-commit hook.
type Refusal struct {
	// Tree is what the hook last refused.
	Tree git.ID `json:"tree,omitempty"`
	// Output is what it printed, until a fixer has answered.
	Output string `json:"output,omitempty"`
	// Calls counts the fixer's calls. Used counts those since the run last stopped for the hook.
	Calls int `json:"calls,omitempty"`
	Used  int `json:"used,omitempty"`
}

// Waits says that a fixer is to be called, or has yet to answer.
func (r Refusal) Waits() bool { return r.Output != "" }

// forgetEdits is for a worktree that has lost the refused edits.
func (r *Refusal) forgetEdits() {
	r.Tree = ""
	r.Output = ""
}

// RefusalIn returns the record of the edits in a worktree, and the key of the fixer's latest call for them.
func (r Run) RefusalIn(worktree string) (refusal Refusal, key string) {
	found, owner := r.s.refusalIn(worktree)
	if found == nil {
		return refusal, ""
	}
	return *found, fmt.Sprintf("hook-%s-%d", owner, found.Calls)
}

// refusalIn also names the call that made the edits. It returns nil if they are neither a subtask's nor a fix's.
func (s *state) refusalIn(worktree string) (refusal *Refusal, owner string) {
	if s.Loop.Fix != nil && worktree == s.ID {
		return &s.Loop.Fix.Refusal, fmt.Sprintf("fix-%d", s.Loop.FixCalls)
	}
	if s.Build == nil {
		return nil, ""
	}
	for i := range s.Build.Subtasks {
		if s.Build.Subtasks[i].Worktree == worktree {
			return &s.Build.Subtasks[i].Refusal, fmt.Sprintf("code-%d", i+1)
		}
	}
	return nil, ""
}

func (s *state) editRefusal(worktree string, edit func(*Refusal)) error {
	refusal, _ := s.refusalIn(worktree)
	if refusal == nil {
		return impossible("mend a commit that nobody is making in " + worktree)
	}
	edit(refusal)
	return nil
}

// HookRefused puts a fixer's call on record, for the edits in a worktree. Output must not be empty.
type HookRefused struct {
	Worktree string
	Tree     git.ID
	Output   string
}

func (c HookRefused) applyTo(s *state) error {
	return s.editRefusal(c.Worktree, func(refusal *Refusal) {
		refusal.Tree = c.Tree
		refusal.Output = c.Output
		refusal.Calls++
		refusal.Used++
	})
}

// RefusalAnswered says that the fixer is done, and the commit is to be tried again.
type RefusalAnswered struct{ Worktree string }

func (c RefusalAnswered) applyTo(s *state) error {
	return s.editRefusal(c.Worktree, func(refusal *Refusal) { refusal.Output = "" })
}

// RefusalStands says that the run stops for the hook. If it is resumed, the fixer has all its tries again.
type RefusalStands struct {
	Worktree string
	Tree     git.ID
}

func (c RefusalStands) applyTo(s *state) error {
	return s.editRefusal(c.Worktree, func(refusal *Refusal) {
		refusal.Tree = c.Tree
		refusal.Output = ""
		refusal.Used = 0
	})
}
