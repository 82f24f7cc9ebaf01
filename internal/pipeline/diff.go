package pipeline

import (
	"context"
	"io"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/store"
)

// WriteDiff writes what the run changed: a task's whole change, or a review's fixes.
func (p Project) WriteDiff(ctx context.Context, w io.Writer, run *store.Run) error {
	from := run.Base
	if run.Target != nil {
		from = run.Target.Snapshot
	}
	return p.writeDiff(ctx, w, run, from, nil)
}

// WriteReviewed writes what the run's reviewers looked at, as it now stands.
func (p Project) WriteReviewed(ctx context.Context, w io.Writer, run *store.Run) error {
	return p.writeDiff(ctx, w, run, run.Loop.From, run.Loop.Paths)
}

func (p Project) writeDiff(ctx context.Context, w io.Writer, run *store.Run, from git.ID, paths []string) error {
	head, err := p.Repo.Resolve(ctx, string(run.Head()))
	if err != nil {
		return err
	}
	if head == "" {
		return fault.New(fault.State, "git has since thrown away the commits of run "+run.ID, "`twofold show "+run.ID+"` still tells what it found and fixed")
	}
	return p.Repo.WriteDiff(ctx, w, from, head, paths...)
}
