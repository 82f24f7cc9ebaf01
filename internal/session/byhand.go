package session

import (
	"context"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/text"
)

// CommitByHand commits what a person has edited in a kept worktree, and returns the commit that it is now at.
// The caller records that, together with what follows from it.
func (w *Workspace) CommitByHand(ctx context.Context) (git.ID, error) {
	branch, err := w.CurrentBranch(ctx)
	if err != nil {
		return "", err
	}
	operation, err := w.Operation(ctx)
	if err != nil {
		return "", err
	}
	if operation != "" && operation != "merge" {
		return "", fault.New(fault.Git, fmt.Sprintf("a %s is under way in %s", operation, w.Path), "finish or abort it, then resume")
	}
	if branch != w.Branch {
		return "", fault.New(fault.Git, w.Path+" is no longer on the run's branch", fmt.Sprintf("git -C %s switch %s, then resume", text.ShellWord(w.Path), w.Branch))
	}
	edits, err := w.Work(ctx)
	if err != nil {
		return "", err
	}
	if marked := w.Marked(ctx, pathsOf(edits)); len(marked) > 0 {
		return "", fault.New(fault.Conflict, fmt.Sprintf("there are conflict markers in %s, in %s", text.List(marked), w.Path), "resolve them, then resume")
	}
	head, err := w.Worktree.Head(ctx)
	if err == nil && (len(edits) > 0 || operation == "merge") {
		if _, err = w.Stage(ctx, pathsOf(edits)); err == nil {
			head, err = w.CommitStaged(ctx, "Add edits made by hand", text.List(pathsOf(edits)))
		}
	}
	return head, err
}

// HeadByHand is the workspace's head with the commits that were added to it since. One that was checked out in its place does not count.
func (w *Workspace) HeadByHand(ctx context.Context) (git.ID, error) {
	head, err := w.Worktree.Head(ctx)
	if err == nil && w.Branch != "" {
		head, err = w.Tip(ctx, w.Branch)
	}
	if err != nil {
		return "", err
	}
	if grew, err := w.session.Repo.Contains(ctx, head, w.Head()); err != nil || !grew {
		return w.Head(), err
	}
	return head, nil
}
