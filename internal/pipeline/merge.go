package pipeline

import (
	"context"
	"errors"

	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/run"
)

// Merge delivers a run that has passed, or with force one that has not. An error means that the run is as it was.
func (p Project) Merge(ctx context.Context, prefix string, force bool) (none result.Result, err error) {
	owner, err := p.own(ctx, prefix, func(r run.Run) bool {
		return r.Waits() == run.ForMerge || !r.Outcome().Finished() && (force || r.Passed())
	})
	if err != nil {
		return none, err
	}
	defer owner.Release()
	stopped := owner.Run()
	asked := run.MergeAsked{Force: force}
	if _, refusal := stopped.After(asked); refusal != nil {
		return none, refusal
	}
	if stopped.AwaitsForge() {
		if _, _, err := p.openPullOf(ctx, stopped); err != nil {
			return none, err
		}
	} else if stopped.Outcome().Finished() && !stopped.AwaitsMerge() {
		return stopped.Result(), nil
	}
	p, err = p.takeOver(ctx, stopped)
	if err != nil {
		return none, err
	}
	settings, changes, err := p.amendments(ctx, stopped, Resumption{})
	if err != nil {
		return none, err
	}
	if err := owner.Apply(append(changes, asked, run.Resumed{})...); err != nil {
		return none, err
	}
	d := p.driver(owner, settings)
	var warnings []run.Noted
	if d.run().Route() == run.ByMerge {
		warnings = protectionWarnings(ctx, p.remotes(settings), stopped.Into())
	}
	d.greet(true, "", warnings)
	preliminaries := []action{p.guard(owner).Recover, d.takeEdits}
	if !stopped.Passed() {
		preliminaries = append(preliminaries, func(ctx context.Context) error { return d.forcePast(ctx, stopped.Outcome()) })
	}
	return d.drive(ctx, preliminaries...), nil
}

// forcePast skips to the delivery. Edits that never became commits are kept as patches.
func (d driver) forcePast(ctx context.Context, past result.Outcome) error {
	main, err := d.workspaces.Main(ctx)
	if err != nil {
		return err
	}
	loop := d.loop(issue.StageChange, main)
	if err := errors.Join(loop.AbandonFix(ctx), loop.KeepUnusedTests(ctx)); err != nil {
		return err
	}
	for _, subtask := range d.run().Build().Subtasks {
		if err := d.setAsideUnfinished(ctx, subtask); err != nil {
			return err
		}
	}
	return d.owner.Apply(run.Forced{Past: past})
}

func (d driver) setAsideUnfinished(ctx context.Context, subtask run.Subtask) error {
	if subtask.Worktree == "" {
		return nil
	}
	in, err := d.workspaces.Open(ctx, subtask.Worktree, d.run().Head())
	if err != nil {
		return err
	}
	whose := "the unfinished subtask " + subtask.ID
	if subtask.Work != "" {
		// The worktree may have lost the work, or be in the middle of replaying it.
		if err := in.KeepHeld(ctx, subtask.Work, whose); err != nil {
			return err
		}
	}
	_, err = in.SetAside(ctx, whose)
	return err
}
