package guard

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/git"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// errChangedAgain says that someone wrote a config file while its restoring was worked out.
var errChangedAgain = errors.New("it keeps changing")

// undo is what is to be put back in one place.
type undo struct {
	// paths are sorted, and each gets its version in wanted.
	paths  []string
	wanted files
	// names are the files or keys, for the warning.
	names []string
}

// restore undoes the commands' changes to one place, and returns the place as that leaves it.
func (g Guard) restore(ctx context.Context, root string, before place, blame blame) (after place, err error) {
	const attempts = 10
	for range attempts {
		after, err = g.restoreOnce(ctx, root, before, blame)
		if !errors.Is(err, errChangedAgain) {
			break
		}
	}
	if err != nil {
		return before, fmt.Errorf("cannot restore %s: %w", root, err)
	}
	return after, nil
}

func (g Guard) restoreOnce(ctx context.Context, root string, before place, blame blame) (after place, err error) {
	now := place{Kind: before.Kind, Files: readFiles(root)}
	if now.equal(before) {
		return now, nil
	}
	var change undo
	if before.Kind == configFile {
		change, err = g.configUndo(ctx, root, before, now, blame)
	} else {
		change = filesUndo(root, before, now, blame)
	}
	if err != nil || len(change.paths) == 0 {
		return now, err
	}
	what := text.Printable(root)
	if len(change.names) > 0 {
		what = text.Printable(text.List(change.names)) + " in " + what
	}
	copies := filepath.Join(g.KeepIn, fmt.Sprintf("undone-%.4x", sha256.Sum256([]byte(what))))
	if err := keepCopies(copies, change.paths, now.Files); err != nil {
		return now, err
	}
	if err := change.apply(ctx, root, now); err != nil {
		return now, err
	}
	g.Warn(fmt.Sprintf("undid a change to %s, made while commands ran in a worktree; the changed version is in %s", what, copies))
	for _, path := range change.paths {
		now.Files[path] = change.wanted[path]
		if !change.wanted[path].Exists && path != root {
			delete(now.Files, path)
		}
	}
	return now, nil
}

func filesUndo(root string, before, now place, blame blame) undo {
	change := undo{wanted: before.Files}
	all := blame.forAllFiles(before.Kind)
	for _, path := range keysOfBoth(before.Files, now.Files) {
		old := before.Files[path]
		current := now.Files[path]
		if old == current || old.Unreadable || current.Unreadable {
			continue
		}
		// A directory that was replaced comes back with what it held.
		withParent := slices.Contains(change.paths, filepath.Dir(path))
		if all || withParent || blame.mentionsWorktree(current.Content) {
			change.paths = append(change.paths, path)
			if path != root {
				change.names = append(change.names, strings.TrimPrefix(path, root+"/"))
			}
		}
	}
	return change
}

func (u undo) apply(ctx context.Context, root string, now place) error {
	if now.Kind == configFile {
		unlock, err := git.LockConfig(ctx, root)
		if err != nil {
			return err
		}
		defer unlock()
		if readFile(root) != now.Files[root] {
			return errChangedAgain
		}
	}
	return writeFiles(u.paths, now.Files, u.wanted)
}

// keepCopies names each copy by its path and content too, so that none replaces a different one.
func keepCopies(dir string, paths []string, now files) error {
	for _, path := range paths {
		version := now[path]
		visible := strings.TrimPrefix(filepath.Base(path), ".")
		name := fmt.Sprintf("%s.%.4x", visible, sha256.Sum256([]byte(path+"\x00"+version.Content)))
		switch {
		case !version.Exists:
			name += ".removed"
		case version.Mode.IsDir():
			name += ".directory"
		case version.Mode.Type() == fs.ModeSymlink:
			name += ".link"
		}
		if err := safefile.Write(filepath.Join(dir, name), []byte(version.Content)); err != nil {
			return err
		}
	}
	return nil
}

func keysOfBoth[M ~map[string]V, V any](a, b M) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
