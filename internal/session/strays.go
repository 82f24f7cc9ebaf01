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
)

// noteInstalled records all that is beside the commit once copy and setup have run.
func (w *Workspace) noteInstalled(ctx context.Context) error {
	installed, err := w.BesideIndex(ctx)
	w.session.View(func() { w.state.Installed, w.state.InstalledAt = installed, time.Now() })
	return err
}

// removeStrays deletes whatever is neither in the commit nor from copy or setup, such as an earlier check's build
// or an agent's ignored file: a check that passed thanks to it would fail after the merge. Tools' caches stay.
func (w *Workspace) removeStrays(ctx context.Context, installed []string) (strays []string, err error) {
	beside, err := w.BesideIndex(ctx)
	for _, name := range beside {
		if !w.isCache(name) && !overlaps(installed, name) {
			strays, err = append(strays, name), errors.Join(err, git.RemoveTree(filepath.Join(w.Path, name)))
		}
	}
	return strays, err
}

func (w *Workspace) isCache(name string) bool {
	_, untagged := os.Stat(filepath.Join(w.Path, name, "CACHEDIR.TAG"))
	return untagged == nil || project.IsLitter(name)
}

// installedIsStale says that a fresh copy and setup at the commit might make something else:
// a file of theirs has been changed, or they built from the code of another commit.
func (w *Workspace) installedIsStale(commit git.ID) bool {
	tree := os.DirFS(w.Path)
	return slices.ContainsFunc(w.state.Installed, func(name string) bool {
		if w.isCache(name) {
			return false
		}
		info, err := os.Lstat(filepath.Join(w.Path, name))
		touched := err != nil || w.state.InstalledAt.IsZero() || !info.IsDir() && info.ModTime().After(w.state.InstalledAt)
		return touched || commit != w.state.SetUpAt && project.LooksBuilt(tree, name, w.state.Installed)
	})
}

// reinstall runs copy and setup as in a new worktree.
func (w *Workspace) reinstall(ctx context.Context, commit git.ID) error {
	if err := w.session.Update(func() { w.state.InstalledAt = time.Time{} }); err != nil {
		return err
	}
	if _, err := w.removeStrays(ctx, nil); err != nil {
		return err
	}
	return w.setUp(ctx, commit)
}

// overlaps says whether a sorted list has the name, or a directory above it, or something below it. Directories end in a slash.
func overlaps(sorted []string, name string) bool {
	at, found := slices.BinarySearch(sorted, name)
	below := at < len(sorted) && strings.HasSuffix(name, "/") && strings.HasPrefix(sorted[at], name)
	above := at > 0 && strings.HasSuffix(sorted[at-1], "/") && strings.HasPrefix(name, sorted[at-1])
	return found || below || above
}
