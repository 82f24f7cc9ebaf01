package cli

import (
	"context"

	"github.com/spf13/cobra"

	"twofold/internal/pipeline"
	"twofold/internal/result"
	"twofold/internal/store"
	"twofold/internal/ui"
)

func (a *app) watchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "watch [RUN]",
		Short: "Follow a run or queue that is going on elsewhere",
		Long: "Show the progress of a run that another process drives, and then its summary, with its exit\n" +
			"code. With no RUN, take this checkout's live queue, or else its newest live run.\n" +
			"Ctrl-C ends only the watching.",
		Example:           "  twofold watch\n  twofold watch 3fa9 --json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRun,
		RunE: a.reading(func(ctx context.Context, project pipeline.Project, args []string) error {
			if prefix := runArgument(args); prefix != "" {
				return a.watchRun(ctx, project, prefix)
			}
			if queue := project.Store.LiveQueue(project.Repo.Path); queue != nil {
				defer queue.Close()
				return a.watchQueue(ctx, project, queue)
			}
			live, err := project.LiveRuns()
			if err != nil {
				return err
			}
			return a.watchRun(ctx, project, runArgument(live))
		}),
	}
}

// watchRun takes the checkout's newest run if prefix is empty.
func (a *app) watchRun(ctx context.Context, project pipeline.Project, prefix string) error {
	found, err := project.Store.Find(prefix, project.Repo.Path, anyRun)
	if err != nil {
		return err
	}
	if !project.Store.IsOwned(found.ID()) && found.Outcome() != result.Running {
		a.remark("Run " + found.ID() + " is not going on. This is how it ended.")
		return a.conclude(found.Result())
	}
	sink, stop := ui.Watch(a.terminal)
	project.Emit = sink
	story, err := project.Watch(ctx, found.ID())
	stop()
	switch {
	case ctx.Err() != nil:
		return a.leaveWatch(ctx, "The run goes on. `twofold stop "+found.ID()+"` would end it.")
	case err != nil:
		return err
	}
	a.ringIfNeeded(story)
	return a.conclude(story)
}

func (a *app) watchQueue(ctx context.Context, project pipeline.Project, queue *store.QueueTail) error {
	sinkFor, stop := a.showQueue(queue.Titles)
	runs, err := project.WatchQueue(ctx, queue, sinkFor)
	stop()
	switch {
	case ctx.Err() != nil:
		return a.leaveWatch(ctx, "The queue goes on. `twofold stop` would end it.")
	case err != nil:
		return err
	case queue.Results == nil:
		a.remark("warning: the queue's process died before it could sum up")
	}
	return a.concludeQueue(runs)
}

// leaveWatch follows Ctrl-C, which has harmed nothing. Only a program is given an error.
func (a *app) leaveWatch(ctx context.Context, advice string) error {
	a.remark("Stopped watching. " + advice)
	if a.json {
		return ctx.Err()
	}
	a.exitCode = result.ExitInterrupted
	return nil
}
