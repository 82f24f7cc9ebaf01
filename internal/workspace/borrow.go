package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/run"
	"twofold/internal/safefile"
)

// borrow gives the workspace one of the queue's directories. The record comes before the deed, so that a kill leaves no deed unrecorded.
func (w *Workspace) borrow(ctx context.Context, at git.ID) error {
	spares := w.set.Spares
	if record, known := w.run().Worktree(w.name); known {
		at = record.Head
	}
	lent, err := spares.lend(ctx, w.run().WorktreeRoot(), w.recipeAt(at))
	if err != nil {
		return err
	}
	w.spare = lent
	w.tree = lent.tree
	if err := w.set.Journal.Apply(run.WorktreeWanted{Name: w.name, At: at, Dir: filepath.Base(w.Dir())}); err != nil {
		return err
	}
	return lent.shelf.Give(w.Dir(), w.set.deeds())
}

// recipeAt is empty for the planner, whose worktree is never prepared.
func (w *Workspace) recipeAt(commit git.ID) recipe {
	if w.name == w.run().PlanWorktree() {
		return recipe{}
	}
	return recipe{copy: w.run().Config().Copy, setup: w.setupCommands(commit)}
}

// fillBorrowed makes the borrowed directory hold a commit. A spare that cannot be renewed is made anew.
func (w *Workspace) fillBorrowed(ctx context.Context, at git.ID) error {
	if w.spare.isMade() {
		// The caller may find that it needs no more worktrees, and stopping halfway would waste this one's setup.
		ctx = context.WithoutCancel(ctx)
	}
	w.spare.compareCopySources(w.copySources(ctx))
	if now, unreadable := stampsBelow(w.Dir()); unreadable == nil && w.spare.isMade() {
		if err := w.takeOut(otherWork, w.spare.lateEdits(now)); err != nil {
			return err
		}
		if w.takeUp(ctx, now, at) == nil {
			return nil
		}
		if err := w.disinherit(); err != nil {
			return err
		}
	}
	if err := w.addAnew(ctx, at); err != nil {
		return err
	}
	return w.spare.noteNew(at)
}

// copySources stamps what `copy` would read in the user's checkout. It is nil if that cannot be told: copying will say why.
func (w *Workspace) copySources(ctx context.Context) stamps {
	checkout := w.set.Repo.Path
	wanted, err := w.set.Repo.Untracked(ctx, w.run().Config().Copy)
	if err != nil {
		return nil
	}
	sources := stamps{}
	if len(wanted) == 0 {
		return sources
	}
	if err := os.MkdirAll(w.Dir(), safefile.DirMode); err != nil {
		return nil
	}
	plan, err := project.PlanCopy(checkout, w.Dir(), wanted)
	if err != nil {
		return nil
	}
	for _, name := range slices.Concat(wanted, plan.Names()) {
		path := filepath.Join(checkout, name)
		sources[name], _ = stampOf(path)
		if sources[name].is(unix.S_IFLNK) {
			target, _ := filepath.EvalSymlinks(path)
			sources[target], _ = stampOf(target)
		}
	}
	return sources
}

// takeUp brings a spare that another run has used to a commit, with its preparation if rule 2 lets that stand.
func (w *Workspace) takeUp(ctx context.Context, now stamps, at git.ID) error {
	lent := w.spare
	if !lent.recipe.equals(w.recipeAt(at)) {
		lent.preparation = preparation{}
	}
	if err := errors.Join(safefile.Remove(w.ledgerFile()), w.relink(), lent.forgetGitState()); err != nil {
		return err
	}
	if err := lent.renew(ctx, now, at); err != nil {
		return err
	}
	if lent.setUpAt != "" {
		if err := w.inheritPreparation(ctx, at); err != nil {
			return err
		}
	}
	if w.branch == "" {
		return nil
	}
	return w.tree.Rewind(ctx, w.branch, at)
}

// inheritPreparation records what copy and setup would have recorded, or removes what they made if they must run again.
func (w *Workspace) inheritPreparation(ctx context.Context, at git.ID) error {
	lent := w.spare
	w.ledger = lent.ledger
	if err := w.set.Journal.Apply(run.SetUp{Worktree: w.name, At: lent.setUpAt}); err != nil {
		return err
	}
	due, err := w.setupIsDue(ctx, at)
	if err != nil {
		return err
	}
	if due {
		return errors.Join(w.disinherit(), lent.strip(ctx))
	}
	status, err := w.tree.Status(ctx)
	if err != nil {
		return err
	}
	// git shows only files of copy and setup, and of those only the ones that this commit does not ignore.
	provided := slices.Concat(lent.provided, allStorable(git.EditedPaths(status.Edits)))
	if err := errors.Join(w.saveLedger(), w.recordOutput(at, nil, status.Edits, false)); err != nil {
		return err
	}
	return w.set.Journal.Apply(run.FilesProvided{Worktree: w.name, Files: provided}, run.SetUp{Worktree: w.name, At: at})
}

func (w *Workspace) disinherit() error {
	w.ledger = ledger{}
	return w.set.Journal.Apply(run.SetupUndone{Worktree: w.name})
}
