package workspace

import (
	"cmp"
	"context"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/text"
)

// CommitByHand commits what a person has edited in a kept worktree, and returns the commit that it is now at.
// The caller records that, together with what follows from it.
func (w *Workspace) CommitByHand(ctx context.Context) (git.ID, error) {
	operation, err := w.tree.Operation(ctx)
	if err != nil {
		return "", err
	}
	if operation != "" && operation != "merge" {
		return "", fault.New(fault.Git, fmt.Sprintf("a %s is under way in %s", operation, w.Dir()), "finish or abort it, then resume")
	}
	status, err := w.status(ctx)
	if err != nil {
		return "", err
	}
	if status.Branch != w.branch {
		return "", fault.New(fault.Git, w.Dir()+" is no longer on the run's branch",
			fmt.Sprintf("git -C %s switch %s, then resume", text.ShellWord(w.Dir()), cmp.Or(w.branch, "--detach")))
	}
	edited := git.EditedPaths(status.Edits)
	if marked := w.Marked(ctx, edited); len(marked) > 0 {
		return "", fault.New(fault.Conflict, fmt.Sprintf("there are conflict markers in %s, in %s", text.List(marked), w.Dir()), "resolve them, then resume")
	}
	if len(edited) == 0 && operation != "merge" {
		return status.Head, nil
	}
	if err := w.keepStagedOnly(ctx, status); err != nil {
		return "", err
	}
	if _, err := w.Stage(ctx, KeepEndings); err != nil {
		return "", err
	}
	return w.Commit(ctx, "Add edits made by hand", text.List(edited))
}

// headByHand is the workspace's head with the commits that were added to it since. One that was checked out in its place does not count.
func (w *Workspace) headByHand(ctx context.Context) (head git.ID, err error) {
	if w.branch != "" {
		head, err = w.branchTip(ctx)
	} else {
		head, err = w.tree.Head(ctx)
	}
	if err != nil || head == "" || head == w.Head() {
		return w.Head(), err
	}
	if grew, err := w.tree.Contains(ctx, head, w.Head()); err != nil || !grew {
		return w.Head(), err
	}
	return head, nil
}

// SetAsideUncommitted is SetAside that leaves new commits where they are.
func (w *Workspace) SetAsideUncommitted(ctx context.Context, whose string) error {
	head, err := w.headByHand(ctx)
	if err != nil {
		return err
	}
	_, err = w.setAsideSince(ctx, head, whose)
	return err
}
