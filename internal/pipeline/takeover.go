package pipeline

import (
	"cmp"
	"context"
	"os"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/proc"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/workspace"
)

// own finds a run and takes its lock. What a dead owner left running is ended first.
func (p Project) own(ctx context.Context, prefix string, applies func(run.Run) bool) (*store.Owner, error) {
	found, err := p.Store.Find(prefix, p.Repo.Path, applies)
	if err != nil {
		return nil, err
	}
	owner, err := p.Store.Own(ctx, found.ID())
	if err != nil {
		return nil, err
	}
	if err := owner.Read(); err != nil {
		owner.Release()
		return nil, err
	}
	if owner.Run().Outcome() == result.Interrupted {
		proc.Sweep(owner.Dir())
	}
	return owner, nil
}

// takeOver returns the project as the run sees it, from its own checkout and with its own config file,
// and clears away what a killed owner left in git's way.
func (p Project) takeOver(ctx context.Context, stopped run.Run) (_ Project, err error) {
	p.ConfigFile = cmp.Or(p.ConfigFile, stopped.ConfigFile())
	p.Repo, err = p.checkoutOf(ctx, stopped)
	if err != nil || stopped.Outcome() != result.Interrupted {
		return p, err
	}
	// Spares that cannot be removed are no reason to hold this run up: prune reports them.
	_ = workspace.ClearSpares(ctx, p.Repo, p.Store)
	deeds := store.DeedsIn(p.Store.RunDir(stopped.ID()))
	// git refuses to list or add worktrees while the record of one is half written.
	for _, worktree := range stopped.Worktrees() {
		if worktree.Made || !workspace.Owns(stopped, deeds, worktree.Name) {
			continue
		}
		if err := p.Repo.RemoveWorktree(ctx, p.Repo.Worktree(stopped.PathOf(worktree.Name))); err != nil {
			return p, err
		}
	}
	_ = os.RemoveAll(stopped.ScratchDir())
	p.Repo.ClearHoldLocks(stopped.ID())
	return p, p.Repo.ClearSharedLocks(ctx, stopped.Started(), stopped.Driven().Add(workspace.HookPatience))
}

// checkoutOf is the run's own checkout, or this one if that is gone.
func (p Project) checkoutOf(ctx context.Context, stopped run.Run) (git.Repo, error) {
	checkout := stopped.Checkout()
	switch {
	case checkout == p.Repo.Path:
		return p.Repo, nil
	case store.CheckoutIsGone(stopped) && stopped.HasWorktreeAt(p.Repo.Path):
		return p.Repo, fault.New(fault.Usage, "the checkout "+checkout+" is gone, and this is only the run's worktree", "run the command in a checkout of your own")
	case store.CheckoutIsGone(stopped):
		return p.Repo, nil
	}
	repo, err := git.Open(ctx, checkout)
	if err == nil && repo.CommonDir != p.Repo.CommonDir {
		return p.Repo, fault.New(fault.Usage, "this repository is a copy, and run "+stopped.ID()+" belongs to the one in "+checkout, "go on with it there")
	}
	return repo, err
}
