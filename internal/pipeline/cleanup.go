package pipeline

import (
	"context"
	"fmt"

	"twofold/internal/deliver"
	"twofold/internal/run"
)

// cleanUp removes a delivered run's worktrees and refs, and its branch once nothing would be lost with it.
func (d driver) cleanUp(ctx context.Context) error {
	delivered := d.run()
	if err := d.project.remember(ctx, delivered); err != nil {
		d.owner.Warn("The memory was not updated: " + err.Error())
	}
	if err := d.workspaces.DropOthers(ctx); err != nil {
		return err
	}
	if err := d.workspaces.Drop(ctx, delivered.ID()); err != nil {
		return err
	}
	if delivered.Delivery().Done {
		_, why, err := d.project.dropBranch(ctx, delivered)
		if err != nil {
			return err
		}
		if why != "" {
			d.owner.Warn(fmt.Sprintf("The branch %s is kept, since %s.", delivered.Branch(), why))
		}
	}
	if err := d.project.Repo.Release(ctx, delivered.ID()); err != nil {
		return err
	}
	return d.owner.Apply(run.CleanedUp{})
}

// dropBranch deletes a finished run's branch, if there is one, or says why it stays.
func (p Project) dropBranch(ctx context.Context, finished run.Run) (deleted bool, why string, err error) {
	branch := finished.Branch()
	p.Repo.ClearBranchLock(branch)
	tip, err := p.Repo.Tip(ctx, branch)
	if err != nil || tip == "" || finished.HasLeft(tip) {
		return false, "", err
	}
	holder, held, err := p.Repo.Holder(ctx, branch)
	if err != nil || held {
		return false, "it is checked out in " + holder.Path, err
	}
	why, err = deliver.For(finished.Route()).Lacks(ctx, p.Repo, finished, tip)
	if err != nil || why != "" {
		return false, why, err
	}
	return true, "", p.Repo.DeleteBranch(ctx, branch, tip)
}
