package review

import (
	"context"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/run"
)

// TakeEdits commits what a person has done in the workspace while the run was stopped, and has it judged.
// Edits beside a fixer's, or in a merge that waits, are left to become part of that.
func (l Loop) TakeEdits(ctx context.Context) error {
	if l.run().FixHoldsWorktree(l.stage) || l.run().Delivery().Conflict != nil {
		return nil
	}
	head, err := l.in.CommitByHand(ctx)
	if err != nil || head == l.in.Head() {
		return err
	}
	base, err := l.baseOf(ctx, head)
	if err != nil {
		return err
	}
	// The next round compares with what was reviewed, which a rewritten branch no longer has.
	if err := l.Repo.Hold(ctx, l.run().ID(), l.in.Head()); err != nil {
		return err
	}
	if err := l.KeepUnusedTests(ctx); err != nil {
		return err
	}
	l.Journal.Say("Took in what was changed by hand in " + l.in.Dir())
	return l.Journal.Apply(run.EditedByHand{Stage: l.stage, Head: head, Base: base})
}

// baseOf returns a task's base, which is another after a merge or a rebase by hand.
func (l Loop) baseOf(ctx context.Context, head git.ID) (git.ID, error) {
	current := l.run()
	base := current.Base()
	if current.Subject() != run.Task || l.stage == issue.StagePlan {
		return base, nil
	}
	tip, err := l.Repo.Resolve(ctx, current.BaseRef())
	if err != nil || tip == "" {
		return base, err
	}
	fork, err := l.Repo.MergeBase(ctx, head, tip)
	if err != nil || fork == "" || fork == head {
		return base, err
	}
	hadFork, err := l.Repo.Contains(ctx, l.in.Head(), fork)
	if err != nil || !hadFork {
		return fork, err
	}
	keptBase, err := l.Repo.Contains(ctx, head, base)
	if err != nil || keptBase {
		return base, err
	}
	return fork, nil
}
