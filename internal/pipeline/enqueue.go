package pipeline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/calls"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/plan"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/text"
)

// MaxQueue bounds the tasks of one queue.
const MaxQueue = 1000

// QueueRequest is what `twofold queue` was told. It has either Texts or Issues.
type QueueRequest struct {
	// Each is what every task is ordered with. Flags takes the place of its own.
	Each     TaskRequest
	Flags    run.FlagsGiven
	Texts    []string
	Issues   []int
	Parallel int
	// IsDry leaves the agents unexamined, since none will be called.
	IsDry bool
}

// Enqueue reads and checks all that a queue needs, and calls no agent. The caller closes the queue.
func (p Project) Enqueue(ctx context.Context, request QueueRequest) (*Queue, error) {
	settings, err := p.settings()
	if err != nil {
		return nil, err
	}
	p.shared.settings = &settings
	p.shared.purse = &calls.Purse{Budget: request.Flags.Budget, MaxCalls: request.Flags.MaxCalls, IsShared: true}
	if settings.Budget > 0 {
		request.Flags.Budget = min(settings.Budget, cmp.Or(request.Flags.Budget, settings.Budget)) // The config's bounds each run.
	}
	request.Each.Flags = []run.Change{request.Flags}
	common := p.orderer(request.Each, settings)
	if err := common.findBase(ctx); err != nil {
		return nil, err
	}
	// The user may switch branch during the night.
	request.Each.Into = git.Branch(common.baseName)
	q := &Queue{project: p, flags: request.Flags, parallel: request.Parallel, items: p.itemsOf(request, common.Into)}
	q.unlock, err = p.Store.LockQueue(q.name())
	if err != nil {
		return nil, err
	}
	err = q.findRuns(ctx, common.base)
	if err == nil {
		err = q.readIssues(ctx, common)
	}
	if err == nil && !request.IsDry {
		err = q.examine(ctx)
	}
	if err != nil {
		q.Close()
		return nil, err
	}
	return q, nil
}

// itemsOf keys each task by its words or its issue, and by where it goes. The same words twice are two tasks.
func (p Project) itemsOf(request QueueRequest, into git.Branch) (items []queued) {
	seen := map[string]int{}
	add := func(what string, one TaskRequest) {
		seen[what]++
		one.QueueKey = fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %d %s", into, seen[what], what)))
		items = append(items, queued{request: one, title: titleOf(one.Text)})
	}
	for _, words := range request.Texts {
		one := request.Each
		one.Text = words
		add("task "+words, one)
	}
	for _, number := range request.Issues {
		one := request.Each
		one.Issue = number
		add(fmt.Sprint("issue ", number), one)
	}
	return items
}

func titleOf(task string) string { return text.Line(plan.Headline(task), 100) }

func (q *Queue) name() string {
	var keys []string
	for _, item := range q.items {
		keys = append(keys, item.request.QueueKey)
	}
	slices.Sort(keys)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(keys, " "))))
}

// findRuns gives each task the run that it already has, and counts what that has spent.
func (q *Queue) findRuns(ctx context.Context, base git.ID) error {
	places := map[string]int{}
	for i, item := range q.items {
		places[item.request.QueueKey] = i
	}
	entries, err := q.project.Store.All(func(stored run.Run) bool {
		_, isQueued := places[stored.QueueKey()]
		return isQueued
	})
	for _, entry := range slices.Backward(entries) {
		if entry.Err != nil {
			// It may be one of these tasks, which must not be paid for again.
			if q.mayBe(entry.ID) {
				return entry.Err
			}
			continue
		}
		stored := q.project.Freshened(ctx, entry.Run)
		if stored.Outcome() == result.Running {
			return fault.New(fault.Usage, fmt.Sprintf("the task %q is being worked on, as run %s", stored.Title(), stored.ID()), "wait for it, or end it with `twofold stop "+stored.ID()+"`")
		}
		item := &q.items[places[stored.QueueKey()]]
		q.project.shared.purse.Enter(stored)
		if stored.FailedOnItsBase() && stored.Base() != base {
			continue // That base can never pass, so the task starts again from today's.
		}
		item.earlier = new(stored.Result())
		item.goesOn = stored.GoesOnUnasked()
		item.title = stored.Title()
	}
	return err
}

// mayBe says that a run's id has the words of one of the tasks. An issue's are not known yet, and may be any.
func (q *Queue) mayBe(id string) bool {
	return slices.ContainsFunc(q.items, func(item queued) bool { return item.title == "" || store.IsIDFor(id, item.title) })
}

func (q *Queue) readIssues(ctx context.Context, common *taskOrderer) error {
	for i, item := range q.items {
		if item.earlier != nil || item.request.Issue == 0 {
			continue
		}
		reader := *common
		reader.TaskRequest = item.request
		reader.Deliver = common.Deliver
		if err := reader.readIssue(ctx); err != nil {
			return err
		}
		common.project = reader.project
		q.items[i].request = reader.TaskRequest
		q.items[i].request.Deliver = item.request.Deliver
		q.items[i].title = titleOf(reader.Text)
	}
	return nil
}

// examine looks once at what every run needs, as for a task that needs all of it.
func (q *Queue) examine(ctx context.Context) error {
	at := slices.IndexFunc(q.items, func(item queued) bool { return item.earlier == nil })
	if at < 0 {
		return nil // Each run that is taken up again looks for itself.
	}
	p := q.project
	ordered, with, err := p.orderTask(ctx, q.items[at].request)
	if err != nil {
		return err
	}
	made, err := p.draft(ctx, ordered, with)
	if err != nil {
		return err
	}
	q.project.shared.notes, err = p.preflight(ctx, made.run, made.settings)
	q.project.shared.isExamined = true
	return err
}
