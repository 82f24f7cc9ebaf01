package task

import (
	"context"
	"errors"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/plan"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
)

// integrate takes a coded subtask one step towards the branch: it resolves a conflict, meets one, or commits.
func (b *builder) integrate(ctx context.Context, subtask *store.Subtask, w *session.Workspace) error {
	if subtask.Conflict != nil {
		return b.resolve(ctx, subtask, w)
	}
	main, err := b.main()
	if err != nil {
		return err
	}
	b.landing.Lock()
	defer b.landing.Unlock()
	if subtask.Replay || w.Head() != main.Head() {
		if err := b.catchUp(ctx, subtask, w, main.Head()); err != nil || subtask.Conflict != nil {
			return err
		}
	}
	subject := plan.Headline(subtask.Description)
	commit, err := w.CommitStaged(ctx, subject, subtask.Summary)
	if err != nil {
		return err
	}
	err = main.MoveTo(ctx, commit, func() {
		w.SetHead(commit)
		subtask.Commit, subtask.Worktree = commit, ""
	})
	if err == nil {
		b.Say("Committed " + commit.Short() + " " + text.Line(subject, 72))
	}
	return err
}

// catchUp applies the subtask's work on top of what others have committed meanwhile.
func (b *builder) catchUp(ctx context.Context, subtask *store.Subtask, w *session.Workspace, tip git.ID) error {
	if err := b.Update(func() { subtask.Replay = true }); err != nil {
		return err
	}
	return w.Chore(ctx, store.ChoreGit, func() (func(), error) {
		if err := w.Restore(ctx, tip); err != nil {
			return nil, err
		}
		conflicts, err := w.Replay(ctx, subtask.Work)
		conflict := w.NewConflict(ctx, conflicts)
		return func() {
			w.SetHead(tip)
			if subtask.Replay = false; len(conflicts) > 0 {
				subtask.Conflict, conflict.Key = conflict, b.keyOf("conflict", subtask)+"-"+tip.Short()
			}
		}, err
	})
}

// resolveByHand asks for `git add`, the only sign that a conflict without markers is settled.
func resolveByHand(w *session.Workspace) string {
	return "resolve it in " + w.Path + ", `git add` the files"
}

// resolve holds no lock: other subtasks go on landing while the fixer works.
func (b *builder) resolve(ctx context.Context, subtask *store.Subtask, w *session.Workspace) error {
	err := w.Resolve(ctx, subtask.Conflict, "The first side of each conflict is what other subtasks of this task have committed (see `git log`). The second is this subtask:\n"+subtask.Description)
	if unresolved, ok := errors.AsType[*session.UnresolvedError](err); ok {
		return fault.New(fault.Conflict, fmt.Sprintf("the subtask %q conflicts with another, and %s", subtask.ID, unresolved.Why),
			resolveByHand(w)+" and resume, or just resume to have the fixer try again")
	} else if err != nil {
		return err
	}
	_, err = b.capture(ctx, subtask, w)
	return err
}
