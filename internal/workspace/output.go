package workspace

import (
	"context"
	"path"
	"slices"
	"strings"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/run"
	"twofold/internal/text"
)

// appeared finds what is new or changed since the ledger was last written, but for somebody's files that were there before.
func (w *Workspace) appeared(ctx context.Context, before files) (files, error) {
	all, err := w.survey(ctx)
	old := before.names()
	slices.Sort(old)
	return all.where(func(f file) bool { return f.maker == bySomeone && !holds(old, f.name) }), err
}

// enterOutput records what has appeared as the output of the commands that have just run.
func (w *Workspace) enterOutput(ctx context.Context, by maker, before files) error {
	made, err := w.appeared(ctx, before)
	if err != nil || len(made) == 0 {
		return err
	}
	return w.enter(made, by)
}

func (w *Workspace) enter(made files, by maker, also ...run.Change) error {
	for _, f := range made {
		if by == byCheck && w.ledger.Files[f.name].Maker.provides() && !project.IsCache(f.name) {
			w.ledger.Spoilt = true
		}
		w.ledger.enter(f.name, f.stamp, by)
	}
	if err := w.saveLedger(); err != nil {
		return err
	}
	counted := made.where(func(f file) bool { return !project.IsCache(f.name) })
	return w.set.Journal.Apply(append(also, run.CommandsWrote{Appeared: counted.tops()})...)
}

// settleCommands deals with what setup or the checks did to a commit's files, and puts the workspace back at its head.
// passed says that the checks ran and were green. It returns the lock files that they wrote for the change, as a new head.
func (w *Workspace) settleCommands(ctx context.Context, commit git.ID, passed bool) (locked git.ID, err error) {
	status, err := w.tree.Status(ctx)
	if err != nil {
		return "", err
	}
	untouched := status.Head == commit && !slices.ContainsFunc(status.Edits, func(edit git.Edit) bool { return !edit.Untracked })
	var output []string
	var differences []git.Edit
	for _, edit := range status.Edits {
		if edit.Untracked && w.ledger.Files[path.Clean(edit.Path)].Maker == byCheck {
			output = append(output, edit.Path)
		}
		newLock := project.IsLockFile(edit.Path) && !project.IsLitter(edit.Path) && w.ledger.Files[edit.Path].Maker != byCopy
		if !edit.Untracked || newLock {
			differences = append(differences, edit)
		}
	}
	locks, err := w.locksOfTheChange(ctx, commit, differences, passed && status.Head == commit)
	if err != nil {
		return "", err
	}
	isLock := func(name string) bool { return slices.Contains(locks, name) }
	output = slices.DeleteFunc(output, isLock)
	differences = slices.DeleteFunc(differences, func(edit git.Edit) bool { return isLock(edit.Path) })
	if err := w.recordOutput(commit, output, differences, passed); err != nil {
		return "", err
	}
	if err := w.removeOutput(ctx, output); err != nil {
		return "", err
	}
	if untouched && len(locks) == 0 && commit == w.Head() && status.Branch == w.branch {
		w.nameDifferences(differences, "", passed)
		return "", nil
	}
	return w.undoDifferences(ctx, commit, status.Head, differences, locks, passed)
}

func (w *Workspace) recordOutput(commit git.ID, output []string, differences []git.Edit, passed bool) error {
	var wrote run.CommandsWrote
	// Agents run the checks too. But what a red one writes, such as a generated file, may be just what the change lacks.
	if passed && w.branch != "" {
		wrote.CheckOutput = slices.DeleteFunc(slices.Clone(output), project.IsLitter)
	}
	if commit == w.run().Origin() {
		wrote.BaseLocks = slices.DeleteFunc(git.EditedPaths(differences), func(name string) bool { return !project.IsLockFile(name) })
	}
	if len(wrote.CheckOutput)+len(wrote.BaseLocks) == 0 {
		return nil
	}
	return w.set.Journal.Apply(wrote)
}

// removeOutput takes away what would otherwise pass for work. Ignored output stays until the next checks, for QA and the fixer to read.
func (w *Workspace) removeOutput(ctx context.Context, output []string) error {
	output = slices.DeleteFunc(slices.Clone(output), project.IsLitter)
	if len(output) == 0 {
		return nil
	}
	slices.Sort(output)
	all, err := w.survey(ctx)
	if err != nil {
		return err
	}
	var repositories []string
	for _, name := range output {
		if strings.HasSuffix(name, "/") {
			repositories = append(repositories, path.Clean(name))
		}
	}
	return w.remove(ctx, all.where(func(f file) bool { return holds(output, f.name) || f.overlaps(repositories) }))
}

// undoDifferences puts the tracked files back, with a copy, and then commits the lock files if there are any.
func (w *Workspace) undoDifferences(ctx context.Context, commit, now git.ID, differences []git.Edit, locks []string, passed bool) (locked git.ID, err error) {
	if err := w.keepCommits(ctx, commit, now); err != nil {
		return "", err
	}
	kept := commit
	if len(locks) > 0 {
		if err := w.tree.Rewind(ctx, w.branch, commit); err != nil {
			return "", err
		}
		if kept, err = w.tree.Stage(ctx, locks); err != nil {
			return "", err
		}
	}
	tracked := slices.DeleteFunc(slices.Clone(differences), func(edit git.Edit) bool { return edit.Untracked })
	patch, err := w.writePatch(ctx, kept, tracked)
	if err != nil {
		return "", err
	}
	w.nameDifferences(differences, patch, passed)
	if len(locks) > 0 {
		return w.commitLocks(ctx, kept, locks)
	}
	if err := w.makeWay(ctx, commit, w.Head()); err != nil {
		return "", err
	}
	return "", w.returnToHead(ctx)
}

// nameDifferences says by name where the tree that the commands saw was not the commit.
func (w *Workspace) nameDifferences(differences []git.Edit, patch string, passed bool) {
	if patch == "" && (!passed || len(differences) == 0) {
		return
	}
	line := "`setup` or a check writes " + text.List(git.EditedPaths(differences)) + ", which is not committed, so the checks saw more than the commit."
	if len(differences) == 0 {
		line = "Files were changed while `setup` or a check ran, and were put back."
	}
	if patch != "" {
		line += " The difference is kept in " + patch
	}
	w.set.Journal.Warn(line)
}
