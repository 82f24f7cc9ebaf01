// Package task turns a task into commits on the run's branch, and merges that branch once it has passed.
package task

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/plan"
	"twofold/internal/protocol"
	"twofold/internal/schedule"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
)

// builder takes a run through planning and coding.
type builder struct {
	*session.Session
	build *store.Build
	pool  *pool
	// main waits for the run's own worktree, with the base checked.
	main func() (*session.Workspace, error)
	// landing makes subtasks reach the branch one at a time.
	landing sync.Mutex
}

// Build plans and codes the task. The base is checked meanwhile, and a red one stops everything at once.
func Build(ctx context.Context, s *session.Session) error {
	b := &builder{Session: s, build: s.Run.Build}
	if err := b.clearIdle(ctx); err != nil {
		return err
	}
	work, abort := context.WithCancelCause(ctx)
	b.pool = newPool(work, s)
	b.main = sync.OnceValues(func() (*session.Workspace, error) { return b.checkBase(work) })
	go func() {
		if _, err := b.main(); err != nil {
			abort(err)
		}
	}()
	err := b.planAndCode(work)
	if cause := context.Cause(work); err != nil && cause != nil {
		err = cause
	}
	abort(nil)
	_, _ = b.main()
	b.pool.wait()
	if err != nil && ctx.Err() != nil {
		return err // Removing a large tree would keep Ctrl-C waiting.
	} else if err != nil {
		return errors.Join(err, b.dropIdle(ctx))
	}
	if err := s.Update(func() { s.Run.Step = store.StepJudge }); err != nil {
		return err
	}
	return s.DropOthers(ctx)
}

func (b *builder) planAndCode(ctx context.Context) error {
	if b.Run.Step == store.StepPlan {
		if err := b.plan(ctx); err != nil {
			return err
		}
	}
	b.Emit(event.Entered{Phase: event.PhaseCode})
	subtasks, byID := b.subtasks(), map[string]*store.Subtask{}
	for _, subtask := range b.build.Subtasks {
		byID[subtask.ID] = subtask
	}
	b.pool.limit(len(subtasks))
	err := schedule.Run(ctx, plan.Items(subtasks), b.Run.Config.Jobs, func(ctx context.Context, id string) error {
		err := b.do(ctx, byID[id])
		if err != nil && ctx.Err() == nil && len(subtasks) > 1 {
			// The run reports one failure, and only once the other coders have ended.
			b.Say(fmt.Sprintf("The subtask %q has stopped: %s", id, text.Line(err.Error(), 300)))
		}
		return err
	})
	if err != nil {
		return session.Gravest(err)
	}
	if changes, err := b.Repo.Changes(ctx, b.Run.Base, b.tip()); err != nil || len(changes) > 0 {
		return err
	}
	return fault.New(fault.Blocked, "the subtasks together changed nothing", "`twofold discard "+b.Run.ID+"`, and start again with a task that says what is to change")
}

func (b *builder) subtasks() (subtasks []protocol.Subtask) {
	for _, subtask := range b.build.Subtasks {
		subtasks = append(subtasks, subtask.Subtask)
	}
	return subtasks
}

// tip is the last commit of the run's branch, which other subtasks are moving.
func (b *builder) tip() (tip git.ID) {
	b.View(func() { tip = b.Run.Head() })
	return tip
}

func (b *builder) checkBase(ctx context.Context) (*session.Workspace, error) {
	main, err := b.Main(ctx)
	if err == nil {
		// Even with nothing to check: QA will need it, and now it costs no time.
		err = main.SetUp(ctx)
	}
	if err != nil || b.build.BaseSettled {
		return main, err
	}
	checks, err := main.Check(ctx, main.Head(), b.Run.Config.Checks)
	if err != nil {
		return nil, err
	}
	red := store.Gate{Checks: checks}.Red()
	if len(red) == 0 {
		return main, b.Update(func() { b.build.BaseSettled = true })
	}
	var report strings.Builder
	for _, check := range red {
		fmt.Fprintf(&report, "\n$ %s\n%s", check.Command, lastLines(check.Output))
	}
	cure := "if the task is to mend them, resume with --red-ok; if the worktree lacks something, set `setup` or `copy` and resume with --reconfigure; otherwise mend the base and start again"
	if strings.Contains(report.String(), "[exit status 127]") {
		cure = "a command was not found: install it and resume, or correct `checks` or `setup` and resume with --reconfigure; if the task is to create it, use --red-ok"
	}
	return nil, fault.New(fault.Checks, "the checks are red on the base, before any change:"+report.String(), cure)
}

func lastLines(output string) string {
	lines := strings.Split(output, "\n")
	return strings.Join(lines[max(0, len(lines)-30):], "\n")
}

// clearIdle sets aside what a person has left in a stopped run's spare worktrees, which are about to be used or removed.
func (b *builder) clearIdle(ctx context.Context) error {
	for _, worktree := range b.Run.Worktrees[1:] {
		coding := slices.ContainsFunc(b.build.Subtasks, func(subtask *store.Subtask) bool { return subtask.Worktree == worktree.Name })
		spare := isCoders(b.Run, worktree) && !coding || worktree.Name == session.PlanWorkspace(b.Run.ID) && !b.build.ReviewPlan
		if !spare || !worktree.Made || !b.Repo.Worktree(filepath.Join(b.Run.WorktreeRoot, worktree.Name)).Exists() {
			continue
		}
		w, err := b.Workspace(ctx, worktree.Name, worktree.Head)
		if err == nil {
			err = w.KeepAside(ctx, "someone working in "+w.Path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// dropIdle removes the worktrees that hold nothing, so that a stopped run keeps only what matters.
func (b *builder) dropIdle(ctx context.Context) (err error) {
	idle := b.pool.idle()
	if b.Run.Step != store.StepPlan {
		idle = append(idle, session.PlanWorkspace(b.Run.ID))
	}
	for _, name := range idle {
		err = errors.Join(err, b.Drop(ctx, name))
	}
	return err
}
