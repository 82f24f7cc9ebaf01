package review

import (
	"context"

	"twofold/internal/run"
)

// dropRound gives up a round that a person's request has overtaken. Its commit is about to change.
func (l Loop) dropRound(ctx context.Context) error {
	if err := l.KeepUnusedTests(ctx); err != nil {
		return err
	}
	return l.Journal.Apply(run.RoundDropped{})
}

// beginRevision first undoes a merge of the base that waits in the workspace. It is made again once the revision has passed.
func (l Loop) beginRevision(ctx context.Context) error {
	if l.run().Delivery().Conflict != nil {
		if _, err := l.in.SetAside(ctx, "an unfinished merge"); err != nil {
			return err
		}
	}
	return l.Journal.Apply(run.RevisionBegan{})
}
