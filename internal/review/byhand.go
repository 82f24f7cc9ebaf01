package review

import (
	"context"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/store"
)

// TakeEdits commits what a person has done in the workspace while the run was stopped, and has it judged.
// Edits beside a fixer's, or beside a proving test that waits for its fix, are left to become part of its fix.
func (l *Loop) TakeEdits(ctx context.Context) error {
	if fix := l.state.Fix; fix != nil && fix.Prepared && fix.Losses == l.in.Losses() && (len(fix.Proved) > 0 || l.Began(l.fixKey())) {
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
	l.Say("Took in what was changed by hand in " + l.in.Path)
	return l.Update(func() {
		l.in.SetHead(head)
		l.state.Judging, l.state.Proofs, l.state.Fix = "", nil, nil
		l.state.Grant(1)
		if l.stage == issue.StagePlan {
			return
		}
		l.Run.Gate.QAOpen = false
		if base != l.Run.Base {
			l.Run.Base, l.state.From, l.state.Reviewed = base, base, ""
		}
		if l.Run.Passed() && l.Run.Delivery.ForcedPast == "" {
			l.Run.Step = store.StepJudge
		}
	})
}

// baseOf returns a task's base, which is another after a merge or a rebase by hand.
func (l *Loop) baseOf(ctx context.Context, head git.ID) (git.ID, error) {
	base := l.Run.Base
	if !l.hasQA() {
		return base, nil
	}
	tip, err := l.Repo.Tip(ctx, l.Run.Into)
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
	if keptBase, err := l.Repo.Contains(ctx, head, base); err != nil || keptBase {
		return base, err
	}
	return fork, nil
}
