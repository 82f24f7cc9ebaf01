package deliver

import (
	"context"

	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/run"
)

// byBranch leaves the change on the run's branch.
type byBranch struct{}

func (byBranch) Phases() []event.Phase { return nil }

func (byBranch) Deliver(_ context.Context, with Means) error {
	return with.Journal.Apply(run.Delivered{})
}

// Lacks is that of a merge, which the user may since have made by hand.
func (byBranch) Lacks(ctx context.Context, repo git.Repo, finished run.Run, tip git.ID) (string, error) {
	return byMerge{}.Lacks(ctx, repo, finished, tip)
}
