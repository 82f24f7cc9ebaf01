package task

import (
	"context"

	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/workspace"
)

// checkBase fails if the checks are red before any change.
func (b *builder) checkBase(ctx context.Context) error {
	if err := b.awaitCommands(ctx); err != nil || !b.baseIsDue() {
		return err
	}
	if b.isEditedByHand {
		isMended, err := b.checkEditedHead(ctx)
		if err != nil || isMended {
			return err
		}
	}
	checks, err := b.checksOfBase(ctx)
	if err != nil {
		return err
	}
	if err := b.run().RefuseRedBase(checks); err != nil {
		return err
	}
	return b.Journal.Apply(run.BaseSettled{Checks: checks})
}

// awaitCommands is for a repository of several projects, where only the plan tells which of them matter.
func (b *builder) awaitCommands(ctx context.Context) error {
	if !b.run().Detection().IsNested {
		return nil
	}
	return b.awaitPlan(ctx)
}

func (b *builder) awaitPlan(ctx context.Context) error {
	select {
	case <-b.planned:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (b *builder) baseIsDue() bool {
	current := b.run()
	return !current.Build().BaseSettled && len(current.CommandsAt(current.Base()).Checks) > 0
}

// checkEditedHead settles the base if a person's edit has mended it. If the edit is what is red, that is the fixer's to mend.
func (b *builder) checkEditedHead(ctx context.Context) (isMended bool, err error) {
	main, err := b.Workspaces.Open(ctx, b.run().ID(), "")
	if err != nil {
		return false, err
	}
	checks, err := main.Check(ctx, main.Head())
	if err != nil || len(run.Red(checks)) > 0 {
		return false, err
	}
	return true, b.Journal.Apply(run.BaseSettled{Checks: checks})
}

// checksOfBase runs them, or takes over all that they have taught another run.
func (b *builder) checksOfBase(ctx context.Context) ([]result.Check, error) {
	key, err := b.baseKey(ctx)
	if err != nil {
		return nil, err
	}
	isOwn := false
	report, err := b.Bases.obtain(ctx, key, func() (baseReport, error) {
		isOwn = true
		in, err := b.openBase(ctx)
		if err != nil {
			return baseReport{}, err
		}
		checks, err := in.Check(ctx, b.run().Base())
		return baseReport{checks: checks, wrote: b.run().Output()}, err
	})
	if err != nil || isOwn {
		return report.checks, err
	}
	b.Journal.Say("Another run has checked this base")
	return report.checks, b.Journal.Apply(report.wrote)
}

// openBase gives the check a worktree of its own, so that subtasks can reach the run's branch meanwhile.
func (b *builder) openBase(ctx context.Context) (*workspace.Workspace, error) {
	return b.Workspaces.Open(ctx, b.run().BaseWorktree(), b.run().Base())
}

// dropBase is for a run that stops. It leaves a worktree that the next check can use, or in which a person can try a red one.
func (b *builder) dropBase(ctx context.Context) error {
	record, _ := b.run().Worktree(b.run().BaseWorktree())
	if !record.Made || !b.run().Build().BaseSettled {
		return nil
	}
	in, err := b.openBase(ctx)
	if err != nil {
		return err
	}
	if err := in.ShelveOutput(ctx); err != nil {
		return err
	}
	return b.Workspaces.Drop(ctx, in.Name())
}

func (b *builder) baseKey(ctx context.Context) (baseKey, error) {
	current := b.run()
	return keyOf(ctx, b.Repo, current, current.Base(), current.CommandsAt(current.Base()))
}

// refuseKnownRedBase stops the run before its first call, if another has found its base red.
func (b *builder) refuseKnownRedBase(ctx context.Context) error {
	if b.Bases == nil || !b.baseIsDue() || b.isEditedByHand || b.run().Detection().IsNested {
		return nil
	}
	key, err := b.baseKey(ctx)
	if err != nil {
		return err
	}
	report, _ := b.Bases.lookUp(key)
	return b.run().RefuseRedBase(report.checks)
}
