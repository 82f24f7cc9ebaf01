package pipeline

import (
	"cmp"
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
	d.project.endSessions(ctx, delivered.ID(), delivered.Config())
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

// isNameReused says that the branch which the user named for a finished run may now be somebody else's. In doubt it is.
func (p Project) isNameReused(ctx context.Context, stored run.Run) bool {
	if stored.Build().BranchName == "" || !stored.Outcome().Finished() {
		return false
	}
	tip, _ := p.Repo.Tip(ctx, stored.Branch())
	if tip == "" || tip == stored.Head() || tip == stored.Pull().MergedAt {
		return false
	}
	// Once the change is merged, every new branch descends from its head.
	base, _ := p.Repo.Resolve(ctx, stored.BaseRef())
	isInBase, _ := p.Repo.Contains(ctx, cmp.Or(base, stored.Base()), stored.Head())
	buildsOnHead, _ := p.Repo.Contains(ctx, tip, stored.Head())
	return stored.Delivery().Done || isInBase || !buildsOnHead
}
