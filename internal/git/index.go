package git

import (
	"context"
	"io"
	"maps"
	"os"
	"slices"
)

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

// updateIndex gives `git update-index` its entries on stdin. env names the index, if it is not the real one.
func (d Dir) updateIndex(ctx context.Context, env, entries []string, options ...string) error {
	if len(entries) == 0 {
		return nil
	}
	_, _, err := d.do(ctx, call{args: append([]string{"update-index", "-z"}, options...), env: env, stdin: joinNUL(entries)})
	return err
}

func (d Dir) stage(ctx context.Context, env, paths []string) error {
	return d.updateIndex(ctx, env, paths, "--add", "--remove", "--replace", "--stdin")
}

func (d Dir) unstage(ctx context.Context, env, paths []string) error {
	return d.updateIndex(ctx, env, paths, "--force-remove", "--stdin")
}

// Overlooked returns those of paths whose files git is told not to look at: skip-worktree, as outside a sparse
// checkout, or assume-unchanged.
func (d Dir) Overlooked(ctx context.Context, paths []string) ([]string, error) {
	_, overlooked, err := d.lookUpInIndex(ctx, paths)
	return overlooked, err
}

// lookUpInIndex returns those of paths that the index lacks, and those that it has and overlooks.
func (d Dir) lookUpInIndex(ctx context.Context, paths []string) (untracked, overlooked []string, err error) {
	if len(paths) == 0 {
		return nil, nil, nil
	}
	missing := setOf(paths)
	entries, err := d.fields(ctx, command("ls-files", "-z", "-v"))
	for _, entry := range entries {
		tag := entry[0]
		path := entry[2:]
		if missing[path] && meansOverlooked(tag) {
			overlooked = append(overlooked, path)
		}
		delete(missing, path)
	}
	return slices.Sorted(maps.Keys(missing)), overlooked, err
}

func (d Dir) unmarkOverlooked(ctx context.Context, env, paths []string) error {
	if err := d.updateIndex(ctx, env, paths, "--no-skip-worktree", "--stdin"); err != nil {
		return err
	}
	return d.updateIndex(ctx, env, paths, "--no-assume-unchanged", "--stdin")
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
