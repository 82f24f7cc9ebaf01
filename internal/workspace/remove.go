package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"twofold/internal/project"
)

// fates sorts files that are to go by what is kept of them.
type fates struct {
	// work is an agent's or a person's.
	work files
	// doubtful appeared while a command ran, and nothing yet shows that the command wrote it.
	doubtful files
}

// fatesOf is rule 4: what Twofold did not make is kept, unless it is a tool's cache.
func (w *Workspace) fatesOf(doomed files) (sorted fates) {
	current := w.run()
	for _, f := range doomed {
		hasContent := f.stamp.is(unix.S_IFREG) || f.stamp.is(unix.S_IFLNK) || f.unlisted
		// Some tools tag a virtual environment as a cache, yet a patch in one is work.
		isCache := project.IsCache(f.name) || f.tagged && !isDependency(f.name)
		switch {
		case !hasContent || isCache || f.maker == byCopy:
		case f.maker == bySomeone && !w.isPlaceholder(f.name):
			sorted.work = append(sorted.work, f)
		case f.maker != bySomeone && !current.IsCommandOutput(storable(f.top)) && !f.isUsualOutput():
			sorted.doubtful = append(sorted.doubtful, f)
		}
	}
	return sorted
}

// keep moves out of the worktree whatever of the files may be work.
func (w *Workspace) keep(ctx context.Context, doomed files) error {
	for _, f := range doomed {
		if f.isDir() && f.stamp.Mode&0o700 != 0o700 {
			_ = os.Chmod(filepath.Join(w.Dir(), f.name), 0o700) // Go's module cache is read-only.
		}
	}
	sorted := w.fatesOf(doomed)
	var ignored []string
	if len(sorted.work) > 0 {
		// git refuses to answer for a path inside a submodule, which is not ignored either.
		ignored, _ = w.tree.Ignored(ctx, sorted.work.names())
		slices.Sort(ignored)
	}
	others, ignored := split(sorted.work.names(), func(name string) bool { return holds(ignored, name) })
	return errors.Join(w.takeOut(ignoredWork, ignored), w.takeOut(otherWork, others), w.takeOut(seenOnce, sorted.doubtful.names()))
}

// remove is the only way that a file beside the commit leaves a worktree which stays.
func (w *Workspace) remove(ctx context.Context, doomed files) error {
	if len(doomed) == 0 {
		return nil
	}
	if slices.ContainsFunc(doomed.names(), w.ledger.reliesOn) {
		if err := w.spoil(); err != nil {
			return err
		}
	}
	if err := w.keep(ctx, doomed); err != nil {
		return err
	}
	for _, f := range slices.Backward(doomed) {
		delete(w.ledger.Files, f.name)
		// A folder stays if it holds a file that does.
		if err := os.Remove(filepath.Join(w.Dir(), f.name)); err != nil && !f.isDir() && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// removeAt removes all that is beside the commit at the places.
func (w *Workspace) removeAt(ctx context.Context, places []string) error {
	if len(places) == 0 {
		return nil
	}
	all, err := w.survey(ctx)
	if err != nil {
		return err
	}
	return w.remove(ctx, all.where(func(f file) bool { return f.overlaps(places) }))
}

// sweep leaves only the head, and what copy and setup made and nobody has touched. It returns what else was there.
func (w *Workspace) sweep(ctx context.Context) (removed, left files, err error) {
	if err := w.SetAsideStrayEdits(ctx); err != nil {
		return nil, nil, err
	}
	all, err := w.surveyUnhidden(ctx)
	if err != nil {
		return nil, nil, err
	}
	if !w.ledger.isIntact(all) {
		if err := w.spoil(); err != nil {
			return nil, nil, err
		}
	}
	removed = all.where(func(f file) bool { return !f.maker.provides() })
	return removed, all.where(func(f file) bool { return f.maker.provides() }), w.remove(ctx, removed)
}

// Sweep clears a workspace of all that an earlier agent or a person has left in it, and says where that is kept.
func (w *Workspace) Sweep(ctx context.Context) error {
	_, _, err := w.sweep(ctx)
	return err
}

// keepEverything comes before the worktree is deleted. Commits stay on the run's branch, whose fate is decided later.
func (w *Workspace) keepEverything(ctx context.Context) (err error) {
	if w.branch != "" {
		err = w.SetAsideUncommitted(ctx, w.someone())
	} else {
		err = w.SetAsideStrayEdits(ctx)
	}
	if err != nil {
		return err
	}
	all, err := w.surveyUnhidden(ctx)
	if err != nil {
		return err
	}
	if err := w.keep(ctx, all); err != nil {
		return err
	}
	return w.dropReproduced()
}
