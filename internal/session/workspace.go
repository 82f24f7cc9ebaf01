package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/store"
	"twofold/internal/text"
)

// Workspace is a worktree of the run, with what the state knows about it.
type Workspace struct {
	git.Worktree
	// Branch is the run's branch for its own worktree. The others are detached.
	Branch git.Branch

	session *Session
	state   *store.Worktree
	opened  sync.Once
	openErr error
	// readers holds the keys of the read-only calls since ReadOnly last looked.
	readers []Ask
}

// Name is the workspace's name in the state.
func (w *Workspace) Name() string { return w.state.Name }

// Head is the commit that the workspace is known to be at.
func (w *Workspace) Head() git.ID { return w.state.Head }

// SetHead records a new head. Call it inside Session.Update.
func (w *Workspace) SetHead(head git.ID) { w.state.Head = head }

// Losses counts how often the worktree was deleted by hand.
func (w *Workspace) Losses() int { return w.state.Losses }

// Main opens the worktree that has the run's branch.
func (s *Session) Main(ctx context.Context) (*Workspace, error) {
	return s.Workspace(ctx, s.Run.ID, "")
}

// Workspace opens the named worktree, making it at the given commit if the run has none of that name.
func (s *Session) Workspace(ctx context.Context, name string, at git.ID) (*Workspace, error) {
	var w *Workspace
	s.View(func() {
		if w = s.workspaces[name]; w != nil {
			return
		}
		index := slices.IndexFunc(s.Run.Worktrees, func(known *store.Worktree) bool { return known.Name == name })
		if index < 0 {
			index = len(s.Run.Worktrees)
			s.Run.Worktrees = append(s.Run.Worktrees, &store.Worktree{Name: name, Head: at})
		}
		w = &Workspace{Worktree: s.Repo.Worktree(filepath.Join(s.Run.WorktreeRoot, name)), session: s, state: s.Run.Worktrees[index]}
		if index == 0 {
			w.Branch = s.Run.Branch
		}
		if s.workspaces == nil {
			s.workspaces = map[string]*Workspace{}
		}
		s.workspaces[name] = w
	})
	w.opened.Do(func() { w.openErr = w.open(ctx) })
	return w, w.openErr
}

func (w *Workspace) open(ctx context.Context) error {
	if w.Branch != "" {
		w.session.Repo.ClearBranchLock(w.Branch)
	}
	if w.state.Made && w.Exists() {
		if err := errors.Join(w.relink(), w.ClearLocks()); err != nil {
			return err
		}
		if err := w.reviveBranch(ctx); err != nil {
			return err
		}
		return w.abandonChore(ctx)
	}
	lost := w.state.Made
	if entries, _ := os.ReadDir(w.Path); lost && len(entries) > 0 {
		return fault.New(fault.Git, "git no longer knows the worktree "+w.Path+", and it may hold work",
			"move that directory away, then resume: the worktree is made again from the run's last commit")
	}
	if lost {
		w.session.Warn("The worktree " + w.Path + " was deleted, so it was made again from its last commit.")
	}
	// The record comes first, so that a half-made worktree can always be found.
	err := w.session.Update(func() {
		if lost {
			w.state.Losses++
		}
		w.state.Made, w.state.Chore, w.state.SetUpAt, w.state.Foreign, w.state.Installed = false, "", "", nil, nil
	})
	if err != nil {
		return err
	}
	if err := w.make(ctx); err != nil {
		return errors.Join(err, w.session.Repo.RemoveWorktree(context.WithoutCancel(ctx), w.Worktree))
	}
	return w.session.Update(func() { w.state.Made = true })
}

// relink is safe among the calls that share a workspace.
func (w *Workspace) relink() (err error) {
	w.session.View(func() { err = w.Relink() })
	return err
}

// reviveBranch makes the run's branch again if it was deleted from under its worktree.
func (w *Workspace) reviveBranch(ctx context.Context) error {
	if w.Branch == "" {
		return nil
	}
	if tip, err := w.Tip(ctx, w.Branch); err != nil || tip != "" {
		return err
	}
	w.session.Warn(fmt.Sprintf("The branch %s was deleted, so it was made again from the run's last commit.", w.Branch))
	return w.session.Repo.MoveBranch(ctx, w.Branch, "", w.Head())
}

func (w *Workspace) make(ctx context.Context) error {
	repo, at := w.session.Repo, w.Head()
	if w.Branch != "" {
		// A person may have committed on the branch while it had no worktree.
		tip, err := repo.Tip(ctx, w.Branch)
		if err != nil {
			return err
		}
		if tip != "" {
			at = tip
		}
	}
	if err := repo.RemoveWorktree(ctx, w.Worktree); err != nil {
		return err
	}
	if err := repo.AddWorktree(ctx, w.Worktree, at); err != nil {
		return err
	}
	return w.Reset(ctx, w.Branch, at)
}

// Chore does Twofold's own work in the workspace, which must hold nobody's uncommitted edits.
// work returns the change to record with its end. If it fails or is killed, the workspace goes back to its head.
func (w *Workspace) Chore(ctx context.Context, kind store.Chore, work func() (record func(), err error)) error {
	if err := w.session.Update(func() { w.state.Chore = kind }); err != nil {
		return err
	}
	record, err := work()
	if err != nil {
		record = nil
		if errors.Join(w.ClearLocks(), w.Restore(context.WithoutCancel(ctx), w.Head())) != nil {
			return err // The chore stays on record, and the next owner tidies up.
		}
	}
	return errors.Join(err, w.session.Update(func() {
		w.state.Chore = ""
		if record != nil {
			record()
		}
	}))
}

// MoveTo makes the workspace hold exactly a commit, and records that together with also.
func (w *Workspace) MoveTo(ctx context.Context, commit git.ID, also func()) error {
	return w.Chore(ctx, store.ChoreGit, func() (func(), error) {
		return func() { w.SetHead(commit); also() }, w.Restore(ctx, commit)
	})
}

// abandonChore undoes what a killed chore left. A person may have been there since, so it is kept as a patch.
func (w *Workspace) abandonChore(ctx context.Context) error {
	if w.state.Chore == "" {
		return nil
	}
	back := w.Head()
	if w.state.Chore == store.ChoreCommands && w.Branch != "" {
		tip, err := w.Tip(ctx, w.Branch)
		if err != nil {
			return err
		}
		back = cmp.Or(tip, back)
	}
	patch, err := w.SetAside(ctx, back)
	if err != nil {
		return err
	}
	if patch != "" && w.Branch != "" {
		w.session.Warn(fmt.Sprintf("Twofold was killed while it was changing a worktree, so what it found there was not committed. If any of it is yours: git apply %s", text.ShellWord(patch)))
	}
	return w.session.Update(func() { w.state.Chore = "" })
}

// Drop removes the named worktree and whatever is in it.
func (s *Session) Drop(ctx context.Context, name string) error {
	var state *store.Worktree
	err := s.Update(func() {
		delete(s.workspaces, name)
		if index := slices.IndexFunc(s.Run.Worktrees, func(known *store.Worktree) bool { return known.Name == name }); index >= 0 {
			state = s.Run.Worktrees[index]
			state.Made = false
		}
	})
	if err != nil || state == nil {
		return err
	}
	if err := s.Repo.RemoveWorktree(ctx, s.Repo.Worktree(filepath.Join(s.Run.WorktreeRoot, name))); err != nil {
		return err
	}
	if name == s.Run.ID {
		return nil
	}
	return s.Update(func() {
		s.Run.Worktrees = slices.DeleteFunc(s.Run.Worktrees, func(known *store.Worktree) bool { return known == state })
	})
}

// DropOthers removes every worktree but the run's own.
func (s *Session) DropOthers(ctx context.Context) error {
	var drops []func() error
	s.View(func() {
		for _, worktree := range s.Run.Worktrees[1:] {
			drops = append(drops, func() error { return s.Drop(ctx, worktree.Name) })
		}
	})
	return Together(len(drops), drops...)
}
