package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Inventory is what `git status` does not show of a worktree.
type Inventory struct {
	// Beside lists all that is untracked, ignored or not, in submodules too.
	// A wholly untracked directory is one entry, which ends in a slash.
	Beside []string
	// Overlooked lists the tracked files that git is told not to look at.
	Overlooked []string
}

// Inventory looks at the whole worktree.
func (w Worktree) Inventory(ctx context.Context) (Inventory, error) {
	var listing inventoryWriter
	if _, _, err := w.do(ctx, call{args: []string{"ls-files", "-z", "-v", "--cached", "--others", "--directory"}, stdout: &listing}); err != nil {
		return Inventory{}, err
	}
	submodules, err := w.submodules(ctx)
	if err != nil {
		return Inventory{}, err
	}
	for _, one := range submodules {
		inside, err := w.besideIn(ctx, one.path)
		if err != nil {
			return Inventory{}, err
		}
		for _, name := range inside {
			listing.Beside = append(listing.Beside, one.path+"/"+name)
		}
	}
	return listing.Inventory, nil
}

// besideIn lists what is untracked in a submodule. In one that is not checked out, that is everything.
func (w Worktree) besideIn(ctx context.Context, submodule string) (names []string, err error) {
	inner := w.Submodule(submodule)
	if isCheckout(inner.Path) {
		inventory, err := inner.Inventory(ctx)
		return inventory.Beside, err
	}
	entries, _ := os.ReadDir(inner.Path)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, nil
}

// inventoryWriter reads "TAG PATH" entries as they come, so that the tracked files of a large tree cost no memory.
type inventoryWriter struct {
	Inventory
	unfinished []byte
}

func (w *inventoryWriter) Write(p []byte) (int, error) {
	rest := slices.Concat(w.unfinished, p)
	for {
		entry, after, whole := bytes.Cut(rest, []byte{0})
		if !whole {
			w.unfinished = entry
			return len(p), nil
		}
		rest = after
		if tag := entry[0]; tag == '?' {
			w.Beside = append(w.Beside, string(entry[2:]))
		} else if meansOverlooked(tag) {
			w.Overlooked = append(w.Overlooked, string(entry[2:]))
		}
	}
}

// meansOverlooked reads a tag of `ls-files -v`: S is skip-worktree, and lower case is assume-unchanged.
func meansOverlooked(tag byte) bool { return tag == 'S' || tag >= 'a' }

// StopOverlooking has git look at the files again, and writes those that a sparse checkout took away.
func (w Worktree) StopOverlooking(ctx context.Context, paths []string) error {
	if err := w.unmarkOverlooked(ctx, nil, paths); err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		_, err := os.Lstat(filepath.Join(w.Path, name))
		return !errors.Is(err, fs.ErrNotExist)
	})
	return w.writeFromIndex(ctx, missing)
}

func (w Worktree) writeFromIndex(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, _, err := w.do(ctx, call{args: []string{"checkout-index", "--force", "--index", "-z", "--stdin"}, stdin: joinNUL(paths)})
	return err
}

// WriteAfresh makes the files that HEAD has changed since a commit what a clone would get. An agent's own bytes may differ
// from that in line endings, in permissions or by a filter. There may be no uncommitted work.
func (w Worktree) WriteAfresh(ctx context.Context, since ID) error {
	changes, err := w.Changes(ctx, since, "HEAD")
	if err == nil && slices.ContainsFunc(Paths(changes), func(name string) bool { return path.Base(name) == ".gitattributes" }) {
		changes, err = w.allFiles(ctx)
	}
	var written []string
	for _, change := range changes {
		if err == nil && change.New != "" && !change.Submodule {
			written = append(written, change.Path)
			err = os.Remove(filepath.Join(w.Path, change.Path)) // git leaves alone a file that it takes to be up to date.
		}
	}
	return errors.Join(err, w.writeFromIndex(ctx, written))
}

func (w Worktree) allFiles(ctx context.Context) ([]Change, error) {
	nothing, err := w.EmptyTree(ctx)
	if err != nil {
		return nil, err
	}
	return w.Changes(ctx, nothing, "HEAD")
}
