package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/store"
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

// Prune removes only what holds no work: merged branches, old records of finished runs, and unused build caches.
func (p Project) Prune(ctx context.Context, olderThan time.Duration) (Pruned, error) {
	pruned := Pruned{Removed: []Remark{}, Kept: []Remark{}}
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
	if len(pruned.Kept) > 0 {
		return pruned, nil
	}
	cache, err := p.cacheDir()
	if err != nil {
		return pruned, err
	}
	return pruned, git.RemoveTree(cache)
}

func (p Project) pruneRun(ctx context.Context, id string, olderThan time.Duration) (removed, kept string, err error) {
	owner, err := p.Store.Own(ctx, id)
	if err != nil && fault.From(err).Kind == fault.Usage {
		return "", "it is running", nil
	} else if err != nil {
		return "", "", err
	}
	defer owner.Release()
	run, unreadable := owner.Read()
	switch {
	case errors.Is(unreadable, fs.ErrNotExist):
		return "the directory of a run that never began", "", owner.Delete()
	case unreadable != nil:
		return "", unreadable.Error(), nil //nolint:nilerr // One damaged run is a reason to leave that run, not to stop.
	case !run.Outcome.Finished():
		return "", unfinished(run), nil
	}
	tip, err := p.Repo.Tip(ctx, run.Branch)
	if err != nil {
		return "", "", err
	}
	if tip != "" {
		if why, err := p.whyKeepBranch(ctx, run, tip); err != nil || why != "" {
			return "", fmt.Sprintf("the branch %s stays, since %s", run.Branch, why), err
		}
		if err := p.Repo.DeleteBranch(ctx, run.Branch, tip); err != nil {
			return "", "", err
		}
		removed = "its merged branch"
	}
	if patches, _ := filepath.Glob(filepath.Join(owner.Dir(), "set-aside-*")); len(patches) > 0 {
		return removed, "it has edits that were set aside in " + owner.Dir(), nil
	}
	if time.Since(run.Updated) < olderThan {
		return removed, "", nil
	}
	return "the record of a finished run", "", owner.Delete()
}

func unfinished(run *store.Run) string {
	return fmt.Sprintf("it is unfinished (%s), and its branch and worktrees may hold work: resume or discard it", run.Outcome)
}
