package run

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"twofold/internal/git"
)

// Chore is what Twofold itself is doing in a worktree. If it dies meanwhile, the uncommitted files there are set aside, not committed.
type Chore string

// The chores.
const (
	ChoreCommands Chore = "commands"
	ChoreGit      Chore = "git"
)

// Worktree is the record of one of the run's worktrees.
type Worktree struct {
	// Name is also its directory's name under the run's WorktreeRoot, unless Dir is set.
	Name string `json:"name"`
	// Dir names a directory of a queue, which bears no run's name because it passes from run to run.
	Dir  string `json:"dir,omitempty"`
	Head git.ID `json:"head"`
	Made bool   `json:"made,omitempty"`
	// Losses counts how often it was deleted by hand, and with it any uncommitted edits.
	Losses int   `json:"losses,omitempty"`
	Chore  Chore `json:"chore,omitempty"`
	// SetUpAt is the commit for which copy and setup last ran.
	SetUpAt git.ID `json:"set_up_at,omitempty"`
	// Provided lists, sorted, the files that copy and setup wrote. They are never committed.
	Provided []string `json:"foreign,omitempty"`
	// Installed and InstalledAt say what setup had made, and by when, in a worktree that has no ledger yet.
	Installed   []string  `json:"installed,omitempty"`
	InstalledAt time.Time `json:"installed_at,omitzero"`
}

// Worktrees begins with the run's own, which is named after the run.
func (r Run) Worktrees() []Worktree { return slices.Clone(r.s.Worktrees) }

// Worktree finds the record with this name.
func (r Run) Worktree(name string) (worktree Worktree, found bool) {
	if at := r.s.worktreeAt(name); at >= 0 {
		return r.s.Worktrees[at], true
	}
	return worktree, false
}

// PathOf is the directory of the worktree with this name.
func (r Run) PathOf(name string) string {
	record, _ := r.Worktree(name)
	return filepath.Join(r.s.WorktreeRoot, cmp.Or(record.Dir, name))
}

// QueueDir names a directory of a queue. No run's id begins as it does.
func QueueDir(random [6]byte) string { return fmt.Sprintf("queue-%x", random) }

var queueDir = regexp.MustCompile(`^queue-[0-9a-f]{12}$`)

// IsQueueDir recognises the names that QueueDir gives.
func IsQueueDir(name string) bool { return queueDir.MatchString(name) }

// HasWorktreeAt says whether one of the run's worktrees is at this path.
func (r Run) HasWorktreeAt(path string) bool {
	return slices.ContainsFunc(r.s.Worktrees, func(w Worktree) bool { return r.PathOf(w.Name) == path })
}

// PlanWorktree names the worktree in which the plan is made and reviewed.
func (r Run) PlanWorktree() string { return r.s.planWorktree() }

func (s *state) planWorktree() string { return s.ID + ".plan" }

// CoderWorktree names one of the coders' worktrees.
func (r Run) CoderWorktree(number int) string { return fmt.Sprintf("%s.coder%d", r.s.ID, number) }

// CoderWorktrees names those that are on record.
func (r Run) CoderWorktrees() (names []string) {
	for _, worktree := range r.s.Worktrees {
		if strings.HasPrefix(worktree.Name, r.s.ID+".coder") {
			names = append(names, worktree.Name)
		}
	}
	return names
}

func (s *state) worktreeAt(name string) int {
	return slices.IndexFunc(s.Worktrees, func(w Worktree) bool { return w.Name == name })
}

func (s *state) editWorktree(name string, edit func(*Worktree)) error {
	at := s.worktreeAt(name)
	if at < 0 {
		return impossible("use the unknown worktree " + name)
	}
	edit(&s.Worktrees[at])
	return nil
}

// WorktreeWanted is recorded before a worktree is made, so that a half-made one can always be found.
// One that is on record keeps its head. If it had been made, it was lost.
type WorktreeWanted struct {
	Name string
	At   git.ID
	// Dir is set in a queue.
	Dir string
}

func (c WorktreeWanted) applyTo(s *state) error {
	if s.worktreeAt(c.Name) < 0 {
		s.Worktrees = append(s.Worktrees, Worktree{Name: c.Name, Dir: c.Dir, Head: c.At})
		return nil
	}
	return s.editWorktree(c.Name, func(w *Worktree) {
		if w.Made {
			w.Losses++
		}
		*w = Worktree{Name: w.Name, Dir: c.Dir, Head: w.Head, Losses: w.Losses}
	})
}

// WorktreeMade says that a worktree is whole.
type WorktreeMade struct{ Name string }

func (c WorktreeMade) applyTo(s *state) error {
	return s.editWorktree(c.Name, func(w *Worktree) { w.Made = true })
}

// WorktreeEmptied says that a worktree holds nobody's work, and is about to be deleted or passed on.
type WorktreeEmptied struct{ Name string }

func (c WorktreeEmptied) applyTo(s *state) error {
	return s.editWorktree(c.Name, func(w *Worktree) { w.Made = false })
}

// WorktreeRemoved forgets a worktree. Of the run's own it forgets only the directory, since that record holds the run's head.
type WorktreeRemoved struct{ Name string }

func (c WorktreeRemoved) applyTo(s *state) error {
	switch at := s.worktreeAt(c.Name); {
	case at == 0:
		s.Worktrees[0].Dir = ""
	case at > 0:
		s.Worktrees = slices.Delete(s.Worktrees, at, at+1)
	}
	return nil
}

// ChoreBegan is recorded before Twofold itself changes a worktree.
type ChoreBegan struct {
	Worktree string
	Chore    Chore
}

func (c ChoreBegan) applyTo(s *state) error {
	return s.editWorktree(c.Worktree, func(w *Worktree) { w.Chore = c.Chore })
}

// ChoreEnded says that uncommitted files in the worktree are somebody's work again.
type ChoreEnded struct{ Worktree string }

func (c ChoreEnded) applyTo(s *state) error {
	return s.editWorktree(c.Worktree, func(w *Worktree) { w.Chore = "" })
}

// WorktreeMoved gives a coder's worktree another commit. The run's own head moves only through changes that say why.
type WorktreeMoved struct {
	Name string
	To   git.ID
}

func (c WorktreeMoved) applyTo(s *state) error {
	if c.Name == s.ID {
		return impossible("move its head for no reason")
	}
	return s.setHead(c.Name, c.To)
}

func (s *state) setHead(worktree string, head git.ID) error {
	return s.editWorktree(worktree, func(w *Worktree) { w.Head = head })
}

// SetupUndone is recorded before what copy and setup made is removed.
type SetupUndone struct{ Worktree string }

func (c SetupUndone) applyTo(s *state) error {
	return s.editWorktree(c.Worktree, func(w *Worktree) { w.SetUpAt = "" })
}

// FilesProvided adds to the files that copy and setup wrote. Copies are recorded before they exist, so that a secret is never taken for work.
type FilesProvided struct {
	Worktree string
	Files    []string
}

func (c FilesProvided) applyTo(s *state) error {
	return s.editWorktree(c.Worktree, func(w *Worktree) { w.Provided = union(w.Provided, c.Files) })
}

// SetUp says that copy and setup have run for a commit, and that the worktree's ledger has what they made.
type SetUp struct {
	Worktree string
	At       git.ID
}

func (c SetUp) applyTo(s *state) error {
	return s.editWorktree(c.Worktree, func(w *Worktree) {
		w.SetUpAt = c.At
		w.Installed = nil
		w.InstalledAt = time.Time{}
	})
}
