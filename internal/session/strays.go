package session

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// noteInstalled records all that is beside the commit once copy and setup have run.
func (w *Workspace) noteInstalled(ctx context.Context) error {
	installed, err := w.BesideIndex(ctx)
	w.session.View(func() { w.state.Installed = installed })
	return err
}

// removeStrays deletes whatever is neither in the commit nor from copy or setup, such as an earlier check's build
// or an agent's ignored file: a check that passed thanks to it would fail after the merge. Tools' caches stay.
func (w *Workspace) removeStrays(ctx context.Context) (strays []string, err error) {
	beside, err := w.BesideIndex(ctx)
	for _, name := range beside {
		path := filepath.Join(w.Path, name)
		_, untagged := os.Stat(filepath.Join(path, "CACHEDIR.TAG"))
		if untagged != nil && !project.IsLitter(name) && !overlaps(w.state.Installed, name) {
			strays, err = append(strays, name), errors.Join(err, git.RemoveTree(path))
		}
	}
	return strays, err
}

// overlaps says whether a sorted list has the name, or a directory above it, or something below it. Directories end in a slash.
func overlaps(sorted []string, name string) bool {
	at, found := slices.BinarySearch(sorted, name)
	below := at < len(sorted) && strings.HasSuffix(name, "/") && strings.HasPrefix(sorted[at], name)
	above := at > 0 && strings.HasSuffix(sorted[at-1], "/") && strings.HasPrefix(name, sorted[at-1])
	return found || below || above
}

// RescueSince is Rescue for the ignored files that were put in the workspace after the run had stopped.
func (w *Workspace) RescueSince(ctx context.Context, stopped time.Time) error {
	beside, err := w.BesideIndex(ctx)
	if err != nil {
		return err
	}
	return w.Rescue(ctx, slices.DeleteFunc(beside, func(name string) bool {
		info, err := os.Lstat(filepath.Join(w.Path, name))
		return err != nil || !info.ModTime().After(stopped) || project.IsLitter(name) || overlaps(w.state.Installed, name) || slices.Contains(w.session.Run.Gate.Byproducts, name)
	}), "you")
}

// Rescue keeps a copy of those of someone's files that will not be committed, and would vanish with the worktree.
func (w *Workspace) Rescue(ctx context.Context, files []string, whose string) error {
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		info, err := os.Lstat(filepath.Join(w.Path, file))
		return err != nil || !info.Mode().IsRegular()
	})
	if len(files) == 0 {
		return nil
	}
	// git refuses to answer for a path inside a submodule, which is not ignored either.
	ignored, _ := w.Ignored(ctx, files)
	var written []string
	w.session.View(func() {
		written = slices.DeleteFunc(files, func(file string) bool {
			return slices.Contains(ignored, file) || !slices.Contains(w.state.Foreign, file) && !slices.Contains(w.session.Run.Gate.Byproducts, file)
		})
	})
	if len(ignored)+len(written) == 0 {
		return nil
	}
	dir := filepath.Join(w.session.Owner.Dir(), "set-aside-files")
	if err := errors.Join(os.MkdirAll(dir, safefile.DirMode), project.Copy(w.Path, dir, slices.Concat(ignored, written))); err != nil {
		return err
	}
	fate := ", so what " + whose + " wrote there is not part of the change. It is kept in " + dir
	if len(ignored) > 0 {
		w.session.Warn("git ignores " + text.List(ignored) + fate)
	}
	if len(written) > 0 {
		w.session.Warn("`copy`, `setup` or a check also writes " + text.List(written) + fate)
	}
	return nil
}
