package workspace

import (
	"context"
	"errors"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/message"
)

// withHooks runs do under the guard, if there are any hooks.
func (w *Workspace) withHooks(ctx context.Context, hooks git.Hooks, do func(git.Hooks) error) error {
	if !hooks.Any() {
		return do(hooks)
	}
	hooks, err := hooks.ForCommit(ctx)
	if err != nil {
		return err
	}
	return w.set.Guard.Beside(ctx, func([]string) error { return do(hooks) })
}

// FilesRefusedError says that the pre-commit hook objects to what is staged, which other edits may cure.
type FilesRefusedError struct {
	// Tree is what it refused, with its own rewrites.
	Tree   git.ID
	Output string
	cause  error
}

func (e *FilesRefusedError) Error() string { return e.cause.Error() }
func (e *FilesRefusedError) Unwrap() error { return e.cause }

// maxRewrites is how often pre-commit may refuse and rewrite: one formatter may make work for another.
const maxRewrites = 3

// vetFiles runs pre-commit on the index, and stages what it rewrites.
func (w *Workspace) vetFiles(ctx context.Context, hooks git.Hooks, isMerge bool) error {
	if !hooks.Has(git.PreCommit) {
		return nil
	}
	before, err := w.tree.Stage(ctx, nil)
	if err != nil {
		return err
	}
	for rewrites := 0; ; rewrites++ {
		err := hooks.Run(ctx, git.PreCommit)
		refusal, refused := errors.AsType[*git.Refusal](err)
		if err != nil && !refused {
			return err
		}
		after, err := w.stageRewrites(ctx, refused)
		switch {
		case err != nil || !refused:
			return err
		case after == before || rewrites == maxRewrites:
			return w.vetFilesOnUsersBranch(ctx, hooks, isMerge, after, refusal)
		}
		before = after
	}
}

// stageRewrites stages a hook's changes to the files of the commit. If it refused, it may insist on those to other tracked files too.
func (w *Workspace) stageRewrites(ctx context.Context, refused bool) (git.ID, error) {
	edits, err := w.tree.Edits(ctx)
	if err != nil {
		return "", err
	}
	rewritten := slices.DeleteFunc(edits, func(edit git.Edit) bool {
		return !edit.Unstaged || edit.Untracked || edit.Submodule != "" || !edit.Staged && !refused
	})
	return w.tree.Stage(ctx, git.EditedPaths(rewritten))
}

// vetFilesOnUsersBranch is the second try of a pre-commit hook, which may want a ticket in the branch's name.
// It is not the first, since another kind of hook forbids commits on main, and none is made there.
func (w *Workspace) vetFilesOnUsersBranch(ctx context.Context, hooks git.Hooks, isMerge bool, tree git.ID, first *git.Refusal) error {
	err := hooks.OnBranch(ctx, w.run().BranchForHooks(), isMerge, func(hooks git.Hooks) error { return hooks.Run(ctx, git.PreCommit) })
	if err == nil {
		_, err := w.stageRewrites(ctx, false)
		return err
	}
	second, refused := errors.AsType[*git.Refusal](err)
	if !refused {
		return err
	}
	second.Output = w.set.Secrets.String(withNewLines(first.Output, second.Output))
	if second.HookIsBroken() {
		return fault.New(fault.Git, second.Error(), "install what the hook needs, then resume; if `setup` should do that, set it and add --reconfigure")
	}
	cause := fault.New(fault.Git, second.Error(), "mend what the hook objects to, then resume")
	return &FilesRefusedError{Tree: tree, Output: second.Error(), cause: cause}
}

// withNewLines adds to one output the lines that only the other has.
func withNewLines(output, other string) string {
	lines := strings.Split(output, "\n")
	added := slices.DeleteFunc(strings.Split(other, "\n"), func(line string) bool { return slices.Contains(lines, line) })
	return strings.Join(append(lines, added...), "\n")
}

// vetMerge runs pre-merge-commit. As in `git merge`, what that stages is not committed.
func (w *Workspace) vetMerge(ctx context.Context, hooks git.Hooks) error {
	if !hooks.Has(git.PreMergeCommit) {
		return nil
	}
	err := hooks.OnBranch(ctx, w.run().BranchForHooks(), true, func(hooks git.Hooks) error { return hooks.Run(ctx, git.PreMergeCommit) })
	if refusal, refused := errors.AsType[*git.Refusal](err); refused {
		return fault.New(fault.Git, w.set.Secrets.String(refusal.Error()), "mend what the hook objects to, then try again")
	}
	return err
}

// MessageRefusedError says that the hooks take no form of a commit's message.
type MessageRefusedError struct{ cause error }

func (e *MessageRefusedError) Error() string { return e.cause.Error() }
func (e *MessageRefusedError) Unwrap() error { return e.cause }

const messageCure = "if the hook wants a ticket or a type, resume with --commit-prefix TEXT, or set `commit_prefix`; " +
	"if it wants a sign-off, set `signoff = true`; if it lacks a program, set `setup`; after changing the config, resume with --reconfigure"

// vetMessage returns the first form of a message that the hooks take, as they leave it.
func (w *Workspace) vetMessage(ctx context.Context, hooks git.Hooks, draft message.Draft) (taken string, err error) {
	style, err := w.set.messageStyle(ctx)
	if err != nil {
		return "", err
	}
	forms := draft.Forms(style)
	if !hooks.ReadMessages() {
		return forms[0], nil
	}
	err = hooks.OnBranch(ctx, w.run().BranchForHooks(), draft.IsMerge(), func(hooks git.Hooks) (err error) {
		var answers []string
		for _, form := range forms {
			taken, err = hooks.Edit(ctx, form, draft.IsMerge())
			refusal, refused := errors.AsType[*git.Refusal](err)
			if !refused {
				return err
			}
			answers = append(answers, "for `"+message.SubjectOf(form)+"`, "+w.set.Secrets.String(refusal.Error()))
		}
		return &MessageRefusedError{fault.New(fault.Git, "the hooks refuse the commit's message\n"+strings.Join(answers, "\n"), messageCure)}
	})
	return taken, err
}

// HooksReadMessages says whether the user has a hook that may refuse a message.
func (s *Set) HooksReadMessages(ctx context.Context) bool {
	return s.named(s.Journal.Run().ID()).hooks(ctx).ReadMessages()
}

// TryMessages fails if the hooks would refuse one of the messages. It commits nothing, and runs only the hooks that read them.
func (w *Workspace) TryMessages(ctx context.Context, drafts []message.Draft) error {
	if err := w.Prepare(ctx); err != nil {
		return err
	}
	hadEdits, _, err := w.Disturbed(ctx)
	if err != nil {
		return err
	}
	failure := w.withHooks(ctx, w.hooks(ctx), func(hooks git.Hooks) error {
		for _, draft := range drafts {
			if _, err := w.vetMessage(ctx, hooks, draft); err != nil {
				return err
			}
		}
		return nil
	})
	if !hadEdits {
		_, err = w.SetAside(context.WithoutCancel(ctx), "a commit hook, or of "+w.someone()+",")
	}
	return errors.Join(failure, err)
}

// PrepareForHooks sets up a worktree that was made only for a merge, if there are hooks: they may need what setup installs.
func (w *Workspace) PrepareForHooks(ctx context.Context) error {
	if w.record().SetUpAt != "" || w.hasNothingToSetUp(w.Head()) || !w.hooks(ctx).Any() {
		return nil
	}
	return w.prepareUnlessDone(ctx)
}

func (w *Workspace) prepareUnlessDone(ctx context.Context) error {
	if w.record().SetUpAt != "" || w.hasNothingToSetUp(w.Head()) {
		return nil
	}
	err := w.Prepare(ctx)
	if err != nil && fault.From(err).Kind == fault.Setup {
		w.set.Journal.Warn("Your hooks ran without `setup`: " + err.Error())
		return nil // They may well not need it.
	}
	return err
}
