package schedule

import (
	"context"
	"errors"
	"slices"
)

// Run calls work once for each item, at most jobs at a time (and at least one), and returns when no call is running.
// A failure cancels nothing: only its dependants never start. Once ctx ends, nothing more starts.
// The error joins the failures in the order of items, after ctx's error if it cut the work short.
func Run(ctx context.Context, items []Item, jobs int, work func(ctx context.Context, id string) error) error {
	if err := Validate(items); err != nil {
		return err
	}
	type outcome struct {
		item Item
		err  error
	}
	outcomes := make(chan outcome)
	q := queue{waiting: byUrgency(items), done: map[string]bool{}, held: map[string]bool{}}
	failures := map[string]error{}
	for running := 0; ; running-- {
		for ; running < max(jobs, 1) && ctx.Err() == nil; running++ {
			item, ok := q.take()
			if !ok {
				break
			}
			go func() { outcomes <- outcome{item, work(ctx, item.ID)} }()
		}
		if running == 0 {
			break
		}
		ended := <-outcomes
		q.finish(ended.item, ended.err == nil)
		failures[ended.item.ID] = ended.err
	}

	var errs []error
	for _, item := range items {
		errs = append(errs, failures[item.ID])
	}
	err := errors.Join(errs...)
	if unfinished := err != nil || len(q.waiting) > 0; unfinished && ctx.Err() != nil && !errors.Is(err, ctx.Err()) {
		return errors.Join(ctx.Err(), err)
	}
	return err
}

type queue struct {
	waiting    []Item
	done, held map[string]bool
}

// take removes the most urgent item that can start now.
func (q *queue) take() (Item, bool) {
	i := slices.IndexFunc(q.waiting, q.ready)
	if i < 0 {
		return Item{}, false
	}
	item := q.waiting[i]
	q.waiting = slices.Delete(q.waiting, i, i+1)
	for _, name := range item.Holds {
		q.held[name] = true
	}
	return item, true
}

func (q *queue) ready(item Item) bool {
	return !slices.ContainsFunc(item.After, func(id string) bool { return !q.done[id] }) &&
		!slices.ContainsFunc(item.Holds, func(name string) bool { return q.held[name] })
}

func (q *queue) finish(item Item, succeeded bool) {
	q.done[item.ID] = succeeded
	for _, name := range item.Holds {
		delete(q.held, name)
	}
}
