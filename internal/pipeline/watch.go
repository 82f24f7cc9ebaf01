package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
)

// watchInterval is how often the logs of another process are read.
const watchInterval = 100 * time.Millisecond

// LiveRuns lists the checkout's runs that some process has, the newest first.
func (p Project) LiveRuns() (ids []string, err error) {
	entries, err := p.Store.All(func(r run.Run) bool { return p.isOfCheckout(r) && p.Store.IsOwned(r.ID()) })
	for _, entry := range entries {
		if entry.Err == nil {
			ids = append(ids, entry.ID)
		}
	}
	return ids, err
}

func (p Project) isOfCheckout(r run.Run) bool {
	return r.Checkout() == p.Repo.Path || r.HasWorktreeAt(p.Repo.Path)
}

// Watch emits the events of a run that another process drives, past and to come, and returns how that process left it.
func (p Project) Watch(ctx context.Context, id string) (result.Result, error) {
	tail, isOver := p.Store.Tail(id)
	if isOver {
		tail.Read(func(event.Replayed) {}) // These are an earlier owner's.
	}
	isAlive := func() bool { return p.Store.IsOwned(id) }
	err := follow(ctx, isAlive, func() {
		tail.Read(func(one event.Replayed) { p.Emit(one) })
	})
	if err != nil {
		return result.Result{}, err
	}
	return p.resultOf(id)
}

// Stop ends a run that another process drives, and returns how that process left it.
func (p Project) Stop(ctx context.Context, id string) (result.Result, error) {
	if err := p.Store.Stop(ctx, id); err != nil {
		return result.Result{}, err
	}
	return p.resultOf(id)
}

// WatchQueue is Watch for a queue. sinkFor gives the sink of the task at an index.
func (p Project) WatchQueue(ctx context.Context, queue *store.QueueTail, sinkFor func(index int) event.Sink) ([]result.Result, error) {
	running := map[int]*store.Tail{}
	var joined int
	err := follow(ctx, queue.IsAlive, func() {
		queue.Read()
		for _, begun := range queue.Begun[joined:] {
			if tail := p.join(begun.ID, queue.Opened, sinkFor(begun.Index)); tail != nil {
				running[begun.Index] = tail
			}
		}
		joined = len(queue.Begun)
		for _, index := range slices.Sorted(maps.Keys(running)) {
			running[index].Read(func(one event.Replayed) {
				sinkFor(index)(one)
				if _, isLast := one.Event.(event.Finished); isLast {
					delete(running, index)
				}
			})
		}
	})
	if err != nil {
		return nil, err
	}
	return p.resultsOf(queue), nil
}

// StopQueue is Stop for a queue.
func (p Project) StopQueue(ctx context.Context, queue *store.QueueTail) ([]result.Result, error) {
	if err := queue.Stop(ctx); err != nil {
		return nil, err
	}
	queue.Read()
	return p.resultsOf(queue), nil
}

// join returns the tail of a queue's run. Of a run that the queue has only passed over, it emits how that stands and returns nil.
func (p Project) join(id string, queueOpened time.Time, sink event.Sink) *store.Tail {
	story, err := p.resultOf(id)
	if err == nil && story.Outcome != result.Running && story.Updated.Before(queueOpened) {
		showUndriven(story, sink)
		return nil
	}
	tail, _ := p.Store.Tail(id)
	return tail
}

// showUndriven gives a row to a run that has no events of its own.
func showUndriven(story result.Result, sink event.Sink) {
	sink(event.Started{Run: story.ID, Title: story.Title, Spent: story.Usage})
	sink(event.Finished{Outcome: story.Outcome, Reason: story.Reason})
}

// follow calls read until another process has ended, and once after that.
func follow(ctx context.Context, isAlive func() bool, read func()) error {
	for {
		wasAlive := isAlive()
		read()
		if !wasAlive {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(watchInterval):
		}
	}
}

func (p Project) resultOf(id string) (result.Result, error) {
	stored, err := p.Store.Load(id)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return result.Result{}, fault.New(fault.Usage, "run "+id+" has been removed", "`twofold list` shows the runs")
	case err != nil:
		return result.Result{}, err
	}
	return stored.Result(), nil
}

// resultsOf gives what an ended queue reported. For one that was killed, it works that out from the runs.
func (p Project) resultsOf(queue *store.QueueTail) []result.Result {
	if queue.Results != nil {
		return queue.Results
	}
	results := make([]result.Result, len(queue.Titles))
	for index, title := range queue.Titles {
		results[index] = result.WithoutRun(result.KindTask, title, queue.Opened)
		results[index].Outcome = result.Interrupted
		results[index].Reason = "It was not started, since the queue's process died. The same command goes on."
	}
	for _, begun := range queue.Begun {
		story, err := p.resultOf(begun.ID)
		if err != nil {
			story = store.Entry{ID: begun.ID, Started: queue.Opened, Err: err}.Result()
		}
		results[begun.Index] = story
	}
	return results
}
