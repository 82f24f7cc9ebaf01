package pipeline

import (
	"context"

	"twofold/internal/result"
	"twofold/internal/review"
	"twofold/internal/run"
	"twofold/internal/task"
)

// EstimateReview says what a review's first round would take. It starts no run and no agent.
func (p Project) EstimateReview(ctx context.Context, request ReviewRequest) (result.DryRun, error) {
	ordered, with, err := p.orderReview(ctx, request)
	if empty, isAllowed := request.allows(err); isAllowed {
		return result.DryRunOf(empty), nil
	}
	if err != nil {
		return result.DryRun{}, p.explain(ctx, err)
	}
	return p.estimate(ctx, ordered, with)
}

// EstimateTask is EstimateReview for a task, from its plan on.
func (p Project) EstimateTask(ctx context.Context, request TaskRequest) (result.DryRun, error) {
	ordered, with, err := p.orderTask(ctx, request)
	if err != nil {
		return result.DryRun{}, err
	}
	return p.estimate(ctx, ordered, with)
}

func (p Project) estimate(ctx context.Context, ordered run.Run, with opening) (dry result.DryRun, err error) {
	made, err := p.draft(ctx, ordered, with)
	if err != nil {
		return dry, err
	}
	unnamed, err := made.run.After(run.Started{Memory: made.memory})
	if err != nil {
		return dry, err
	}
	dry = result.DryRunOf(unnamed.Result())
	for _, warning := range made.warnings {
		dry.Notes = append(dry.Notes, warning.Line)
	}
	if made.recalled != "" {
		dry.Notes = append(dry.Notes, made.recalled)
	}
	if unnamed.Subject() == run.Task {
		task.Estimate(ctx, p.Repo, unnamed, &dry)
		return dry, ctx.Err()
	}
	err = review.Estimate(ctx, p.Repo, unnamed, &dry)
	return dry, err
}
