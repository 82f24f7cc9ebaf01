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

// maxPatchedDependencies is how many files of a dependency folder can be somebody's own writing. More than this is an install,
// which is kept too, but only as long as the run's record.
const maxPatchedDependencies = 200

// fates sorts files that are to go by what is kept of them.
type fates struct {
	// work is somebody's, and is kept.
	work files
	// installed is what somebody has installed into a dependency folder.
	installed files
	// doubtful appeared while a command ran, but only once so far. A person may have written it just then.
	doubtful files
}

// fatesOf is rule 4: what Twofold did not make is kept, unless it is a tool's cache.
func (w *Workspace) fatesOf(doomed files) (sorted fates) {
	current := w.run()
	patched := map[string]int{}
	for _, f := range doomed {
		hasContent := f.stamp.is(unix.S_IFREG) || f.stamp.is(unix.S_IFLNK) || f.unlisted
		// Some tools tag a virtual environment as a cache, yet a patch in one is work.
		isCache := project.IsCache(f.name) || f.tagged && !f.isDependency()
		switch {
		case !hasContent || isCache || f.maker == byCopy:
		case f.maker == bySomeone && !w.isPlaceholder(f.name):
			sorted.work = append(sorted.work, f)
			folder, _ := project.DependencyFolder(f.name)
			patched[folder]++
		case f.maker != bySomeone && !f.isDependency() && !project.IsLockFile(f.name) && !current.IsCommandOutput(f.top):
			sorted.doubtful = append(sorted.doubtful, f)
		}
	}
	isInstall := func(f file) bool {
		folder, inside := project.DependencyFolder(f.name)
		return inside && patched[folder] > maxPatchedDependencies
	}
	sorted.installed = sorted.work.where(isInstall)
	sorted.work = sorted.work.where(func(f file) bool { return !isInstall(f) })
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
	return errors.Join(w.keepWork(ctx, sorted.work), w.keepInstall(sorted.installed), w.keepInDoubt(sorted.doubtful))
}

// remove is the only way that a file beside the commit leaves a worktree which stays.
func (w *Workspace) remove(ctx context.Context, doomed files) error {
	if len(doomed) == 0 {
		return nil
	}
	for _, f := range doomed {
		if w.ledger.Files[f.name].Maker.provides() && !project.IsCache(f.name) && !w.ledger.Spoilt {
			w.ledger.Spoilt = true
			if err := w.saveLedger(); err != nil {
				return err
			}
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
	if !w.ledger.Spoilt && !w.ledger.isIntact(all) {
		w.ledger.Spoilt = true
		if err := w.saveLedger(); err != nil {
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
	return w.keep(ctx, all)
}
