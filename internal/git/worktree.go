package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/sync/errgroup"

	"twofold/internal/fault"
	"twofold/internal/safefile"
)

// Worktree is one of Twofold's own worktrees. Only these have the methods that throw edits away.
type Worktree struct {
	Dir
	// admin is the worktree's directory inside the repository.
	admin string
	// checkout is the user's.
	checkout Dir
}

// Worktree names the worktree at path, whose last element must be unique in the repository.
func (r Repo) Worktree(path string) Worktree {
	return Worktree{
		// Agents and checks need the whole tree, however little of it the user has checked out.
		// And an executable bit that the checks see must be in the commit.
		Dir:      r.at(path, "core.sparseCheckout=false", "core.fileMode=true"),
		admin:    filepath.Join(r.CommonDir, "worktrees", filepath.Base(path)),
		checkout: r.Dir,
	}
}

// Exists says whether both the directory and git's record of it are there.
func (w Worktree) Exists() bool {
	_, noDir := os.Stat(filepath.Join(w.Path, ".git"))
	_, noRecord := os.Stat(filepath.Join(w.admin, "HEAD"))
	return noDir == nil && noRecord == nil
}

// Relink points the worktree at its repository again, after that has moved or an agent has tampered with the link.
func (w Worktree) Relink() error {
	path := filepath.Join(w.Path, ".git")
	link := "gitdir: " + w.admin + "\n"
	info, err := os.Lstat(path)
	switch {
	case err == nil && info.IsDir():
		return fault.New(fault.Git, w.Path+" has been made a repository of its own", "remove the directory "+path+", then resume")
	case err == nil && info.Mode().IsRegular():
		if now, _ := os.ReadFile(path); string(now) == link {
			return nil
		}
	}
	// It may be a symbolic link, which must not be written through.
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(link), safefile.FileMode)
}

// AddWorktree registers w, detached at a commit and with no files yet.
func (r Repo) AddWorktree(ctx context.Context, w Worktree, at ID) error {
	if err := os.MkdirAll(filepath.Dir(w.Path), safefile.DirMode); err != nil {
		return err
	}
	err := r.withWorktreeLock(ctx, func() error {
		_, _, err := r.do(ctx, call{args: []string{"worktree", "add", "--quiet", "--no-checkout", "--detach", w.Path, string(at)}, settings: w.settings})
		return err
	})
	if err != nil {
		return err
	}
	return r.shareFilterState(ctx, w)
}

// RemoveWorktree deletes w, however little of it exists. Unlike `git worktree prune`,
// it leaves the user's own worktrees alone.
func (r Repo) RemoveWorktree(ctx context.Context, w Worktree) error {
	if err := RemoveTree(w.Path); err != nil {
		return err
	}
	return r.withWorktreeLock(ctx, func() error { return os.RemoveAll(w.admin) })
}

// withWorktreeLock keeps git from reading a record that is half made or half gone.
func (r Repo) withWorktreeLock(ctx context.Context, change func() error) error {
	unlock, err := safefile.Lock(ctx, filepath.Join(r.CommonDir, "twofold", "worktrees.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	return change()
}

// RemoveTree deletes a large tree on several threads, read-only directories included.
func RemoveTree(root string) error {
	if info, err := os.Lstat(root); err != nil || !info.IsDir() {
		return os.RemoveAll(root) // A link is not followed.
	}
	entries, _ := os.ReadDir(root)
	var group errgroup.Group
	group.SetLimit(4)
	for _, entry := range entries {
		group.Go(func() error { return os.RemoveAll(filepath.Join(root, entry.Name())) })
	}
	if group.Wait() != nil {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, safefile.DirMode)
			}
			return nil
		})
	}
	return os.RemoveAll(root)
}

// Reset makes HEAD, the index and the tracked files equal a commit, and forgets any merge.
// HEAD is on the branch, which moves too, or detached if that is "".
func (w Worktree) Reset(ctx context.Context, branch Branch, to ID) error {
	if err := w.pointHead(ctx, branch, to); err != nil {
		return err
	}
	return w.run(ctx, "reset", "--quiet", "--hard", string(to))
}

// ReadTree makes the index and the tracked files equal a tree. HEAD stays.
func (w Worktree) ReadTree(ctx context.Context, tree ID) error {
	return w.run(ctx, "read-tree", "--reset", "-u", string(tree))
}

// Rewind is Reset without touching any file: whatever an agent staged or committed becomes an edit again.
func (w Worktree) Rewind(ctx context.Context, branch Branch, to ID) error {
	if err := w.pointHead(ctx, branch, to); err != nil {
		return err
	}
	return w.run(ctx, "reset", "--quiet", "--mixed", string(to))
}

// pointHead starts no process where HEAD's file shows that it is detached, or on the branch, already.
func (w Worktree) pointHead(ctx context.Context, branch Branch, to ID) error {
	head, _ := os.ReadFile(filepath.Join(w.admin, "HEAD"))
	switch {
	case branch == "" && detachedHead.Match(head), string(head) == "ref: "+branch.Ref()+"\n":
		return nil
	case branch == "":
		return w.run(ctx, "update-ref", "--no-deref", "HEAD", string(to))
	}
	return w.run(ctx, "symbolic-ref", "HEAD", branch.Ref())
}

var detachedHead = regexp.MustCompile(`\A[0-9a-f]{40,64}\n\z`)
