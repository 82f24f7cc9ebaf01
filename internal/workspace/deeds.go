package workspace

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"twofold/internal/git"
	"twofold/internal/parallel"
	"twofold/internal/run"
	"twofold/internal/store"
)

// Owns says that the directory which a run's record names is still that run's.
// One that has the run's name always is; one from a queue, only while the run has its deed.
func Owns(holder run.Run, deeds store.Deeds, name string) bool {
	record, _ := holder.Worktree(name)
	return record.Dir == "" || deeds.Has(holder.PathOf(name))
}

func (s *Set) deeds() store.Deeds { return store.DeedsIn(s.Journal.Dir()) }

func (w *Workspace) isOwned() bool { return Owns(w.run(), w.set.deeds(), w.name) }

// delete removes the directory, unless that has gone to another holder.
func (w *Workspace) delete(ctx context.Context) error {
	if !w.isOwned() {
		return nil
	}
	if err := w.set.Repo.RemoveWorktree(ctx, w.tree); err != nil {
		return err
	}
	return w.set.deeds().Remove(w.Dir())
}

// RemoveDeeded deletes every worktree that a run or a queue has a deed for.
func RemoveDeeded(ctx context.Context, repo git.Repo, deeds store.Deeds) error {
	paths, err := deeds.Worktrees()
	if err != nil {
		return err
	}
	var removals []func() error
	for _, path := range paths {
		if !isOfAnotherRepository(repo, path) {
			removals = append(removals, func() error { return repo.RemoveWorktree(ctx, repo.Worktree(path)) })
		}
	}
	return parallel.All(removals...)
}

// gitDirOf is where the repository keeps a worktree's HEAD and index.
func gitDirOf(repo git.Repo, worktree string) string {
	return filepath.Join(repo.CommonDir, "worktrees", filepath.Base(worktree))
}

// isOfAnotherRepository is for a copy of a repository, which has copies of the deeds too.
func isOfAnotherRepository(repo git.Repo, worktree string) bool {
	link, _ := os.ReadFile(filepath.Join(worktree, ".git"))
	linked, err := os.Stat(strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")))
	if err != nil {
		return false
	}
	own, err := os.Stat(gitDirOf(repo, worktree))
	return err != nil || !os.SameFile(linked, own)
}
