package task

import (
	"context"
	"slices"

	"twofold/internal/detect"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/workspace"
)

// checkBase opens the run's own worktree, and fails if the checks are red before any change.
func (b *builder) checkBase(ctx context.Context) (*workspace.Workspace, error) {
	main, err := b.Workspaces.Open(ctx, b.run().ID(), "")
	if err != nil {
		return nil, err
	}
	if b.run().Detection().IsNested {
		// Only the plan tells which projects matter.
		select {
		case <-b.planned:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	base := b.run().Base()
	if b.run().Build().BaseSettled || len(b.run().CommandsAt(base).Checks) == 0 {
		if main.Head() != base {
			return main, nil
		}
		// QA will need it, and now it costs no time.
		return main, main.Prepare(ctx)
	}
	if main.Head() != base {
		// A person's edit may have mended the base. If it is what is red, that is the fixer's to mend.
		checks, err := main.Check(ctx, main.Head())
		if err != nil {
			return nil, err
		}
		if len(run.Red(checks)) == 0 {
			return main, b.Journal.Apply(run.BaseSettled{Checks: checks})
		}
	}
	checks, err := b.checksOfBase(ctx, main)
	if err != nil {
		return nil, err
	}
	if err := b.run().RefuseRedBase(checks); err != nil {
		return nil, err
	}
	if err := b.Journal.Apply(run.BaseSettled{Checks: checks}); err != nil || main.Head() != base {
		return main, err
	}
	return main, main.Prepare(ctx)
}

// checksOfBase runs them, or takes over all that they have taught another run.
func (b *builder) checksOfBase(ctx context.Context, in *workspace.Workspace) ([]result.Check, error) {
	key, err := b.baseKey(ctx)
	if err != nil {
		return nil, err
	}
	isOwn := false
	report, err := b.Bases.obtain(ctx, key, func() (baseReport, error) {
		isOwn = true
		checks, err := in.Check(ctx, b.run().Base())
		return baseReport{checks: checks, wrote: b.run().Output()}, err
	})
	if err != nil || isOwn {
		return report.checks, err
	}
	b.Journal.Say("Another run has checked this base")
	return report.checks, b.Journal.Apply(report.wrote)
}

func (b *builder) baseKey(ctx context.Context) (baseKey, error) {
	current := b.run()
	return keyOf(ctx, b.Repo, current, current.Base(), current.CommandsAt(current.Base()))
}

// refuseKnownRedBase stops the run before its first call, if another has found its base red.
func (b *builder) refuseKnownRedBase(ctx context.Context) error {
	current := b.run()
	mayBeMended := current.Head() != current.Base()
	if b.Bases == nil || current.Build().BaseSettled || mayBeMended || current.Detection().IsNested {
		return nil
	}
	key, err := b.baseKey(ctx)
	if err != nil {
		return err
	}
	report, _ := b.Bases.lookUp(key)
	return current.RefuseRedBase(report.checks)
}

// detect finds the commands that the plan, and the commits so far, call for.
func (b *builder) detect(ctx context.Context) error {
	if !b.run().Detects() {
		return nil
	}
	found, err := detect.Commands(ctx, b.Repo.Dir, b.run())
	if err != nil {
		return err
	}
	return b.Journal.Apply(found)
}

// prepareForLaterCoders gives them the projects and the dependencies that a subtask has added.
// A relock that fails is left to the checks, which run it again.
func (b *builder) prepareForLaterCoders(ctx context.Context) error {
	notBegun := func(subtask run.Subtask) bool { return subtask.Commit == "" && subtask.Worktree == "" }
	if !slices.ContainsFunc(b.run().Build().Subtasks, notBegun) {
		return nil
	}
	main, err := b.checkedMain()
	if err != nil {
		return err
	}
	b.landing.Lock()
	defer b.landing.Unlock()
	if err := b.detect(ctx); err != nil {
		return err
	}
	_, err = main.Relock(ctx)
	return err
}
