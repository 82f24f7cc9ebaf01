package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"twofold/internal/git"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// maxBytesInGitDir bounds one set of files that is kept in the run's directory. A larger one stays on the worktrees' disk.
const maxBytesInGitDir = 64 << 20

// LargeCopiesDir holds those of a run's kept files that are too large for its directory.
func LargeCopiesDir(worktreeRoot, id string) string {
	return filepath.Join(filepath.Dir(worktreeRoot), "kept", id)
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
		current := s.Journal.Run()
		parent = LargeCopiesDir(current.WorktreeRoot(), current.ID())
	}
	return newDirIn(parent, setAsidePrefix+"files-")
}

func newDirIn(parent, prefix string) (string, error) {
	if err := os.MkdirAll(parent, safefile.DirMode); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, prefix)
}

// keepWork moves somebody's files out of the worktree. It says where to first, so that a kill cannot hide them.
func (w *Workspace) keepWork(ctx context.Context, work files) error {
	if len(work) == 0 {
		return nil
	}
	var size int64
	for _, f := range work {
		size += f.stamp.Size
	}
	dir, err := w.set.newKeepingDir(size)
	if err != nil {
		return err
	}
	// git refuses to answer for a path inside a submodule, which is not ignored either.
	ignored, _ := w.tree.Ignored(ctx, work.names())
	slices.Sort(ignored)
	others := slices.DeleteFunc(work.names(), func(name string) bool { return holds(ignored, name) })
	fate := ", so what an agent or a person wrote there is not part of the change. It is kept in " + dir
	if len(ignored) > 0 {
		w.set.Journal.Warn("git ignores " + text.List(ignored) + fate)
	}
	if len(others) > 0 {
		w.set.Journal.Warn("`copy`, `setup`, a check or another repository also writes " + text.List(others) + fate)
	}
	return moveAll(w.Dir(), dir, work.names())
}

// keepInstall moves files to a place on the worktrees' disk that `prune` may clear.
func (w *Workspace) keepInstall(installed files) error {
	if len(installed) == 0 {
		return nil
	}
	dir, err := newDirIn(LargeCopiesDir(w.run().WorktreeRoot(), w.run().ID()), "installed-")
	if err != nil {
		return err
	}
	w.set.Journal.Warn("`setup` did not make all of " + text.List(installed.tops()) + ". What an agent or a person installed there is kept until `twofold prune` in " + dir)
	return moveAll(w.Dir(), dir, installed.names())
}

// doubtDir is on the worktrees' disk, so that a large build moves there at no cost.
func (s *Set) doubtDir() string {
	current := s.Journal.Run()
	return current.PathOf(current.ID() + ".output")
}

// keepInDoubt moves files out of the worktree until SettleDoubts.
func (w *Workspace) keepInDoubt(doubtful files) error {
	if len(doubtful) == 0 {
		return nil
	}
	dir, err := newDirIn(w.set.doubtDir(), "")
	if err != nil {
		return err
	}
	return moveAll(w.Dir(), dir, doubtful.names())
}

// SettleDoubts deletes the files in doubt that commands have since written again, and keeps the rest. Nothing else may be running.
func (s *Set) SettleDoubts() error {
	batches, err := os.ReadDir(s.doubtDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, batch := range batches {
		if err := s.settle(filepath.Join(s.doubtDir(), batch.Name())); err != nil {
			return err
		}
	}
	return git.RemoveTree(s.doubtDir())
}

func (s *Set) settle(batch string) error {
	current := s.Journal.Run()
	var names []string
	var size int64
	err := filepath.Walk(batch, func(path string, info fs.FileInfo, err error) error {
		name := strings.TrimPrefix(path, batch+"/")
		switch {
		case err != nil:
			return err
		case info.IsDir() && current.IsCommandOutput(name+"/"):
			return filepath.SkipDir
		case !info.IsDir() && !current.IsCommandOutput(name):
			names = append(names, name)
			size += info.Size()
		}
		return nil
	})
	if err != nil || len(names) == 0 {
		return err
	}
	dir, err := s.newKeepingDir(size)
	if err != nil {
		return err
	}
	s.Journal.Warn(text.List(names) + " appeared once while `setup` or the checks ran. In case a person wrote that, it is kept in " + dir)
	return moveAll(batch, dir, names)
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
