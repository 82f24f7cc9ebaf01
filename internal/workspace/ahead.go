package workspace

import (
	"context"
	"errors"

	"twofold/internal/text"
)

// isBases says that this is the worktree in which a task's base is checked, beside the work on the run's branch.
func (w *Workspace) isBases() bool { return w.name == w.run().BaseWorktree() }

// isProvers is for a worktree in which checks run.
func (w *Workspace) isProvers() bool { return w.branch == "" && !w.isBases() }

// ShelveOutput is for commands that ran ahead of a need which never came. No second run will show that their files
// are only output, so those are kept and named, but without the warning that a person's work gets.
func (w *Workspace) ShelveOutput(ctx context.Context) error {
	all, err := w.survey(ctx)
	names := w.fatesOf(all).doubtful.names()
	if err != nil || len(names) == 0 {
		return err
	}
	dir, err := newDirIn(w.set.largeCopiesDir(), "built-")
	if err != nil {
		return err
	}
	w.set.Journal.Note(text.List(names) + " appeared while `setup` or the checks ran. In case a person wrote that, it is kept until `twofold prune` in " + dir)
	return errors.Join(w.spoil(), moveAll(w.Dir(), dir, names))
}
