package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/proc"
	"twofold/internal/safefile"
)

// Snapshot is a checkout's files at one moment.
type Snapshot struct {
	Tree ID
	// Unborn lists the nested repositories with no commit, which a tree cannot hold.
	Unborn []string
}

// Snapshot stores the files as they are, untracked ones included, and the named ones whatever git is told of them.
func (d Dir) Snapshot(ctx context.Context, named []string) (taken Snapshot, err error) {
	err = d.withSnapshot(ctx, named, func(_ []string, snapshot Snapshot) error {
		taken = snapshot
		return nil
	})
	return taken, err
}

// withSnapshot stages everything in a copy of the index, which leaves the real one alone
// and, unlike a fresh one, knows which files need not be read.
func (d Dir) withSnapshot(ctx context.Context, named []string, use func(env []string, snapshot Snapshot) error) error {
	gitDir, err := d.gitDir(ctx)
	if err != nil {
		return err
	}
	scratch, remove, err := safefile.TempDir("twofold-index-")
	if err != nil {
		return err
	}
	defer proc.RemoveOnDeath(scratch)()
	defer remove()
	index := filepath.Join(scratch, "index")
	if err := copyIndex(filepath.Join(gitDir, "index"), index); err != nil && !os.IsNotExist(err) {
		return err
	}
	env := []string{"GIT_INDEX_FILE=" + index}
	unborn, err := d.addAll(ctx, env)
	if err != nil {
		return err
	}
	if err := d.stageNamed(ctx, env, named); err != nil {
		return err
	}
	tree, err := d.id(ctx, call{args: []string{"write-tree"}, env: env})
	if err != nil {
		return err
	}
	return use(env, Snapshot{Tree: tree, Unborn: unborn})
}

// addAll leaves out the nested repositories that have no commit, which git refuses. Looking for them is slow, so it tries without first.
func (d Dir) addAll(ctx context.Context, env []string) (unborn []string, err error) {
	add := call{args: []string{"--no-literal-pathspecs", "add", "--all", "--"}, env: env}
	if _, _, err := d.do(ctx, add); err == nil {
		return nil, nil
	}
	edits, err := d.Edits(ctx)
	if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		if !edit.IsRepository() {
			continue
		}
		if head, _ := d.at(filepath.Join(d.Path, edit.Path)).Head(ctx); head == "" {
			unborn = append(unborn, strings.TrimSuffix(edit.Path, "/"))
			add.args = append(add.args, ":(exclude,literal)"+edit.Path)
		}
	}
	_, _, err = d.do(ctx, add)
	return unborn, err
}

// copyIndex keeps the time stamp, by which git tells entries that it cannot trust.
func copyIndex(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	defer target.Close()
	if _, err := io.Copy(target, source); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

func (d Dir) stage(ctx context.Context, env, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, _, err := d.do(ctx, call{args: []string{"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, env: env, stdin: joinNUL(paths)})
	return err
}

// Overlooked returns those of paths whose files git is told not to look at: skip-worktree, as outside a sparse
// checkout, or assume-unchanged.
func (d Dir) Overlooked(ctx context.Context, paths []string) (overlooked []string, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	paths = slices.Sorted(slices.Values(paths))
	entries, err := d.fields(ctx, command("ls-files", "-z", "-v"))
	for _, entry := range entries {
		tag := entry[0]
		path := entry[2:]
		if _, wanted := slices.BinarySearch(paths, path); wanted && meansOverlooked(tag) {
			overlooked = append(overlooked, path)
		}
	}
	return overlooked, err
}

// stageNamed takes files from the disk even if git ignores or overlooks them.
func (d Dir) stageNamed(ctx context.Context, env, named []string) error {
	overlooked, err := d.Overlooked(ctx, named)
	if err != nil {
		return err
	}
	if err := d.unmarkOverlooked(ctx, env, overlooked); err != nil {
		return err
	}
	return d.stage(ctx, env, named)
}

func (d Dir) unmarkOverlooked(ctx context.Context, env, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	for _, unmark := range []string{"--no-skip-worktree", "--no-assume-unchanged"} {
		if _, _, err := d.do(ctx, call{args: []string{"update-index", unmark, "-z", "--stdin"}, env: env, stdin: joinNUL(paths)}); err != nil {
			return err
		}
	}
	return nil
}
