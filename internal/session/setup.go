package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/result"
	"twofold/internal/store"
)

// SetUp makes the workspace ready to build: submodules, copied files and the setup commands.
// It does so once, and again only after a dependency manifest has changed. There may be no uncommitted work.
func (w *Workspace) SetUp(ctx context.Context) error {
	due, err := w.setUpDue(ctx, w.Head())
	if err != nil || !due {
		return err
	}
	return w.Chore(ctx, store.ChoreCommands, func() (func(), error) {
		// The checks run on the branch, where strays must not pass for setup's. A blocked coder may have been given some.
		if w.Branch != "" {
			if _, err := w.removeStrays(ctx, w.state.Installed); err != nil {
				return nil, err
			}
		}
		return nil, w.setUp(ctx, w.Head())
	})
}

func (w *Workspace) setUpDue(ctx context.Context, commit git.ID) (bool, error) {
	if w.state.SetUpAt == "" || w.state.SetUpAt == commit {
		return w.state.SetUpAt == "", nil
	}
	changes, err := w.Changes(ctx, w.state.SetUpAt, commit)
	return slices.ContainsFunc(changes, func(c git.Change) bool { return c.Submodule || project.IsManifest(c.Path) }), err
}

func (w *Workspace) setUp(ctx context.Context, commit git.ID) error {
	s := w.session
	if err := w.InitSubmodules(ctx, s.Repo.Path); err != nil {
		return fault.New(fault.Setup, "the submodules cannot be checked out: "+err.Error(), "run `git submodule update --init --recursive` in your checkout, then resume")
	}
	copies, err := s.Repo.Untracked(ctx, s.Run.Config.Copy)
	if err != nil {
		return err
	}
	// On record before they exist, so that a secret is never taken for work.
	if err := w.addForeign(copies, w.state.SetUpAt); err != nil {
		return err
	}
	if err := project.Copy(s.Repo.Path, w.Path, copies); err != nil {
		return err
	}
	if len(s.Run.Config.Setup) == 0 && len(copies) == 0 {
		s.View(func() { w.state.Installed = nil })
		return w.addForeign(nil, commit)
	}
	for _, command := range s.Run.Config.Setup {
		outcome, err := w.shell(ctx, "setup", command)
		if err != nil {
			return err
		}
		if !outcome.Passed {
			return &setupError{outcome, fault.New(fault.Setup, fmt.Sprintf("setup failed: %s\n%s", command, outcome.Output), w.setupCure(commit))}
		}
	}
	if err := w.Reset(ctx, w.branchAt(commit), commit); err != nil {
		return err
	}
	written, err := w.Work(ctx)
	if err = errors.Join(err, w.noteInstalled(ctx)); err != nil {
		return err
	}
	return w.addForeign(pathsOf(written), commit)
}

// setupError is a setup command that ran and failed.
type setupError struct {
	outcome result.Check
	cause   error
}

func (e *setupError) Error() string { return e.cause.Error() }
func (e *setupError) Unwrap() error { return e.cause }

func (w *Workspace) setupCure(commit git.ID) string {
	run, cure := w.session.Run, "mend the cause and resume; after changing `setup` or `copy` in the config, add --reconfigure"
	if run.Build == nil || commit == run.Base {
		return cure
	}
	return "if the change altered the dependencies but not the lock file, install them in " + filepath.Join(run.WorktreeRoot, run.ID) + " and resume\notherwise " + cure
}

func (w *Workspace) addForeign(paths []string, setUpAt git.ID) error {
	w.session.View(func() { w.state.Foreign, w.state.SetUpAt = union(w.state.Foreign, paths), setUpAt })
	if len(paths) == 0 {
		return nil
	}
	return w.session.Update(func() {})
}
