package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/text"
)

// Errand is Twofold's own work on a worktree. It returns what is to be recorded with its end.
type Errand func(tree git.Worktree) ([]run.Change, error)

// Chore runs an errand on the workspace's head, with anyone's uncommitted edits set aside first.
// If it fails or is killed, the workspace goes back to its head.
func (w *Workspace) Chore(ctx context.Context, errand Errand) error {
	if err := w.SetAsideStrayEdits(ctx); err != nil {
		return err
	}
	return w.chore(ctx, run.ChoreGit, errand)
}

func (w *Workspace) chore(ctx context.Context, kind run.Chore, errand Errand) error {
	if err := w.set.Journal.Apply(run.ChoreBegan{Worktree: w.name, Chore: kind}); err != nil {
		return err
	}
	changes, failure := errand(w.tree)
	if failure != nil {
		changes = nil
		if w.undoChore(context.WithoutCancel(ctx)) != nil {
			return failure // The chore stays on record, and the next owner tidies up.
		}
	}
	return errors.Join(failure, w.set.Journal.Apply(append(changes, run.ChoreEnded{Worktree: w.name})...))
}

// undoChore keeps what differs from the index. git writes the index and the files together, so that is somebody else's doing.
func (w *Workspace) undoChore(ctx context.Context) error {
	if err := w.tree.ClearLocks(); err != nil {
		return err
	}
	staged, err := w.tree.Stage(ctx, nil)
	if err != nil {
		staged = w.Head() // An index with conflicts has no tree.
	}
	status, err := w.status(ctx)
	if err != nil {
		return err
	}
	if err := w.keepEditsBeyond(ctx, staged, status.Edits); err != nil {
		return err
	}
	return w.tree.Reset(ctx, w.branch, w.Head())
}

// abandonChore undoes what a killed chore left. A person may have been there since, so it is kept as a patch.
func (w *Workspace) abandonChore(ctx context.Context, branchTip git.ID) error {
	back := w.Head()
	switch w.record().Chore {
	case "":
		return nil
	case run.ChoreCommands:
		back = branchTip // Twofold had not moved the branch, so any new commit on it is a person's.
	}
	patch, err := w.takeOutEdits(ctx, back)
	if err != nil {
		return err
	}
	if patch != "" {
		w.set.Journal.Warn(fmt.Sprintf("Twofold was killed while it was changing a worktree, so what it found there was not committed. If any of it is yours: git apply %s", text.ShellWord(patch)))
	}
	return w.set.Journal.Apply(run.ChoreEnded{Worktree: w.name})
}

// MoveTo makes the workspace hold a commit, and records why.
func (w *Workspace) MoveTo(ctx context.Context, commit git.ID, why run.Change) error {
	return w.Chore(ctx, func(git.Worktree) ([]run.Change, error) {
		return []run.Change{why}, w.checkOut(ctx, w.branch, w.Head(), commit)
	})
}

// Replay moves a subtask's captured work on top of a commit. record is told where the two clash.
func (w *Workspace) Replay(ctx context.Context, work, onto git.ID, record func(run.Clash) run.Change) error {
	if err := w.keepBeyondCapture(ctx, work); err != nil {
		return err
	}
	return w.chore(ctx, run.ChoreGit, func(tree git.Worktree) ([]run.Change, error) {
		if err := w.checkOut(ctx, "", w.Head(), onto); err != nil {
			return nil, err
		}
		conflicts, err := tree.Replay(ctx, work)
		return []run.Change{record(w.clashIn(ctx, conflicts))}, err
	})
}

// StartMerge merges a moved base into the files and the index. It is for an errand.
func (w *Workspace) StartMerge(ctx context.Context, incoming git.ID) (run.Clash, error) {
	if err := w.makeWay(ctx, w.run().Base(), incoming); err != nil {
		return run.Clash{}, err
	}
	conflicts, err := w.tree.StartMerge(ctx, w.branch, incoming)
	return w.clashIn(ctx, conflicts), err
}

// checkOut goes from one commit to another, on a branch or detached.
func (w *Workspace) checkOut(ctx context.Context, branch git.Branch, from, to git.ID) error {
	if err := w.makeWay(ctx, from, to); err != nil {
		return err
	}
	return w.tree.Reset(ctx, branch, to)
}

// makeWay clears the ground for the changes between two commits. git would overwrite an ignored file that is in their way,
// and a submodule that stayed at its old commit would pass for an edit that moves it back.
func (w *Workspace) makeWay(ctx context.Context, from, to git.ID) error {
	if from == to {
		return nil
	}
	changes, err := w.tree.Changes(ctx, from, to)
	if err != nil {
		return err
	}
	var submodules, added []string
	for _, change := range changes {
		if change.OldMode == git.SubmoduleMode {
			submodules = append(submodules, change.OldPath)
		}
		if change.New != "" && (change.OldMode != change.NewMode || change.OldPath != change.Path) && w.isOccupied(change.Path) {
			added = append(added, change.Path)
		}
	}
	if err := w.removeAt(ctx, slices.Concat(submodules, added)); err != nil {
		return err
	}
	return w.emptySubmodules(submodules)
}

// isOccupied says that there is something at a path, or a file or a link where one of its folders belongs.
func (w *Workspace) isOccupied(name string) bool {
	for place := name; place != "."; place = filepath.Dir(place) {
		if info, err := os.Lstat(filepath.Join(w.Dir(), place)); err == nil && (place == name || !info.IsDir()) {
			return true
		}
	}
	return false
}

func (w *Workspace) emptySubmodules(paths []string) error {
	root, err := os.OpenRoot(w.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	for _, path := range paths {
		if _, missing := root.Lstat(filepath.Join(path, ".git")); missing == nil {
			err = errors.Join(err, w.spoil(), root.RemoveAll(path), root.Mkdir(path, 0o777))
		}
	}
	return err
}
