package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/proc"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/workspace"
)

// Discarded is what was thrown away.
type Discarded struct {
	ID string `json:"id"`
	// Head is where the run's branch was, if it had one.
	Head git.ID `json:"head,omitempty"`
	// KeptBranch has the name that the run's had, and is no longer the run's.
	KeptBranch git.Branch `json:"kept_branch,omitempty"`
}

// Discard removes a run with its worktrees, its copies and its branch, even if its state cannot be read.
func (p Project) Discard(ctx context.Context, prefix string) (Discarded, error) {
	id, err := p.Store.Match(prefix)
	if err != nil {
		return Discarded{}, err
	}
	owner, err := p.Store.Own(ctx, id)
	if err != nil {
		return Discarded{}, err
	}
	defer owner.Release()
	proc.Sweep(owner.Dir())
	root, recorded, err := p.worktreesOf(ctx, owner)
	if err != nil {
		return Discarded{}, err
	}
	branch, kept := p.branchOf(ctx, owner, id)
	holder, held, err := p.Repo.Holder(ctx, branch)
	if err != nil {
		return Discarded{}, err
	}
	if held && filepath.Dir(holder.Path) != root {
		return Discarded{}, fault.New(fault.Usage, "the branch "+string(branch)+" is checked out in "+holder.Path, "switch to another branch there first")
	}
	if err := p.removeWorktrees(ctx, root, id, recorded); err != nil {
		return Discarded{}, err
	}
	head, err := p.removeRefs(ctx, id, branch)
	if err != nil {
		return Discarded{}, err
	}
	p.endSessions(ctx, id, settingsOrDefault(owner))
	return Discarded{ID: id, Head: head, KeptBranch: kept}, owner.Delete()
}

func settingsOrDefault(owner *store.Owner) config.Config {
	if owner.Read() != nil {
		return config.Default()
	}
	return owner.Run().Config()
}

// branchOf is the name that the user gave the run's branch only while that is sure to be the run's.
func (p Project) branchOf(ctx context.Context, owner *store.Owner, id string) (own, kept git.Branch) {
	if owner.Read() != nil {
		return run.BranchOf(id), ""
	}
	if p.isNameReused(ctx, owner.Run()) {
		return run.BranchOf(id), owner.Run().Branch()
	}
	return owner.Run().Branch(), ""
}

// worktreesOf says where a run's worktrees are, and which are on record. It also undoes what a killed owner left outside them.
func (p Project) worktreesOf(ctx context.Context, owner *store.Owner) (root string, recorded []run.Worktree, err error) {
	if unreadable := owner.Read(); unreadable != nil {
		root, err = p.worktreeRoot()
		return root, nil, err
	}
	stopped := owner.Run()
	p, err = p.takeOver(ctx, stopped)
	if err != nil {
		return "", nil, err
	}
	return stopped.WorktreeRoot(), stopped.Worktrees(), p.guard(owner).Recover(ctx)
}

// removeWorktrees removes all that bears the run's name, on record or not, and what it has from a queue.
func (p Project) removeWorktrees(ctx context.Context, root, id string, recorded []run.Worktree) error {
	if err := workspace.RemoveDeeded(ctx, p.Repo, store.DeedsIn(p.Store.RunDir(id))); err != nil {
		return err
	}
	names := []string{id}
	for _, worktree := range recorded {
		names = append(names, worktree.Name)
	}
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), id+".") {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if err := p.Repo.RemoveWorktree(ctx, p.Repo.Worktree(filepath.Join(root, name))); err != nil {
			return err
		}
	}
	return git.RemoveTree(workspace.LargeCopiesDir(root, id))
}

// removeRefs returns where the run's branch was.
func (p Project) removeRefs(ctx context.Context, id string, branch git.Branch) (git.ID, error) {
	p.Repo.ClearBranchLock(branch)
	p.Repo.ClearHoldLocks(id)
	if err := p.Repo.Release(ctx, id); err != nil {
		return "", err
	}
	head, err := p.Repo.Tip(ctx, branch)
	if err != nil || head == "" {
		return "", err
	}
	return head, p.Repo.DeleteBranch(ctx, branch, head)
}
