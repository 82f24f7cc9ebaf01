package pipeline

import (
	"context"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/target"
	"twofold/internal/text"
)

// RunReview takes a target through the review loop. An error means that no run was started.
func (p Project) RunReview(ctx context.Context, selection target.Selection, flags run.FlagsGiven) (result.Result, error) {
	resolved, err := target.Resolve(ctx, p.Repo, selection)
	if err != nil {
		return result.Result{}, p.explain(ctx, err)
	}
	order := resolved.ReviewOrder
	if selection.FailOn != "" && !order.NoFix {
		return result.Result{}, fault.New(fault.Usage, "--fail-on is for a review that fixes nothing", "add --no-fix")
	}
	order.Title = text.Line("Review of "+order.Title, 100)
	line := fmt.Sprintf("Base %s, head %s, %s, reviewed as %s", order.Base.Short(), order.Snapshot.Short(), text.Count(len(resolved.Files), "file"), order.Type)
	if order.NoFix {
		line += "; nothing will be run or fixed"
	}
	return p.start(ctx, run.OfReview(order), opening{name: "review " + string(order.Into), files: resolved.Files, flags: flags, line: line, warnings: resolved.Warnings})
}
