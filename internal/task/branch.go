package task

import (
	"context"
	"slices"
	"sync"

	"twofold/internal/detect"
	"twofold/internal/event"
	"twofold/internal/run"
	"twofold/internal/workspace"
)

// prepareMain opens the worktree that has the run's branch. The checks and QA will need it set up, and now that costs no time.
func (b *builder) prepareMain(ctx context.Context) (*workspace.Workspace, error) {
	main, err := b.Workspaces.Open(ctx, b.run().ID(), "")
	if err != nil {
		return nil, err
	}
	if b.isEditedByHand {
		return main, b.awaitBase() // That check begins here.
	}
	if b.baseIsDue() || b.run().Detection().IsNested {
		// By then the coders' surplus worktrees have made room.
		if err := b.awaitPlan(ctx); err != nil {
			return nil, err
		}
	}
	if main.Head() != b.run().Base() {
		return main, nil
	}
	return main, main.Prepare(ctx)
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

// detectAgain is detect once coders have committed. The base's commands must not change under its check.
func (b *builder) detectAgain(ctx context.Context) error {
	if b.run().Detection().IsNested {
		if err := b.awaitBase(); err != nil {
			return err
		}
	}
	return b.detect(ctx)
}

// prepareForLaterCoders gives them the projects and the dependencies that a subtask has added.
// A relock that fails is left to the checks, which run it again.
func (b *builder) prepareForLaterCoders(ctx context.Context) error {
	notBegun := func(subtask run.Subtask) bool { return subtask.Commit == "" && subtask.Worktree == "" }
	if !slices.ContainsFunc(b.run().Build().Subtasks, notBegun) {
		return nil
	}
	main, err := b.awaitMain()
	if err != nil {
		return err
	}
	b.landing.Lock()
	defer b.landing.Unlock()
	if err := b.detectAgain(ctx); err != nil {
		return err
	}
	_, err = main.Relock(ctx)
	return err
}

// endCoding hands the change to the judges, once the base is settled. If that is still being checked, the head's checks run beside it.
func (b *builder) endCoding(ctx context.Context) error {
	main, err := b.awaitMain()
	if err != nil {
		return err
	}
	tidy := sync.OnceValue(func() error { return b.dropOthers(ctx) })
	end := func() error {
		if err := tidy(); err != nil {
			return err
		}
		return b.Journal.Apply(run.Coded{})
	}
	if !b.baseIsDue() {
		return end()
	}
	if err := b.detectAgain(ctx); err != nil {
		return err
	}
	if commands := b.run().Commands(); len(commands.Checks) == 0 || len(commands.Relock) > 0 {
		return end()
	}
	b.background.Go(func() { _ = tidy() }) // end reports its failure.
	return b.checkHead(ctx, main, end)
}

func (b *builder) dropOthers(ctx context.Context) error {
	if err := b.awaitBase(); err != nil {
		return err
	}
	b.pool.close()
	return b.Workspaces.DropOthers(ctx)
}

// checkHead starts the checks that the review loop would begin with. Nothing is made of them until end has returned.
func (b *builder) checkHead(ctx context.Context, main *workspace.Workspace, end func() error) error {
	b.Journal.Emit(event.Entered{Phase: event.PhaseChecks, Round: 1})
	head := main.Head()
	checks, err := main.CheckEarly(ctx, head, end)
	if err != nil || b.run().NeedsBaseline(checks) {
		return err // The review loop finds out what such a red check means.
	}
	return b.Journal.Apply(run.Checked{Commit: head, Checks: checks})
}
