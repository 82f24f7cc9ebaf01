package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A batch is a folder of files that were taken out of a worktree together, and that may be work.
// They wait there until the run stops, since a later command may show that they are only its output.
type batch struct {
	dir  string
	kind batchKind
}

// batchKind says why the files were not committed. It begins the folder's name.
type batchKind string

const (
	// ignoredWork and otherWork are an agent's or a person's.
	ignoredWork batchKind = "ignored"
	otherWork   batchKind = "other"
	// seenOnce appeared while a command ran, but only once so far. A person may have written it just then.
	seenOnce batchKind = "once"
)

// batchesDir is on the worktrees' disk, so that a large build moves there at no cost.
func (s *Set) batchesDir() string {
	current := s.Journal.Run()
	return current.PathOf(current.ID() + ".output")
}

// takeOut moves files out of the worktree, into a new batch.
func (w *Workspace) takeOut(kind batchKind, names []string) error {
	if len(names) == 0 {
		return nil
	}
	w.set.batches.Lock()
	defer w.set.batches.Unlock()
	dir, err := newDirIn(w.set.batchesDir(), string(kind)+"-")
	if err != nil {
		return err
	}
	return moveAll(w.Dir(), dir, names)
}

// eachBatch gives visit every batch, with the names of its files and links.
func (s *Set) eachBatch(visit func(one batch, names []string) error) error {
	s.batches.Lock()
	defer s.batches.Unlock()
	entries, err := os.ReadDir(s.batchesDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		kind, _, _ := strings.Cut(entry.Name(), "-")
		one := batch{dir: filepath.Join(s.batchesDir(), entry.Name()), kind: batchKind(kind)}
		names, err := one.names()
		if err != nil {
			return err
		}
		if err := visit(one, names); err != nil {
			return err
		}
	}
	return nil
}

func (b batch) isSomebodys() bool { return b.kind == ignoredWork || b.kind == otherWork }

func (b batch) names() (names []string, err error) {
	err = filepath.WalkDir(b.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.Chmod(path, 0o700) // An unreadable folder was moved whole.
		}
		names = append(names, strings.TrimPrefix(path, b.dir+"/"))
		return nil
	})
	return names, err
}

func (b batch) sizeOf(names []string) (size int64) {
	for _, name := range names {
		now, _ := stampOf(filepath.Join(b.dir, name))
		size += now.Size
	}
	return size
}
