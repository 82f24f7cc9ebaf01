package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// ClearLocks removes the lock files of a killed git. Nothing may be running in the worktree.
func (w Worktree) ClearLocks() error {
	entries, err := os.ReadDir(w.admin)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".lock") {
			err = errors.Join(err, os.Remove(filepath.Join(w.admin, entry.Name())))
		}
	}
	return err
}

// ClearBranchLock removes the lock of a killed git on one of Twofold's own branches.
func (r Repo) ClearBranchLock(branch Branch) { _ = os.Remove(r.lockOf(branch)) }

func (r Repo) lockOf(branch Branch) string {
	return filepath.Join(r.CommonDir, filepath.FromSlash(branch.Ref())+".lock")
}

// ClearLocksSince removes the locks that a FastForward or MoveBranch leaves if it is killed,
// provided that they date from the moments after it began.
func (r Repo) ClearLocksSince(ctx context.Context, in Dir, branch Branch, began time.Time) error {
	gitDir, err := in.gitDir(ctx)
	if err != nil {
		return err
	}
	locks := []string{r.lockOf(branch)}
	for _, name := range []string{"index.lock", "HEAD.lock", "ORIG_HEAD.lock", "AUTO_MERGE.lock"} {
		locks = append(locks, filepath.Join(gitDir, name))
	}
	for _, lock := range locks {
		if info, err := os.Stat(lock); err == nil && madeBetween(info, began, began.Add(time.Minute)) {
			if err := os.Remove(lock); err != nil {
				return err
			}
		}
	}
	return nil
}

// madeBetween allows for a file system whose clock is coarse.
func madeBetween(file os.FileInfo, from, until time.Time) bool {
	return file.ModTime().After(from.Add(-time.Second)) && file.ModTime().Before(until)
}

// longestHold is how long a live git may hold a lock that all worktrees share. Git itself waits one second for it.
const longestHold = 3 * time.Second

// ClearSharedLocks removes the repository-wide locks that a git left when it was killed between two times.
// Deleting any ref locks packed-refs, and setting up a submodule locks the config.
func (r Repo) ClearSharedLocks(ctx context.Context, from, until time.Time) error {
	for lock, draft := range map[string]string{"packed-refs.lock": "packed-refs.new", "config.lock": "", "reftable/tables.list.lock": ""} {
		path := filepath.Join(r.CommonDir, lock)
		found, absent := os.Stat(path)
		if absent != nil || !madeBetween(found, from, until) {
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(longestHold, longestHold-time.Since(found.ModTime()))):
		}
		if now, released := os.Stat(path); released != nil || !now.ModTime().Equal(found.ModTime()) {
			continue
		}
		if draft != "" {
			_ = os.Remove(filepath.Join(r.CommonDir, draft))
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}
