package pipeline

import (
	"context"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/review"
	"twofold/internal/session"
	"twofold/internal/store"
)

// Merge delivers a run that has passed, or with force one that has not. An error means that the run is as it was.
func (p Project) Merge(ctx context.Context, prefix string, force bool) (none result.Result, err error) {
	run, owner, err := p.own(ctx, prefix, func(run *store.Run) bool {
		return run.AwaitsMerge() || !run.Outcome.Finished() && (force || run.Passed())
	})
	if err != nil {
		return none, err
	}
	defer owner.Release()
	switch {
	case run.NoFix():
		return none, fault.New(fault.Usage, "run "+run.ID+" only reviewed, so it has nothing to merge", "`twofold list` shows the runs")
	case run.Outcome.Finished() && !run.AwaitsMerge():
		return run.Result(), nil
	case !run.Passed() && !force:
		return none, fault.New(fault.Usage, fmt.Sprintf("run %s has not passed (%s)", run.ID, run.Outcome),
			"go on with `"+run.Result().Next+"`, or take it as it is with --force")
	case !run.Passed() && run.Build != nil && run.Head() == run.Base:
		return none, fault.New(fault.Usage, "run "+run.ID+" has no commits to merge", "go on with `"+run.Result().Next+"`")
	}
	if p, err = p.takeOver(ctx, run); err != nil {
		return none, err
	}
	if err := p.reconfigure(ctx, run, Resumption{}); err != nil {
		return none, err
	}
	var then func(context.Context, *session.Session) error
	if !run.Passed() {
		past := run.Outcome
		then = func(ctx context.Context, s *session.Session) error { return forcePast(ctx, s, past) }
	}
	if run.Delivery.NoMerge = false; run.Passed() && !run.Delivery.Done {
		run.Step = store.StepDeliver
	}
	return p.carryOn(ctx, run, owner, nil, then)
}

// forcePast skips to the delivery. Edits that never became commits are kept as patches.
func forcePast(ctx context.Context, s *session.Session, past result.Outcome) error {
	main, err := s.Main(ctx)
	if err != nil {
		return err
	}
	if err := review.OfChange(s, main).AbandonFix(ctx); err != nil {
		return err
	}
	if s.Run.Build != nil {
		for _, subtask := range s.Run.Build.Subtasks {
			if subtask.Worktree == "" {
				continue
			}
			w, err := s.Workspace(ctx, subtask.Worktree, s.Run.Head())
			if err == nil {
				err = w.KeepAside(ctx, "the unfinished subtask "+subtask.ID)
			}
			if err != nil {
				return err
			}
		}
	}
	return s.Update(func() { s.Run.Delivery.ForcedPast, s.Run.Step = past, store.StepDeliver })
}
