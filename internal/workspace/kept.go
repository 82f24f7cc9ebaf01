package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"twofold/internal/safefile"
	"twofold/internal/text"
)

// maxBytesInGitDir bounds one set of files that is kept in the run's directory. A larger one stays on the worktrees' disk.
const maxBytesInGitDir = 64 << 20

// LargeCopiesDir holds those of a run's kept files that are too large for its directory, and the installs and builds of agents.
func LargeCopiesDir(worktreeRoot, id string) string {
	return filepath.Join(filepath.Dir(worktreeRoot), "kept", id)
}

func (s *Set) largeCopiesDir() string {
	current := s.Journal.Run()
	return LargeCopiesDir(current.WorktreeRoot(), current.ID())
}

// CopiesIn returns a directory in which a run has kept somebody's work, or "".
func CopiesIn(runDir, worktreeRoot, id string) string {
	for _, dir := range []string{runDir, LargeCopiesDir(worktreeRoot, id)} {
		entries, _ := os.ReadDir(dir)
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), setAsidePrefix) }) {
			return dir
		}
	}
	return ""
}

// newKeepingDir makes a place for files of this size in all.
func (s *Set) newKeepingDir(size int64) (string, error) {
	parent := s.Journal.Dir()
	if size > maxBytesInGitDir {
		parent = s.largeCopiesDir()
	}
	return newDirIn(parent, setAsidePrefix+"files-")
}

func newDirIn(parent, prefix string) (string, error) {
	if err := os.MkdirAll(parent, safefile.DirMode); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, prefix)
}

func (w *Workspace) isLarge(name string) bool {
	now, _ := stampOf(filepath.Join(w.Dir(), name))
	return now.Size > maxBytesInGitDir
}

// keepLarge moves files that are too large for a patch out of the worktree.
func (w *Workspace) keepLarge(names []string) error {
	if len(names) == 0 {
		return nil
	}
	dir, err := newDirIn(w.set.largeCopiesDir(), setAsidePrefix+"files-")
	if err != nil {
		return err
	}
	w.set.Journal.Warn(text.List(names) + " in " + w.Dir() + " was not used, and is too large for a patch. It is kept in " + dir)
	return moveAll(w.Dir(), dir, names)
}

func moveAll(from, to string, names []string) error {
	for _, name := range names {
		source := filepath.Join(from, name)
		target := filepath.Join(to, name)
		if err := os.MkdirAll(filepath.Dir(target), safefile.DirMode); err != nil {
			return err
		}
		err := os.Rename(source, target)
		if errors.Is(err, syscall.EXDEV) {
			err = moveAcrossDisks(source, target)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func moveAcrossDisks(source, target string) error {
	if link, err := os.Readlink(source); err == nil {
		if err := os.Symlink(link, target); err != nil {
			return err
		}
		return os.Remove(source)
	}
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	if err := errors.Join(err, to.Close()); err != nil {
		return err
	}
	return os.Remove(source)
}
