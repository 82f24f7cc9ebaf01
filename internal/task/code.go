package task

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
)

// do brings one subtask onto the run's branch, from wherever it stands. If it fails, its worktree stays with it.
func (b *builder) do(ctx context.Context, subtask *store.Subtask) error {
	if subtask.Commit != "" {
		return nil
	}
	w, err := b.worktreeOf(ctx, subtask)
	if err != nil {
		return err
	}
	if subtask.Work == "" {
		err = b.code(ctx, subtask, w)
	} else if !subtask.Replay && subtask.Conflict == nil {
		// A person may have been mending what a commit hook objected to.
		_, err = b.capture(ctx, subtask, w)
	}
	for err == nil && subtask.Commit == "" {
		err = b.integrate(ctx, subtask, w)
	}
	if err == nil {
		b.pool.give(w)
	}
	return err
}

func (b *builder) worktreeOf(ctx context.Context, subtask *store.Subtask) (*session.Workspace, error) {
	if subtask.Worktree == "" {
		w, err := b.pool.take(ctx, b.tip())
		if err != nil {
			return nil, err
		}
		return w, b.Update(func() { subtask.Worktree, subtask.Losses = w.Name(), w.Losses() })
	}
	w, err := b.Workspace(ctx, subtask.Worktree, b.tip())
	switch {
	case err != nil:
		return nil, err
	case w.Losses() == subtask.Losses && subtask.Work != "":
		return w, nil
	case w.Losses() == subtask.Losses:
		return w, b.refresh(ctx, w)
	}
	if err := w.SetUp(ctx); err != nil {
		return nil, err
	}
	return w, b.Update(func() { subtask.Losses, subtask.Conflict, subtask.Replay = w.Losses(), nil, subtask.Work != "" })
}

// refresh gives a coder that left no edits what has come since: newer commits, and a new copy or setup.
func (b *builder) refresh(ctx context.Context, w *session.Workspace) error {
	head, err := w.Worktree.Head(ctx)
	if err != nil || head != w.Head() {
		return err
	}
	if edits, err := w.Work(ctx); err != nil || len(edits) > 0 {
		return err
	}
	return bringTo(ctx, w, b.tip())
}

// keyOf names a subtask's calls by its place in the plan: its id is a model's text.
func (b *builder) keyOf(role string, subtask *store.Subtask) string {
	return fmt.Sprintf("%s-%d", role, slices.Index(b.build.Subtasks, subtask)+1)
}

// code calls the coder. Done means a valid answer and a change that git shows.
func (b *builder) code(ctx context.Context, subtask *store.Subtask, w *session.Workspace) error {
	key := b.keyOf("code", subtask)
	if subtask.Attempt > 0 {
		key += fmt.Sprintf("-try%d", subtask.Attempt+1)
	}
	input := b.Input()
	input.Subtask = &subtask.Subtask
	answer, err := session.Call[protocol.WorkAnswer](ctx, b.Session, session.Ask{
		Key: key, Label: "code " + text.Line(subtask.ID, 40), Role: protocol.RoleCode, Seat: b.Run.Config.Roles.Coder, In: w, Input: input,
		Prompt: prompt.Render(prompt.Code{
			Setting: b.Setting(ctx, protocol.TypeCode, subtask.Files()), Document: b.build.Document, Subtask: subtask.Subtask, Checks: b.Run.Config.Checks,
			Others: slices.DeleteFunc(b.subtasks(), func(other protocol.Subtask) bool { return other.ID == subtask.ID }),
		}),
	})
	if err != nil {
		return err
	}
	said := text.Line(answer.Summary, 1000)
	if answer.Status != protocol.Done {
		return errors.Join(b.Update(func() { subtask.Attempt++ }), fault.New(fault.Blocked,
			fmt.Sprintf("the coder of %q is blocked: %s", subtask.ID, said), "its edits are kept in "+w.Path+"; provide what it needs there, then resume"))
	}
	b.View(func() { subtask.Summary = answer.Summary })
	// The check of the base shows which files the checks write, and the coder may have run them too.
	if _, err := b.main(); err != nil {
		return err
	}
	if err := w.Rescue(ctx, subtask.Files(), fmt.Sprintf("the subtask %q", subtask.ID)); err != nil {
		return err
	}
	if changed, err := b.capture(ctx, subtask, w); changed || err != nil {
		return err
	}
	if subtask.Idle && len(b.build.Subtasks) > 1 {
		b.Warn(fmt.Sprintf("The subtask %q changed nothing in two tries, and was left at that: %s", subtask.ID, said))
		return b.Update(func() { subtask.Commit, subtask.Worktree = w.Head(), "" })
	}
	return errors.Join(b.Update(func() { subtask.Idle, subtask.Attempt = true, subtask.Attempt+1 }), fault.New(fault.Blocked,
		fmt.Sprintf("the coder of %q said done, but changed nothing: %s", subtask.ID, said), "`twofold resume` asks it again"))
}

// capture stages the worktree's edits and keeps them as a private commit, which no later mishap can take away.
func (b *builder) capture(ctx context.Context, subtask *store.Subtask, w *session.Workspace) (changed bool, err error) {
	tree, changes, err := w.Gather(ctx)
	if err != nil || len(changes) == 0 && subtask.Work == "" {
		return false, err
	}
	work, err := w.CommitTree(ctx, tree, w.Head(), "A coder's work")
	if err != nil {
		return false, err
	}
	var unplanned []string
	if planned := subtask.Files(); subtask.Description != b.Run.Task || len(planned) > 0 {
		unplanned = slices.DeleteFunc(git.Paths(changes), func(file string) bool {
			return slices.ContainsFunc(planned, func(name string) bool { return file == name || strings.HasPrefix(file, name+"/") })
		})
	}
	return true, b.Update(func() { subtask.Work, subtask.Conflict, subtask.Unplanned = work, nil, unplanned })
}
