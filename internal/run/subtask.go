package run

import (
	"fmt"
	"slices"

	"twofold/internal/git"
	"twofold/internal/protocol"
)

// Subtask is one coder's progress.
type Subtask struct {
	protocol.Subtask
	// Worktree names the one that holds its edits, until they are on the branch.
	Worktree string `json:"worktree,omitempty"`
	// Losses is that worktree's count when the subtask last found it whole.
	Losses int `json:"losses,omitempty"`
	// Attempt counts the answers that did not finish it.
	Attempt int `json:"attempt,omitempty"`
	// Idle says that a coder once called it done without changing anything.
	Idle    bool   `json:"idle,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Question is what the coder is blocked on, and Asked the last one that a person has answered.
	Question string `json:"question,omitempty"`
	Asked    string `json:"asked,omitempty"`
	// IsRevision says that its description is a person's revision of the task.
	IsRevision bool `json:"revision,omitempty"`
	// Work is a private commit of the coder's edits. Once it is set the coder is not needed again.
	Work git.ID `json:"work,omitempty"`
	// Replay says that the worktree does not hold Work's edits, which are to be applied again.
	Replay    bool      `json:"replay,omitempty"`
	Conflict  *Conflict `json:"conflict,omitempty"`
	Commit    git.ID    `json:"commit,omitempty"`
	Unplanned []string  `json:"unplanned,omitempty"`
	Refusal   Refusal   `json:"hook_refusal,omitzero"`
}

// Subtask returns the one with this id, which must be in the plan.
func (r Run) Subtask(id string) Subtask { return r.Build().Subtasks[r.s.subtaskAt(id)] }

// SubtaskNumber is a subtask's place in the plan. It names the subtask's calls, since an id is a model's text.
func (r Run) SubtaskNumber(id string) int { return r.s.subtaskAt(id) + 1 }

// HoldsSubtask says that a worktree has the edits of a subtask that is not on the branch yet.
func (r Run) HoldsSubtask(worktree string) bool {
	return slices.ContainsFunc(r.Build().Subtasks, func(subtask Subtask) bool { return subtask.Worktree == worktree })
}

func (s *state) subtaskAt(id string) int {
	return slices.IndexFunc(s.Build.Subtasks, func(subtask Subtask) bool { return subtask.ID == id })
}

func (s *state) editSubtask(id string, edit func(*Subtask) error) error {
	if s.Step != StepCode || s.subtaskAt(id) < 0 {
		return impossible(fmt.Sprintf("work on the subtask %q now", id))
	}
	return edit(&s.Build.Subtasks[s.subtaskAt(id)])
}

// SubtaskPlaced gives a subtask a worktree, or the same one after it was lost. Work that was captured is then replayed.
type SubtaskPlaced struct{ ID, Worktree string }

func (c SubtaskPlaced) applyTo(s *state) error {
	return s.editSubtask(c.ID, func(subtask *Subtask) error {
		subtask.Worktree = c.Worktree
		subtask.Conflict = nil
		subtask.Refusal.forgetEdits()
		subtask.Replay = subtask.Work != ""
		return s.editWorktree(c.Worktree, func(w *Worktree) { subtask.Losses = w.Losses })
	})
}

// CoderFellShort counts an answer that did not finish a subtask. Idle says that it claimed to, and changed nothing.
type CoderFellShort struct {
	ID   string
	Idle bool
	// Question is what it needs a person for.
	Question string
}

func (c CoderFellShort) applyTo(s *state) error {
	return s.editSubtask(c.ID, func(subtask *Subtask) error {
		subtask.Attempt++
		subtask.Question = c.Question
		subtask.Idle = subtask.Idle || c.Idle
		return nil
	})
}

// WorkCaptured says that a subtask's edits are in a private commit.
type WorkCaptured struct {
	ID        string
	Work      git.ID
	Summary   string
	Unplanned []string
}

func (c WorkCaptured) applyTo(s *state) error {
	return s.editSubtask(c.ID, func(subtask *Subtask) error {
		subtask.Work = c.Work
		subtask.Question = ""
		subtask.Summary = c.Summary
		subtask.Unplanned = c.Unplanned
		subtask.Conflict = nil
		return nil
	})
}

// ReplayBegan is recorded before a subtask's edits are taken out of its worktree.
type ReplayBegan struct{ ID string }

func (c ReplayBegan) applyTo(s *state) error {
	return s.editSubtask(c.ID, func(subtask *Subtask) error {
		subtask.Replay = true
		return nil
	})
}

// Replayed says that a subtask's edits now lie on top of another commit, or conflict with it.
type Replayed struct {
	ID    string
	Onto  git.ID
	Clash Clash
}

func (c Replayed) applyTo(s *state) error {
	return s.editSubtask(c.ID, func(subtask *Subtask) error {
		subtask.Replay = false
		if len(c.Clash.Files) > 0 {
			subtask.Conflict = &Conflict{Key: fmt.Sprintf("conflict-%d-%s", s.subtaskAt(c.ID)+1, c.Onto.Short()), Clash: c.Clash}
		}
		return s.setHead(subtask.Worktree, c.Onto)
	})
}

// SubtaskCommitted moves the run's head to a subtask's commit.
type SubtaskCommitted struct {
	ID     string
	Commit git.ID
}

func (c SubtaskCommitted) applyTo(s *state) error {
	return s.editSubtask(c.ID, func(subtask *Subtask) error {
		worktree := subtask.Worktree
		subtask.Commit = c.Commit
		subtask.Worktree = ""
		s.Worktrees[0].Head = c.Commit
		return s.setHead(worktree, c.Commit)
	})
}

// SubtaskSkipped accepts that a subtask needs no change.
type SubtaskSkipped struct{ ID, Summary string }

func (c SubtaskSkipped) applyTo(s *state) error {
	return s.editSubtask(c.ID, func(subtask *Subtask) error {
		worktree := subtask.Worktree
		subtask.Summary = c.Summary
		subtask.Question = ""
		subtask.Worktree = ""
		return s.editWorktree(worktree, func(w *Worktree) { subtask.Commit = w.Head })
	})
}
