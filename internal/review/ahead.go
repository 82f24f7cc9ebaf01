package review

import (
	"context"
	"errors"

	"twofold/internal/project"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/workspace"
)

// headStart is the setup that runs for a fixer while the reviewers read.
type headStart struct {
	cancel context.CancelFunc
	ended  chan struct{}
}

// mayNeedSetup says that this is a review's first look at code, in a project where a fix would have to wait for setup.
func (r *round) mayNeedSetup() bool {
	current := r.opening
	isUntouched := current.Subject() == run.Review && r.head == current.Origin()
	return isUntouched && r.kind == protocol.TypeCode && !r.hasNothingToRead() && len(current.CommandsAt(r.head).Setup) > 0
}

// prepareAhead sets the run's worktree up, and gives the reviewers another, in which nothing moves while they read.
func (r *round) prepareAhead(ctx context.Context) (err error) {
	if !r.mayNeedSetup() {
		return nil
	}
	r.reading, err = r.openForReading(ctx)
	if err != nil {
		return err
	}
	// A resumed round must ask the same questions, whatever setup has installed since.
	r.job.Installed = project.InstalledSources(r.Repo.Path, r.reading.Dir(), r.change.Files)
	ctx, cancel := context.WithCancel(ctx)
	r.ahead = &headStart{cancel: cancel, ended: make(chan struct{})}
	go func() {
		defer close(r.ahead.ended)
		_ = r.in.Prepare(ctx) // What fails here is tried again, and reported, when it is needed.
	}()
	return nil
}

// openForReading keeps what a person left in a stopped run's worktree from being blamed on the reviewers.
func (r *round) openForReading(ctx context.Context) (*workspace.Workspace, error) {
	name := r.readingWorktree()
	_, existed := r.run().Worktree(name)
	in, err := r.Workspaces.Open(ctx, name, r.head)
	if err != nil || !existed {
		return in, err
	}
	return in, in.Sweep(ctx)
}

// readingWorktree has the commit in its name, so that one which a killed run left cannot show another.
func (r *round) readingWorktree() string { return r.opening.ID() + ".read-" + r.head.Short() }

// awaitSetup comes before anything else is done in the run's worktree.
func (r *round) awaitSetup() {
	if r.ahead != nil {
		<-r.ahead.ended
	}
}

// endAhead lets the setup finish only if a fixer comes next.
func (r *round) endAhead(ctx context.Context, fixerIsNext bool) error {
	if r.ahead == nil {
		return nil
	}
	defer r.ahead.cancel()
	if !fixerIsNext {
		r.ahead.cancel()
	}
	if ctx.Err() != nil {
		r.awaitSetup()
		return nil // Removing a large tree would keep Ctrl-C waiting.
	}
	err := r.Workspaces.Drop(ctx, r.readingWorktree())
	r.awaitSetup()
	if fixerIsNext {
		return err
	}
	return errors.Join(err, r.in.ShelveOutput(ctx))
}
