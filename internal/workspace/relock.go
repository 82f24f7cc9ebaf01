package workspace

import (
	"context"
	"errors"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
)

// Relock runs the commands that bring the lock files in line with the head's manifests, and commits what they change.
// It returns the one that failed, if any did.
func (w *Workspace) Relock(ctx context.Context) (failed []result.Check, err error) {
	if len(w.run().Commands().Relock) == 0 {
		return nil, nil
	}
	failed, err = w.relockOnce(ctx)
	if err != nil || len(failed) == 0 {
		return failed, err
	}
	if failed[0].ExitCode == run.CommandNotFound {
		return nil, fault.New(fault.Setup, fmt.Sprintf("relock failed: %s\n%s", failed[0].Command, failed[0].Output),
			"install what is missing and resume, or set `relock` and resume with --reconfigure")
	}
	return w.relockOnce(ctx) // A registry may fail once.
}

func (w *Workspace) relockOnce(ctx context.Context) (failed []result.Check, err error) {
	if err := w.Sweep(ctx); err != nil {
		return nil, err
	}
	err = w.chore(ctx, run.ChoreCommands, func(git.Worktree) ([]run.Change, error) {
		failure := w.set.Guard.Around(ctx, func(env []string) (err error) {
			failed, err = w.runRelock(ctx, env)
			return err
		})
		ctx := outlasting(ctx, failure)
		if failure == nil && len(failed) == 0 {
			return w.commitRelock(ctx)
		}
		_, err := w.SetAside(ctx, "a `relock` that did not finish")
		return nil, errors.Join(failure, err, w.enterOutput(ctx, nil))
	})
	return failed, err
}

func (w *Workspace) runRelock(ctx context.Context, env []string) (failed []result.Check, err error) {
	// Setup cannot run before the lock files are right, but a registry's settings may be among the copied files.
	if w.record().SetUpAt == "" {
		if err := w.copyIn(ctx); err != nil {
			return nil, err
		}
	}
	return w.runUntilFailure(ctx, "relock", w.run().Commands().Relock, env)
}

// commitRelock takes all that the commands changed. What is no lock file, such as a tidied go.mod, is then reviewed.
func (w *Workspace) commitRelock(ctx context.Context) ([]run.Change, error) {
	work, err := w.Capture(ctx, KeepEndings)
	if err != nil {
		return nil, err
	}
	written := git.Paths(work.Changes)
	if err := w.enterOutput(ctx, nil); err != nil || len(written) == 0 {
		return nil, err
	}
	commit, err := w.Commit(ctx, "Update the lock files", "Written by relock: "+text.List(written))
	if err != nil {
		return nil, err
	}
	w.set.Journal.Say("Committed " + text.List(written) + ", which `relock` wrote for the change")
	return []run.Change{run.LocksCommitted{Commit: commit}}, nil
}
