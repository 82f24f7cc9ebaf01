package workspace

import (
	"context"
	"fmt"
	"strings"
	"time"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/run"
	"twofold/internal/text"
)

// HookPatience is long enough for a hook that runs a test suite.
const HookPatience = 10 * time.Minute

// authority has a task's code committed as the user, and all else privately.
func (w *Workspace) authority() git.Authority {
	current := w.run()
	if current.Subject() != run.Task || w.name == current.PlanWorktree() {
		return git.Authority{}
	}
	settings := current.Config()
	return git.Authority{Patience: min(settings.CheckTimeout.Duration, settings.CallTimeout.Duration, HookPatience)}
}

// Commit commits the index. What a hook or a person changed meanwhile without staging it is set aside,
// so that the files that are checked and reviewed are the commit's.
func (w *Workspace) Commit(ctx context.Context, subject, body string) (commit git.ID, err error) {
	if w.authority().Patience != 0 {
		// A hook may refuse a message that is not in the project's style.
		recent, err := w.tree.Subjects(ctx, w.run().Base(), project.StyleHistory)
		if err != nil {
			return "", err
		}
		subject, body = project.InCommitStyle(recent, subject, body)
	}
	message := text.Line(subject, 72) + "\n\n" + text.Head(text.Printable(strings.TrimSpace(body)), 4000) + "\n"
	err = w.set.Guard.Beside(ctx, func([]string) (refusal error) {
		commit, refusal = w.tree.Commit(ctx, message, w.authority())
		return refusal
	})
	if err != nil {
		return "", fmt.Errorf("the edits in %s are kept, but %w", w.Dir(), err)
	}
	if w.name == w.run().PlanWorktree() {
		if err := w.set.Repo.Hold(ctx, w.run().ID(), commit); err != nil {
			return "", err
		}
	}
	_, err = w.setAsideSince(ctx, commit, "a commit hook, or of "+w.someone()+",")
	return commit, err
}

// MergeInto makes the commit that merges the workspace's head into a base, and leaves the workspace at its head. It is for an errand.
func (w *Workspace) MergeInto(ctx context.Context, base git.ID, message string) (commit git.ID, err error) {
	if err := w.checkOut(ctx, "", w.Head(), base); err != nil {
		return "", err
	}
	err = w.set.Guard.Beside(ctx, func([]string) (refusal error) {
		commit, refusal = w.tree.Merge(ctx, w.Head(), message, w.authority())
		return refusal
	})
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
