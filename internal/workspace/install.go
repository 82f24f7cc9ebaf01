package workspace

import (
	"context"
	"errors"
	"slices"

	"twofold/internal/detect"
	"twofold/internal/git"
	"twofold/internal/message"
	"twofold/internal/project"
	"twofold/internal/result"
)

// commitWithDependencies is commitAsUser for a hook that may compile or test. Such a hook refuses code whose new
// dependency is not installed, and no fixer can help that.
func (w *Workspace) commitWithDependencies(ctx context.Context, draft message.Draft) (git.ID, error) {
	commit, failure := w.commitAsUser(ctx, draft)
	refused, isAboutFiles := errors.AsType[*FilesRefusedError](failure)
	if !isAboutFiles {
		return commit, failure
	}
	commands, err := w.installsFor(ctx, refused.Tree)
	if err != nil || len(commands.Relock)+len(commands.Setup) == 0 {
		return "", errors.Join(failure, err)
	}
	var failed []result.Check
	err = w.set.Guard.Around(ctx, func(env []string) (err error) {
		failed, err = w.installStaged(ctx, commands, env)
		return err
	})
	switch {
	case err != nil:
		return "", err
	case len(failed) > 0:
		refused.Output += "\nThe new dependencies could not be installed for the hook:\n$ " + failed[0].Command + "\n" + failed[0].Output
		return "", failure
	}
	return w.commitAsUser(ctx, draft)
}

// installsFor is empty unless the staged tree changes a manifest.
func (w *Workspace) installsFor(ctx context.Context, staged git.ID) (project.Commands, error) {
	changes, err := w.tree.Changes(ctx, w.Head(), staged)
	manifests := slices.DeleteFunc(git.Paths(changes), func(name string) bool { return !project.IsManifest(name) })
	if err != nil || len(manifests) == 0 {
		return project.Commands{}, err
	}
	return detect.Installs(ctx, w.tree.Dir, w.run(), staged, manifests)
}

// installStaged runs relock, stages what it changes, and runs setup. It returns the command that failed, if any did.
func (w *Workspace) installStaged(ctx context.Context, commands project.Commands, env []string) (failed []result.Check, err error) {
	all, err := w.survey(ctx)
	if err != nil {
		return nil, err
	}
	somebodys := all.where(func(f file) bool { return f.maker == bySomeone })
	// What is installed here is for no commit, so the checks must not rely on it.
	if err := w.spoil(); err != nil {
		return nil, err
	}
	failed, err = w.runUntilFailure(ctx, "relock", commands.Relock, env)
	if err != nil || len(failed) > 0 {
		return failed, err
	}
	if err := w.stageBut(ctx, somebodys.names()); err != nil {
		return nil, err
	}
	failed, err = w.runUntilFailure(ctx, "setup", commands.Setup, env)
	return failed, errors.Join(err, w.enterSetup(context.WithoutCancel(ctx), w.Head(), somebodys))
}

func (w *Workspace) stageBut(ctx context.Context, names []string) error {
	status, err := w.status(ctx)
	if err != nil {
		return err
	}
	edited := slices.DeleteFunc(git.EditedPaths(status.Edits), func(name string) bool { return slices.Contains(names, name) })
	_, err = w.tree.Stage(ctx, edited)
	return err
}
