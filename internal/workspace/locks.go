package workspace

import (
	"context"
	"slices"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/run"
	"twofold/internal/text"
)

// locksOfTheChange picks the lock files that commands wrote because of the change, and that belong in it.
// One that they write on the base too is the project's own affair, unless it is tracked and the change has touched a manifest.
func (w *Workspace) locksOfTheChange(ctx context.Context, commit git.ID, written []git.Edit, passed bool) (locks []string, err error) {
	current := w.run()
	written = slices.DeleteFunc(slices.Clone(written), func(edit git.Edit) bool { return !project.IsLockFile(edit.Path) })
	if len(written) == 0 || !passed || w.branch == "" || commit != current.Head() || !current.MayCommitLocks() {
		return nil, nil
	}
	changes, err := w.tree.Changes(ctx, current.Origin(), commit)
	newManifest := slices.ContainsFunc(git.Paths(changes), project.IsManifest)
	for _, lock := range written {
		onBase := isListed(current.Gate().BaseOutput, lock.Path)
		// A review checks its snapshot only when it must, so it may not know what is written there.
		isNew := !onBase && (current.Subject() == run.Task || newManifest)
		if isNew || newManifest && !lock.Untracked {
			locks = append(locks, lock.Path)
		}
	}
	return locks, err
}

// commitLocks commits a tree that is the head with the lock files.
func (w *Workspace) commitLocks(ctx context.Context, tree git.ID, locks []string) (git.ID, error) {
	if err := w.tree.ReadTree(ctx, tree); err != nil {
		return "", err
	}
	commit, err := w.Commit(ctx, "Update the lock files", "Written by setup or the checks: "+text.List(locks))
	if err == nil {
		w.set.Journal.Say("Committed " + text.List(locks) + ", which `setup` or a check wrote for the change")
	}
	return commit, err
}
