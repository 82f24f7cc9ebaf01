package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/workspace"
)

// Pruned says what prune removed, and what it left and why.
type Pruned struct {
	Removed []Remark `json:"removed"`
	Kept    []Remark `json:"kept"`
}

// Remark is one line about one run.
type Remark struct {
	ID   string `json:"id"`
	Note string `json:"note"`
}

// Prune removes only what holds no work: merged branches, old records of finished runs, a killed queue's spares, and unused build caches.
func (p Project) Prune(ctx context.Context, olderThan time.Duration) (Pruned, error) {
	pruned := Pruned{Removed: []Remark{}, Kept: []Remark{}}
	if err := workspace.ClearSpares(ctx, p.Repo, p.Store); err != nil {
		return pruned, err
	}
	ids, err := p.Store.IDs()
	if err != nil {
		return pruned, err
	}
	for _, id := range ids {
		removed, kept, err := p.pruneRun(ctx, id, olderThan)
		if err != nil {
			return pruned, err
		}
		if removed != "" {
			pruned.Removed = append(pruned.Removed, Remark{ID: id, Note: removed})
		}
		if kept != "" {
			pruned.Kept = append(pruned.Kept, Remark{ID: id, Note: kept})
		}
	}
	if err := p.Store.PruneReviews(); err != nil || len(pruned.Kept) > 0 {
		return pruned, err
	}
	cache, err := p.cacheDir()
	if err != nil {
		return pruned, err
	}
	return pruned, git.RemoveTree(cache)
}

func (p Project) pruneRun(ctx context.Context, id string, olderThan time.Duration) (removed, kept string, err error) {
	owner, err := p.Store.Own(ctx, id)
	if _, running := errors.AsType[*store.OwnedError](err); running {
		return "", "it is running", nil
	}
	if err != nil {
		return "", "", err
	}
	defer owner.Release()
	unreadable := owner.Read()
	switch {
	case errors.Is(unreadable, fs.ErrNotExist):
		return "the directory of a run that never began", "", owner.Delete()
	case unreadable != nil:
		return "", unreadable.Error(), nil //nolint:nilerr // One damaged run is a reason to leave that run, not to stop.
	}
	if unreached := p.hearFromForge(ctx, owner); unreached != nil {
		return "", "its pull request may be open, and the forge does not say: " + unreached.Error(), ctx.Err()
	}
	stored := owner.Run()
	if !stored.Outcome().Finished() {
		return "", fmt.Sprintf("it is unfinished (%s), and its branch and worktrees may hold work: resume or discard it", stored.Outcome()), nil
	}
	removed, kept, err = p.pruneBranch(ctx, stored)
	if err != nil || kept != "" {
		return "", kept, err
	}
	if dir := workspace.CopiesIn(owner.Dir(), stored.WorktreeRoot(), id); dir != "" {
		return removed, "it has edits that were set aside in " + dir, nil
	}
	if time.Since(stored.Updated()) < olderThan {
		return removed, "", nil
	}
	if err := git.RemoveTree(workspace.LargeCopiesDir(stored.WorktreeRoot(), id)); err != nil {
		return "", "", err
	}
	return "the record of a finished run", "", owner.Delete()
}

func (p Project) pruneBranch(ctx context.Context, finished run.Run) (removed, kept string, err error) {
	deleted, why, err := p.dropBranch(ctx, finished)
	switch {
	case deleted:
		return "its merged branch", "", err
	case why != "":
		return "", fmt.Sprintf("the branch %s stays, since %s", finished.Branch(), why), err
	}
	return "", "", err
}
