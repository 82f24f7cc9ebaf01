// Package task turns a task into commits on the run's branch: it plans, and has coders work side by side.
package task

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"twofold/internal/calls"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/plan"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/schedule"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// Means is what a task is built with.
type Means struct {
	Journal    Journal
	Repo       git.Repo
	Agents     Agents
	Workspaces Workspaces
	Conflicts  Conflicts
	Refusals   Refusals
	// Bases is nil outside a queue.
	Bases *BaseChecks
	// ReviewPlan returns nil once the plan in a worktree has passed its review.
	ReviewPlan func(context.Context, *workspace.Workspace) error
}

// Journal is the run that has the task.
type Journal interface {
	Run() run.Run
	Apply(...run.Change) error
	PlanFile() string
	Emit(event.Event)
	Say(line string)
	Note(line string)
	Warn(line string)
}

// Agents calls the planner and the coders.
type Agents interface {
	Setting(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting
	ReadOnly(ctx context.Context, in calls.Place, ask func() error) error
	Plan(context.Context, calls.Question) (protocol.PlanAnswer, error)
	Work(context.Context, calls.Question) (protocol.WorkAnswer, error)
}

// Workspaces has the run's worktrees.
type Workspaces interface {
	Open(ctx context.Context, name string, at git.ID) (*workspace.Workspace, error)
	Drop(ctx context.Context, name string) error
	DropOthers(context.Context) error
	HooksReadMessages(context.Context) bool
}

// Conflicts has a fixer resolve a merge.
type Conflicts interface {
	Resolve(ctx context.Context, in *workspace.Workspace, conflict run.Conflict, meeting string) error
}

// Refusals has a fixer mend what a commit hook refuses.
type Refusals interface {
	Enter(ctx context.Context, in *workspace.Workspace, failure error) error
	Mend(ctx context.Context, in *workspace.Workspace, guarded []string) error
}

// builder takes a run through planning and coding.
type builder struct {
	Means
	pool *pool
	// background has all that runs beside the planner and the coders.
	background sync.WaitGroup
	// awaitBase waits for the base's check, and awaitMain for the run's own worktree.
	awaitBase func() error
	awaitMain func() (*workspace.Workspace, error)
	// isEditedByHand says that a person had committed on the run's branch when the work was taken up.
	isEditedByHand bool
	// planned is closed once the commands for the plan are known.
	planned chan struct{}
	// landing makes subtasks reach the branch one at a time.
	landing sync.Mutex
	trial   messageTrial
}

func (b *builder) run() run.Run { return b.Journal.Run() }

// Build plans and codes the task. The base is checked meanwhile, and a red one stops everything at once.
func Build(ctx context.Context, with Means) error {
	b := &builder{Means: with, planned: make(chan struct{}), isEditedByHand: with.Journal.Run().IsPastItsCoders()}
	if err := b.refuseKnownRedBase(ctx); err != nil {
		return err
	}
	if err := b.tryMessages(ctx); err != nil {
		return err
	}
	err := b.besideBaseCheck(ctx, b.planAndCode)
	if err == nil || ctx.Err() != nil {
		return err // Removing a large tree would keep Ctrl-C waiting.
	}
	return errors.Join(err, b.dropIdle(ctx))
}

// besideBaseCheck returns once the work, the check and the preparing of worktrees have all ended.
func (b *builder) besideBaseCheck(ctx context.Context, work func(context.Context) error) error {
	ctx, abort := context.WithCancelCause(ctx)
	b.pool = newPool(b.run(), b.Workspaces)
	defer b.pool.close()
	defer b.background.Wait()
	defer abort(nil)
	b.awaitBase = sync.OnceValue(func() error { return b.checkBase(ctx) })
	b.awaitMain = sync.OnceValues(func() (*workspace.Workspace, error) { return b.prepareMain(ctx) })
	b.background.Go(func() {
		if err := b.awaitBase(); err != nil {
			abort(err)
		}
	})
	b.background.Go(func() {
		if _, err := b.awaitMain(); err != nil {
			abort(err)
		}
	})
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (b *builder) planAndCode(ctx context.Context) error {
	if b.run().Next() == run.StepPlan {
		if err := b.plan(ctx); err != nil {
			return err
		}
	}
	if err := b.detect(ctx); err != nil {
		return err
	}
	close(b.planned)
	b.Journal.Emit(event.Entered{Phase: event.PhaseCode})
	subtasks := b.run().Build().Plan()
	b.pool.limit(mostAtOnce(subtasks))
	err := schedule.Run(ctx, plan.Items(subtasks), b.run().Config().Jobs, func(ctx context.Context, id string) error {
		err := b.do(ctx, id)
		if err == nil {
			err = b.prepareForLaterCoders(ctx)
		}
		if err != nil && ctx.Err() == nil && len(subtasks) > 1 {
			// The run reports one failure, and only once the other coders have ended.
			b.Journal.Say(fmt.Sprintf("The subtask %q has stopped: %s", id, text.Line(err.Error(), 300)))
		}
		return err
	})
	if err != nil {
		return run.MainCause(err)
	}
	coded := b.run()
	changes, err := b.Repo.Changes(ctx, coded.Base(), coded.Head())
	if err != nil {
		return err
	}
	if len(changes) > 0 {
		return b.endCoding(ctx)
	}
	return fault.New(fault.Blocked, "the subtasks together changed nothing",
		"say what is to change with `twofold revise "+coded.ID()+" TEXT`, or `twofold discard "+coded.ID()+"`")
}

// dropIdle removes the worktrees that hold nothing, so that a stopped run keeps only what matters.
func (b *builder) dropIdle(ctx context.Context) (err error) {
	current := b.run()
	for _, name := range current.CoderWorktrees() {
		if !current.HoldsSubtask(name) {
			err = errors.Join(err, b.Workspaces.Drop(ctx, name))
		}
	}
	if current.Next() != run.StepPlan {
		err = errors.Join(err, b.Workspaces.Drop(ctx, current.PlanWorktree()))
	}
	return errors.Join(err, b.dropBase(ctx))
}
