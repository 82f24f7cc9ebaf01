package pipeline

import (
	"context"
	"os"
	"path/filepath"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/proc"
	"twofold/internal/result"
	"twofold/internal/session"
	"twofold/internal/store"
)

// own finds a run and takes its lock. What a dead owner left running is ended first.
func (p Project) own(ctx context.Context, prefix string, applies func(*store.Run) bool) (*store.Run, *store.Owner, error) {
	found, err := p.Store.Find(prefix, p.Repo.Path, applies)
	if err != nil {
		return nil, nil, err
	}
	owner, err := p.Store.Own(ctx, found.ID)
	if err != nil {
		return nil, nil, err
	}
	run, err := owner.Read()
	if err != nil {
		owner.Release()
		return nil, nil, err
	}
	if run.Outcome == result.Interrupted {
		proc.Sweep(owner.Dir())
	}
	return run, owner, nil
}

// takeOver returns the project as the run's own checkout sees it, which may be another than this one,
// and clears away what a killed owner left in git's way.
func (p Project) takeOver(ctx context.Context, run *store.Run) (Project, error) {
	if run.Checkout != p.Repo.Path && !run.Homeless() {
		repo, err := git.Open(ctx, run.Checkout)
		if err != nil {
			return p, err
		}
		if repo.CommonDir != p.Repo.CommonDir {
			return p, fault.New(fault.Usage, "this repository is a copy, and run "+run.ID+" belongs to the one in "+run.Checkout, "go on with it there")
		}
		p.Repo = repo
	}
	if run.HasWorktree(p.Repo.Path) {
		return p, fault.New(fault.Usage, "the checkout "+run.Checkout+" is gone, and this is only the run's worktree", "run the command in a checkout of your own")
	}
	if run.Checkout = p.Repo.Path; run.Outcome != result.Interrupted {
		return p, nil
	}
	// git refuses to list or add worktrees while the record of one is half written.
	for _, worktree := range run.Worktrees {
		if !worktree.Made {
			if err := p.Repo.RemoveWorktree(ctx, p.Repo.Worktree(filepath.Join(run.WorktreeRoot, worktree.Name))); err != nil {
				return p, err
			}
		}
	}
	_ = os.RemoveAll(run.ScratchDir())
	return p, p.Repo.ClearSharedLocks(ctx, run.Started, run.Updated.Add(session.HookPatience))
}
