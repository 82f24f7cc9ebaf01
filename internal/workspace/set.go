// Package workspace keeps a run's worktrees, and is the one place that says whose file is whose.
// The checks see only the commit and what copy and setup made for it, and nothing else is deleted without a copy. It calls no agent.
package workspace

import (
	"context"
	"io"
	"os"
	"sync"

	"twofold/internal/agent/redact"
	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/parallel"
	"twofold/internal/run"
	"twofold/internal/safefile"
	"twofold/internal/store"
)

// Journal is the run that the worktrees belong to.
type Journal interface {
	Run() run.Run
	Apply(...run.Change) error
	// Dir is the run's directory, where copies are kept.
	Dir() string
	LogCommand(kind, label string) (output io.Writer, end func(failure string))
	Emit(event.Event)
	Say(line string)
	Note(line string)
	Warn(line string)
}

// Guard undoes what is done to the user's hooks and git config, which every worktree shares.
type Guard interface {
	// Around is for the project's commands, whose environment gets env.
	Around(ctx context.Context, do func(env []string) error) error
	// Beside is for agents and hooks, which may go without env.
	Beside(ctx context.Context, do func(env []string) error) error
}

// Turns knows of the checks of all the repository's runs.
type Turns interface {
	BeginCheck(context.Context) (*store.Turn, error)
	BeginCheckAlone(context.Context) (*store.Turn, error)
}

// Set is the worktrees of one run. It is safe for concurrent use.
type Set struct {
	Journal Journal
	Repo    git.Repo
	Guard   Guard
	Turns   Turns
	// Secrets blanks keys in the output of commands.
	Secrets *redact.Redactor
	// Spares is nil outside a queue.
	Spares *Spares

	mutex  sync.Mutex
	opened map[string]*Workspace
	// batches guards the files that were taken out of the worktrees.
	batches sync.Mutex
	known   knownStyle
}

// Main opens the worktree that has the run's branch.
func (s *Set) Main(ctx context.Context) (*Workspace, error) {
	return s.Open(ctx, s.Journal.Run().ID(), "")
}

// Open opens the named worktree, making it at the given commit if the run has none of that name.
func (s *Set) Open(ctx context.Context, name string, at git.ID) (*Workspace, error) {
	w := s.named(name)
	w.opening.Do(func() { w.openErr = w.open(ctx, at) })
	return w, w.openErr
}

func (s *Set) named(name string) *Workspace {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if w := s.opened[name]; w != nil {
		return w
	}
	current := s.Journal.Run()
	w := &Workspace{set: s, name: name, tree: s.Repo.Worktree(current.PathOf(name))}
	if name == current.ID() {
		w.branch = current.Branch()
	}
	if s.opened == nil {
		s.opened = map[string]*Workspace{}
	}
	s.opened[name] = w
	return w
}

// Drop removes the named worktree, or gives it back to the queue, once whatever Twofold did not make there has been kept.
func (s *Set) Drop(ctx context.Context, name string) error {
	record, known := s.Journal.Run().Worktree(name)
	if !known {
		return nil
	}
	w := s.named(name)
	isThere := record.Made && w.isOwned() && hasEntries(w.Dir())
	if isThere {
		if _, err := s.Open(ctx, name, record.Head); err != nil {
			return err
		}
		if err := w.keepEverything(ctx); err != nil {
			return err
		}
	}
	if err := s.Journal.Apply(run.WorktreeEmptied{Name: name}); err != nil {
		return err
	}
	s.mutex.Lock()
	delete(s.opened, name)
	s.mutex.Unlock()
	if isThere && w.clearForNext(ctx) {
		return w.giveBack(ctx)
	}
	if w.spare != nil {
		s.Spares.writeOff()
	}
	if err := w.delete(ctx); err != nil {
		return err
	}
	return w.forget()
}

// forget ends the record of a worktree that the run no longer has.
func (w *Workspace) forget() error {
	isNamedForGood := w.branch != "" && w.record().Dir == ""
	if err := safefile.Remove(w.ledgerFile()); err != nil || isNamedForGood {
		return err
	}
	return w.set.Journal.Apply(run.WorktreeRemoved{Name: w.name})
}

// DropOthers removes every worktree but the run's own.
func (s *Set) DropOthers(ctx context.Context) error {
	var drops []func() error
	for _, worktree := range s.Journal.Run().Worktrees()[1:] {
		drops = append(drops, func() error { return s.Drop(ctx, worktree.Name) })
	}
	return parallel.All(drops...)
}

func hasEntries(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0
}
