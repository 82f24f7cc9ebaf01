package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/proc"
	"twofold/internal/store"
)

// Discarded is what was thrown away.
type Discarded struct {
	ID string `json:"id"`
	// Head is where the run's branch was, if it had one.
	Head git.ID `json:"head,omitempty"`
}

// Discard removes a run with its worktrees and its branch, even if its state cannot be read.
func (p Project) Discard(ctx context.Context, prefix string) (gone Discarded, err error) {
	if gone.ID, err = p.Store.Match(prefix); err != nil {
		return gone, err
	}
	owner, err := p.Store.Own(ctx, gone.ID)
	if err != nil {
		return gone, err
	}
	defer owner.Release()
	proc.Sweep(owner.Dir())
	root, err := p.worktreeRoot()
	run, unreadable := owner.Read()
	if unreadable == nil {
		if _, err = p.takeOver(ctx, run); err == nil {
			root = run.WorktreeRoot
		}
	}
	if err != nil {
		return gone, err
	}
	branch := branchOf(gone.ID)
	if holder, held, err := p.Repo.Holder(ctx, branch); err != nil {
		return gone, err
	} else if held && filepath.Dir(holder.Path) != root {
		return gone, fault.New(fault.Usage, "the branch "+string(branch)+" is checked out in "+holder.Path, "switch to another branch there first")
	}
	if err := p.removeWorktrees(ctx, root, gone.ID, run); err != nil {
		return gone, err
	}
	p.Repo.ClearBranchLock(branch)
	if gone.Head, err = p.Repo.Tip(ctx, branch); err == nil && gone.Head != "" {
		err = p.Repo.DeleteBranch(ctx, branch, gone.Head)
	}
	if err != nil {
		return gone, err
	}
	return gone, owner.Delete()
}

// removeWorktrees removes all that bears the run's name, on record or not. run may be nil.
func (p Project) removeWorktrees(ctx context.Context, root, id string, run *store.Run) error {
	names := []string{id}
	if run != nil {
		for _, worktree := range run.Worktrees {
			names = append(names, worktree.Name)
		}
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
	return nil
}
