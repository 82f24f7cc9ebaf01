package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/calls"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// job is one subtask in its worktree.
type job struct {
	*builder
	id string
	in *workspace.Workspace
}

func (j job) subtask() run.Subtask { return j.run().Subtask(j.id) }

// do brings one subtask onto the run's branch, from wherever it stands. If it fails, its worktree stays with it.
func (b *builder) do(ctx context.Context, id string) error {
	subtask := b.run().Subtask(id)
	if subtask.Commit != "" {
		return nil
	}
	in, err := b.worktreeOf(ctx, subtask)
	if err != nil {
		return err
	}
	j := job{builder: b, id: id, in: in}
	if err := j.obtainWork(ctx); err != nil {
		return err
	}
	for j.subtask().Commit == "" {
		if err := j.integrate(ctx); err != nil {
			return err
		}
	}
	b.pool.give(in)
	return nil
}

func (b *builder) worktreeOf(ctx context.Context, subtask run.Subtask) (*workspace.Workspace, error) {
	if subtask.Worktree == "" {
		in, err := b.pool.take(ctx, b.run().Head())
		if err != nil {
			return nil, err
		}
		return in, b.Journal.Apply(run.SubtaskPlaced{ID: subtask.ID, Worktree: in.Name()})
	}
	in, err := b.Workspaces.Open(ctx, subtask.Worktree, b.run().Head())
	switch {
	case err != nil:
		return nil, err
	case in.Losses() == subtask.Losses && subtask.Work != "":
		return in, nil
	case in.Losses() == subtask.Losses:
		return in, b.refresh(ctx, in)
	}
	if err := in.Prepare(ctx); err != nil {
		return nil, err
	}
	return in, b.Journal.Apply(run.SubtaskPlaced{ID: subtask.ID, Worktree: in.Name()})
}

// refresh gives a coder that left no edits what has come since: newer commits, and a new copy or setup.
func (b *builder) refresh(ctx context.Context, in *workspace.Workspace) error {
	hasEdits, _, err := in.Disturbed(ctx)
	if err != nil || hasEdits {
		return err
	}
	return bringTo(ctx, in, b.run().Head())
}

func (j job) obtainWork(ctx context.Context) error {
	subtask := j.subtask()
	switch {
	case subtask.Work == "":
		return j.code(ctx)
	case subtask.Replay || subtask.Conflict != nil:
		return nil
	}
	// A person may have been mending what a commit hook objected to.
	return j.captureAgain(ctx, workspace.KeepEndings)
}

// code calls the coder. Done means a valid answer and a change that git shows.
func (j job) code(ctx context.Context) error {
	if err := j.trySubtaskMessages(ctx); err != nil {
		return err
	}
	answer, err := j.Agents.Work(ctx, j.question(ctx))
	if err != nil {
		return err
	}
	if answer.Status != protocol.Done {
		return j.stopForAnswer(answer.Summary)
	}
	if assumed := run.Remarks(answer.Assumptions); len(assumed) > 0 {
		j.sayEach(fmt.Sprintf("The coder of %q assumes: ", j.id), assumed)
		if err := j.Journal.Apply(run.Assumed{By: j.id, Lines: assumed}); err != nil {
			return err
		}
	}
	work, err := j.capture(ctx, workspace.UndoStraySwaps)
	switch {
	case err != nil:
		return err
	case len(work.Changes) == 0:
		return j.changedNothing(ctx, answer.Summary)
	}
	return j.hold(ctx, work, answer.Summary)
}

// capture waits for the base's check only if it must. That shows which files the checks write, and the coder may have run them too.
func (j job) capture(ctx context.Context, endings workspace.Endings) (workspace.Work, error) {
	if j.baseIsDue() {
		work, err := j.in.Capture(ctx, endings)
		if err == nil && len(work.Changes) > 0 && addsOnly(j.subtask().Files(), work.Changes) {
			return work, nil
		}
		if err := j.awaitBase(); err != nil {
			return work, err
		}
	}
	return j.in.Capture(ctx, endings)
}

// addsOnly says that every new file is one that the plan names.
func addsOnly(planned []string, changes []git.Change) bool {
	return !slices.ContainsFunc(changes, func(change git.Change) bool {
		isNew := change.Old == "" || change.OldPath != change.Path
		return isNew && !slices.Contains(planned, change.Path)
	})
}

const maxQuestionBytes = 4000

func (j job) stopForAnswer(said string) error {
	question := cmp.Or(text.Head(strings.TrimSpace(said), maxQuestionBytes), "(It did not say what it needs.)")
	blocked := fault.New(fault.Blocked, fmt.Sprintf("the coder of %q is blocked: %s", j.id, text.Line(question, maxQuestionBytes)),
		fmt.Sprintf("answer with `twofold revise %s TEXT`; or provide what it needs in %s, where its edits are kept, then resume", j.run().ID(), j.in.Dir()))
	return errors.Join(j.Journal.Apply(run.CoderFellShort{ID: j.id, Question: question}), blocked)
}

func (j job) question(ctx context.Context) calls.Question {
	current := j.run()
	build := current.Build()
	subtask := j.subtask()
	key := fmt.Sprintf("code-%d", current.SubtaskNumber(j.id))
	if subtask.Attempt > 0 {
		key += fmt.Sprintf("-try%d", subtask.Attempt+1)
	}
	others := slices.DeleteFunc(build.Plan(), func(other protocol.Subtask) bool { return other.ID == j.id })
	setting := j.Agents.Setting(ctx, protocol.TypeCode, subtask.Files())
	setting.Memory = build.Lessons
	return calls.Question{
		Key: key, Label: "code " + text.Line(j.id, 40), Role: protocol.RoleCode, Seat: current.Config().Roles.Coder, In: j.in,
		Input: protocol.Input{Subtask: &subtask.Subtask},
		Prompt: prompt.Render(prompt.Code{
			Setting:  setting,
			Document: build.Prose(), Subtask: subtask.Subtask, Others: others, Checks: current.Commands().Checks,
			IsRevision: subtask.IsRevision, Base: string(current.Base()), Asked: cmp.Or(subtask.Question, subtask.Asked), PlanQuestions: build.Questions,
		}),
	}
}

// changedNothing stops the run once. The second time it takes the coder's word, if there are other subtasks.
func (j job) changedNothing(ctx context.Context, summary string) error {
	// The coder may have written only files that git ignores, and the summary must say so.
	if err := j.in.Sweep(ctx); err != nil {
		return err
	}
	said := text.Line(summary, 1000)
	if j.subtask().IsRevision {
		// It may have been done already, or only have taken something out of the task. QA will tell.
		j.Journal.Warn("A revision changed no file: " + said)
		return j.Journal.Apply(run.SubtaskSkipped{ID: j.id, Summary: summary})
	}
	if j.subtask().Idle && len(j.run().Build().Subtasks) > 1 {
		j.Journal.Warn(fmt.Sprintf("The subtask %q changed nothing in two tries, and was left at that: %s", j.id, said))
		return j.Journal.Apply(run.SubtaskSkipped{ID: j.id, Summary: summary})
	}
	idle := fault.New(fault.Blocked, fmt.Sprintf("the coder of %q said done, but changed nothing: %s", j.id, said), "`twofold resume` asks it again")
	return errors.Join(j.Journal.Apply(run.CoderFellShort{ID: j.id, Idle: true}), idle)
}

func (j job) captureAgain(ctx context.Context, endings workspace.Endings) error {
	work, err := j.capture(ctx, endings)
	if err != nil {
		return err
	}
	return j.hold(ctx, work, j.subtask().Summary)
}

// hold keeps the work as a private commit, which no later mishap can take away.
func (j job) hold(ctx context.Context, work workspace.Work, summary string) error {
	commit, err := j.in.Hold(ctx, work, "A coder's work")
	if err != nil {
		return err
	}
	return j.Journal.Apply(run.WorkCaptured{ID: j.id, Work: commit, Summary: summary, Unplanned: j.unplanned(work.Changes)})
}

func (j job) unplanned(changes []git.Change) []string {
	subtask := j.subtask()
	planned := subtask.Files()
	if subtask.IsRevision || subtask.Description == j.run().Task() && len(planned) == 0 {
		return nil // There was no plan.
	}
	return slices.DeleteFunc(git.Paths(changes), func(file string) bool {
		return slices.ContainsFunc(planned, func(name string) bool { return file == name || strings.HasPrefix(file, name+"/") })
	})
}
