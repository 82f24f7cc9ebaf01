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

// enterOutput records what has appeared as the output of the checks that have just run, or of a setup that failed.
func (w *Workspace) enterOutput(ctx context.Context, before files) error {
	made, err := w.appeared(ctx, before)
	if err != nil || len(made) == 0 {
		return err
	}
	return w.enter(made, byCheck)
}

func (w *Workspace) enter(made files, by maker, also ...run.Change) error {
	for _, f := range made {
		if by == byCheck && w.ledger.reliesOn(f.name) {
			w.ledger.Spoilt = true
		}
		w.ledger.enter(f.name, f.stamp, by)
	}
	if err := w.saveLedger(); err != nil {
		return err
	}
	counted := made.where(func(f file) bool { return !project.IsCache(f.name) })
	return w.set.Journal.Apply(append(also, run.CommandsWrote{Appeared: allStorable(counted.tops())})...)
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
	for _, edit := range status.Edits {
		if edit.Untracked && w.ledger.Files[path.Clean(edit.Path)].Maker == byCheck {
			output = append(output, edit.Path)
		}
	}
	differences := w.differencesAmong(commit, status.Edits)
	locks, err := w.locksOfTheChange(ctx, commit, differences, passed && status.Head == commit)
	if err != nil {
		return "", err
	}
	isLock := func(name string) bool { return slices.Contains(locks, name) }
	output = slices.DeleteFunc(output, isLock)
	differences = slices.DeleteFunc(differences, func(edit git.Edit) bool { return isLock(edit.Path) })
	if err := w.recordOutput(commit, output, status.Edits, passed); err != nil {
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

// differencesAmong picks what commands did that the commit may lack: any change to a tracked file, any lock file,
// and any other file that git does not ignore and that they write only since a task's change.
func (w *Workspace) differencesAmong(commit git.ID, edits []git.Edit) []git.Edit {
	current := w.run()
	isTasksChange := current.Subject() == run.Task && w.branch != "" && commit != current.Origin()
	onBase := current.Gate().BaseOutput
	return slices.DeleteFunc(slices.Clone(edits), func(edit git.Edit) bool {
		switch {
		case !edit.Untracked:
			return false
		case project.IsLitter(edit.Path) || w.ledger.Files[edit.Path].Maker == byCopy:
			return true
		case project.IsLockFile(edit.Path):
			return false
		}
		_, isReport := project.ReportAround(edit.Path)
		return !isTasksChange || isReport || isDependency(edit.Path) || isListed(onBase, edit.Path)
	})
}

func (w *Workspace) recordOutput(commit git.ID, output []string, edits []git.Edit, passed bool) error {
	var wrote run.CommandsWrote
	// Agents run the checks too. But what a red one writes, such as a generated file, may be just what the change lacks.
	if passed && !w.isProvers() {
		wrote.CheckOutput = slices.DeleteFunc(allStorable(output), project.IsLitter)
	}
	if commit == w.run().Origin() {
		wrote.BaseOutput = slices.DeleteFunc(allStorable(git.EditedPaths(edits)), project.IsLitter)
	}
	wrote.IsWhole = passed && w.branch != "" && len(w.run().Gate().CheckOutput) > 0
	if len(wrote.CheckOutput)+len(wrote.BaseOutput) == 0 && !wrote.IsWhole {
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
