package workspace

import (
	"context"
	"errors"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/run"
)

// RunVariable tells a pre-push hook that the commit has passed this run, so that it need not have it reviewed again.
const RunVariable = "TWOFOLD_RUN"

// VetPush runs the user's pre-push hook on the workspace's head. Whatever the hook changes there is set aside, and not pushed.
func (w *Workspace) VetPush(ctx context.Context, push git.Push) error {
	hooks := w.hooks(ctx)
	if !hooks.Has(git.PrePush) {
		return nil
	}
	if err := w.prepareUnlessDone(ctx); err != nil {
		return err
	}
	err := w.Chore(ctx, func(git.Worktree) ([]run.Change, error) {
		return nil, w.set.Guard.Beside(ctx, func(env []string) error {
			return hooks.BeforePush(ctx, push, append(env, RunVariable+"="+w.run().ID())...)
		})
	})
	if refusal, refused := errors.AsType[*git.Refusal](err); refused {
		return fault.New(fault.Git, w.set.Secrets.String(refusal.Error()),
			"mend what it objects to, in the run's worktree or with `twofold revise`, then resume")
	}
	if err != nil {
		return err
	}
	_, err = w.SetAside(ctx, "the pre-push hook")
	return err
}
