package workspace

import (
	"context"
	"fmt"
	"time"

	"twofold/internal/git"
	"twofold/internal/message"
	"twofold/internal/run"
	"twofold/internal/text"
)

// HookPatience is long enough for a hook that runs a test suite.
const HookPatience = 10 * time.Minute

func (w *Workspace) patience() time.Duration {
	settings := w.run().Config()
	return min(settings.CheckTimeout.Duration, settings.CallTimeout.Duration, HookPatience)
}

func (w *Workspace) hooks(ctx context.Context) git.Hooks { return w.tree.Hooks(ctx, w.patience()) }

// Commit is CommitAs for a commit that no agent has written.
func (w *Workspace) Commit(ctx context.Context, subject, body string) (git.ID, error) {
	return w.CommitAs(ctx, message.Chore(subject, body))
}

// CommitAs commits the index: a task's code as the user, and all else privately. What else a hook or a person
// changed meanwhile is set aside, so that the files that are checked and reviewed are the commit's.
// The error may be a *FilesRefusedError.
func (w *Workspace) CommitAs(ctx context.Context, draft message.Draft) (commit git.ID, err error) {
	isPlan := w.name == w.run().PlanWorktree()
	if w.run().Subject() == run.Task && !isPlan {
		commit, err = w.commitWithDependencies(ctx, draft)
	} else {
		commit, err = w.tree.Commit(ctx, draft.Forms(message.Style{})[0], git.Authority{})
	}
	if err != nil && w.record().Chore != "" {
		return "", err // A chore that fails is undone, and done again.
	}
	if err != nil {
		return "", fmt.Errorf("the edits in %s are kept, but %w", w.Dir(), err)
	}
	if isPlan {
		if err := w.set.Repo.Hold(ctx, w.run().ID(), commit); err != nil {
			return "", err
		}
	}
	_, err = w.setAsideSince(ctx, commit, "a commit hook, or of "+w.someone()+",")
	return commit, err
}

// commitAsUser runs the hooks that `git commit` would.
func (w *Workspace) commitAsUser(ctx context.Context, draft message.Draft) (commit git.ID, err error) {
	err = w.withHooks(ctx, w.hooks(ctx), func(hooks git.Hooks) error {
		if err := w.vetFiles(ctx, hooks, draft.IsMerge()); err != nil {
			return err
		}
		commit, err = w.conclude(ctx, hooks, draft)
		if err != nil || !hooks.Has(git.PostCommit) {
			return err
		}
		_ = hooks.Run(ctx, git.PostCommit) // git ignores its failure too.
		commit, err = w.tree.Head(ctx)     // It may have amended the commit.
		return err
	})
	return commit, err
}

// mergeAsUser runs the hooks that `git merge` would.
func (w *Workspace) mergeAsUser(ctx context.Context, draft message.Draft) (commit git.ID, err error) {
	err = w.withHooks(ctx, w.hooks(ctx), func(hooks git.Hooks) error {
		if err := w.vetMerge(ctx, hooks); err != nil {
			return err
		}
		commit, err = w.conclude(ctx, hooks, draft)
		if err != nil || !hooks.Has(git.PostMerge) {
			return err
		}
		const notSquashed = "0"
		_ = hooks.Run(ctx, git.PostMerge, notSquashed) // git ignores its failure too.
		commit, err = w.tree.Head(ctx)
		return err
	})
	return commit, err
}

func (w *Workspace) conclude(ctx context.Context, hooks git.Hooks, draft message.Draft) (git.ID, error) {
	taken, err := w.vetMessage(ctx, hooks, draft)
	if err != nil {
		return "", err
	}
	return w.tree.Commit(ctx, taken, git.Authority{Patience: w.patience()})
}

// MergeInto makes the commit that merges incoming into a base, and leaves the workspace at its head. It is for an errand.
func (w *Workspace) MergeInto(ctx context.Context, base, incoming git.ID, draft message.Draft) (git.ID, error) {
	if err := w.checkOut(ctx, "", w.Head(), base); err != nil {
		return "", err
	}
	conflicts, err := w.tree.StartMerge(ctx, "HEAD", incoming)
	if err != nil {
		return "", err
	}
	if len(conflicts) > 0 {
		return "", fmt.Errorf("the change conflicts with its own base in %s", text.List(conflicts))
	}
	commit, err := w.mergeAsUser(ctx, draft)
	if err != nil {
		return "", err
	}
	if err := w.set.Repo.Hold(ctx, w.run().ID(), commit); err != nil {
		return "", err
	}
	status, err := w.status(ctx)
	if err != nil {
		return "", err
	}
	if err := w.keepEditsBeyond(ctx, commit, status.Edits); err != nil {
		return "", err
	}
	return commit, w.returnToHead(ctx)
}

// returnToHead ends a visit to another commit. The branch may have been moved meanwhile.
func (w *Workspace) returnToHead(ctx context.Context) error {
	tip, err := w.branchTip(ctx)
	if err != nil {
		return err
	}
	if err := w.keepCommits(ctx, w.Head(), tip); err != nil {
		return err
	}
	return w.tree.Reset(ctx, w.branch, w.Head())
}
