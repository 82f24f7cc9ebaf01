package pipeline

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"twofold/internal/calls"
	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/task"
	"twofold/internal/workspace"
)

// shared is what the runs of a queue have in common.
type shared struct {
	settings *config.Config
	// isExamined says that the agents and the repository have been looked at, and notes is what came of that.
	isExamined bool
	notes      []string
	purse      *calls.Purse
	bases      *task.BaseChecks
	spares     *workspace.Spares
}

// Queue is a list of tasks, all read and checked, with the runs that earlier commands began for them.
type Queue struct {
	project  Project
	flags    run.FlagsGiven
	parallel int
	items    []queued
	unlock   func()
}

// queued is one task. earlier is its run's result, if it has one.
type queued struct {
	request TaskRequest
	title   string
	earlier *result.Result
	goesOn  bool
}

// Titles has one for each task, in order.
func (q *Queue) Titles() (titles []string) {
	for _, item := range q.items {
		titles = append(titles, item.title)
	}
	return titles
}

// Close lets another process have the queue.
func (q *Queue) Close() { q.unlock() }

// Run takes each task as far as it can go, and returns their results in order.
func (q *Queue) Run(ctx context.Context, sinkFor func(index int) event.Sink) (results []result.Result, err error) {
	p := q.project
	if err := q.clearAfterKill(ctx); err != nil {
		return nil, err
	}
	record, err := p.Store.BeginQueue(p.Repo.Path, q.Titles())
	if err != nil {
		return nil, err
	}
	ctx, stopListening := record.UntilStopped(ctx)
	defer stopListening()
	p.shared.bases = &task.BaseChecks{}
	p.shared.spares = workspace.NewSpares(p.Repo, p.Store)

	results = make([]result.Result, len(q.items))
	slots := make(chan struct{}, q.parallel)
	var group sync.WaitGroup
	for i, item := range q.items {
		slots <- struct{}{}
		one := p
		sink := sinkFor(i)
		one.Emit = func(happened event.Event) {
			if started, is := happened.(event.Started); is && started.Run != "" {
				record.Began(i, started.Run)
			}
			sink(happened)
		}
		group.Go(func() {
			defer func() { <-slots }()
			results[i] = one.work(ctx, item, q.flags)
			one.notifyAmongOthers(ctx, results[i])
		})
	}
	group.Wait()
	err = p.shared.spares.Close(context.WithoutCancel(ctx))
	record.End(results)
	return results, err
}

// clearAfterKill comes before any task, since what one killed run has left in git's way would stop the others.
func (q *Queue) clearAfterKill(ctx context.Context) error {
	p := q.project
	for _, item := range q.items {
		if item.earlier == nil || item.earlier.Outcome != result.Interrupted {
			continue
		}
		// A run that cannot be cleared says so when its turn comes.
		if owner, err := p.own(ctx, item.earlier.ID, func(run.Run) bool { return true }); err == nil {
			_, _ = p.takeOver(ctx, owner.Run())
			owner.Release()
		}
	}
	return workspace.ClearSpares(ctx, p.Repo, p.Store)
}

// work starts a task or goes on with it, unless that is pointless.
func (p Project) work(ctx context.Context, item queued, flags run.FlagsGiven) result.Result {
	obstacle := errors.Join(ctx.Err(), p.shared.purse.AllowsMore())
	_, isAtLimit := errors.AsType[*run.Stop](run.MainCause(obstacle))
	var story result.Result
	var err error
	switch {
	case item.earlier != nil && (!item.goesOn || obstacle != nil && !isAtLimit):
		showUndriven(*item.earlier, p.Emit)
		return *item.earlier
	case item.earlier != nil:
		// At the limit too: it may need no more calls. The cure for a failure is often in the config.
		hasFailed := item.earlier.Outcome == result.Failed
		story, err = p.Resume(ctx, item.earlier.ID, Resumption{Flags: flags, RedOK: item.request.RedOK, Reconfigure: hasFailed})
	case obstacle != nil:
		err = obstacle
	default:
		story, err = p.RunTask(ctx, item.request)
	}
	if err != nil {
		story = item.notDriven(errors.Join(ctx.Err(), err))
		showUndriven(story, p.Emit)
	}
	if story.Error != nil && (story.Error.Kind == fault.Disk || p.failedOnItsBase(story.ID)) {
		p.shared.purse.Halt(story.Error)
	}
	return story
}

func (p Project) failedOnItsBase(id string) bool {
	stopped, err := p.Store.Load(id)
	return err == nil && stopped.FailedOnItsBase()
}

// notDriven is the result of a task that could not be started, or taken up again.
func (item queued) notDriven(cause error) result.Result {
	story := result.WithoutRun(result.KindTask, item.title, time.Now())
	story.Task = item.request.Text
	story.Issue = item.request.Issue
	verb := "It was not started"
	if item.earlier != nil {
		story = *item.earlier
		verb = "It was not taken up again"
	}
	stop, isAtLimit := errors.AsType[*run.Stop](run.MainCause(cause))
	switch {
	case errors.Is(cause, context.Canceled):
		story.Outcome = result.Interrupted
		story.Reason = verb + ", since the queue was interrupted. The same command goes on."
	case isAtLimit:
		story.Outcome = stop.Outcome
		story.Reason = verb + ". " + stop.Reason
	default:
		story.Outcome = result.Failed
		story.Error = fault.From(cause)
		story.Reason = verb + ": " + story.Error.Message
	}
	return story
}

// Estimate adds up the first rounds of the tasks that have no run yet.
func (q *Queue) Estimate(ctx context.Context) (dry result.DryQueue, err error) {
	dry = result.DryQueue{Version: result.Version, Runs: []result.DryRun{}}
	for _, item := range slices.DeleteFunc(slices.Clone(q.items), func(item queued) bool { return item.earlier != nil }) {
		one, err := q.project.EstimateTask(ctx, item.request)
		if err != nil {
			return dry, err
		}
		dry.Runs = append(dry.Runs, one)
		dry.Estimate.Calls += one.Estimate.Calls
		dry.Estimate.Tokens += one.Estimate.Tokens
	}
	return dry, nil
}
