package session

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// Work lists the uncommitted edits that are somebody's work: not what copy, setup, a check, a tool or a sandbox left.
func (w *Workspace) Work(ctx context.Context) ([]git.Edit, error) {
	edits, err := w.workAndByproducts(ctx)
	w.session.View(func() {
		edits = slices.DeleteFunc(edits, func(edit git.Edit) bool {
			_, byproduct := slices.BinarySearch(w.session.Run.Gate.Byproducts, edit.Path)
			return byproduct && edit.Untracked
		})
	})
	return edits, err
}

func (w *Workspace) workAndByproducts(ctx context.Context) ([]git.Edit, error) {
	edits, err := w.editsWithIgnoredTarget(ctx)
	return slices.DeleteFunc(edits, func(edit git.Edit) bool {
		if !edit.Untracked {
			return false
		}
		_, foreign := slices.BinarySearch(w.state.Foreign, edit.Path)
		return foreign || project.IsLitter(edit.Path) || w.removePlaceholder(edit.Path)
	}), err
}

// editsWithIgnoredTarget also counts the new files in an ignored folder that is under review.
func (w *Workspace) editsWithIgnoredTarget(ctx context.Context) ([]git.Edit, error) {
	edits, err := w.Edits(ctx)
	run := w.session.Run
	if err != nil || run.Target == nil {
		return edits, err
	}
	folders := slices.DeleteFunc(slices.Clone(run.Loop.Paths), func(path string) bool {
		return !slices.ContainsFunc(run.Target.Ignored, func(file string) bool { return strings.HasPrefix(file, path+"/") })
	})
	added, err := w.IgnoredIn(ctx, folders)
	for _, path := range added {
		edits = append(edits, git.Edit{Path: path, Untracked: true})
	}
	return edits, err
}

// removePlaceholder deletes an empty read-only file, which is what Claude's sandbox leaves when it is killed.
func (w *Workspace) removePlaceholder(name string) bool {
	path := filepath.Join(w.Path, name)
	info, err := os.Lstat(path)
	return err == nil && info.Mode() == 0o444 && info.Size() == 0 && os.Remove(path) == nil
}

func pathsOf(edits []git.Edit) []string {
	paths := make([]string, len(edits))
	for i, edit := range edits {
		paths[i] = edit.Path
	}
	return paths
}

// Restore throws away the uncommitted work, and makes the workspace hold a commit.
func (w *Workspace) Restore(ctx context.Context, commit git.ID) error {
	if err := w.Reset(ctx, w.Branch, commit); err != nil {
		return err
	}
	edits, err := w.workAndByproducts(ctx)
	for _, edit := range edits {
		if edit.Untracked {
			err = errors.Join(err, os.RemoveAll(filepath.Join(w.Path, edit.Path)))
		}
	}
	return err
}

// SetAside is Restore that first keeps the work as a patch in the run's directory. It returns "" if there was none.
func (w *Workspace) SetAside(ctx context.Context, commit git.ID) (patchFile string, err error) {
	if err := w.Rewind(ctx, w.Branch, commit); err != nil {
		return "", err
	}
	edits, err := w.Work(ctx)
	if err != nil || len(edits) == 0 {
		return "", err
	}
	tree, err := w.Stage(ctx, pathsOf(edits))
	if err != nil {
		return "", err
	}
	var patch bytes.Buffer
	if err := w.WritePatch(ctx, &patch, commit, tree); err != nil {
		return "", err
	}
	patchFile = filepath.Join(w.session.Owner.Dir(), "set-aside-"+tree.Short()+".patch")
	if err := safefile.Write(patchFile, patch.Bytes()); err != nil {
		return "", err
	}
	return patchFile, w.Restore(ctx, commit)
}

// KeepAside sets aside work that the run will not use, and says where it is.
func (w *Workspace) KeepAside(ctx context.Context, what string) error {
	return w.KeepAsideSince(ctx, w.Head(), what)
}

// KeepAsideSince is KeepAside for the work that follows a commit.
func (w *Workspace) KeepAsideSince(ctx context.Context, commit git.ID, what string) error {
	patch, err := w.SetAside(ctx, commit)
	if patch != "" {
		w.session.Warn("The edits of " + what + " were not used. They are kept in " + patch)
	}
	return err
}

// Gather stages all the work done since the workspace's head, even what an agent committed by itself,
// and returns its tree and what changed.
func (w *Workspace) Gather(ctx context.Context) (git.ID, []git.Change, error) {
	if err := w.Rewind(ctx, w.Branch, w.Head()); err != nil {
		return "", nil, err
	}
	tree, err := w.StageWork(ctx)
	if err != nil {
		return "", nil, err
	}
	changes, err := w.Changes(ctx, w.Head(), tree)
	return tree, changes, err
}

// StageWork stages the uncommitted work and returns the index's tree.
func (w *Workspace) StageWork(ctx context.Context) (git.ID, error) {
	edits, err := w.Work(ctx)
	if err != nil {
		return "", err
	}
	for _, edit := range edits {
		if edit.InSubmodule || strings.HasSuffix(edit.Path, "/") {
			return "", fault.New(fault.Git, fmt.Sprintf("%s is a repository of its own, so the edits in it cannot be committed here", filepath.Join(w.Path, edit.Path)),
				"commit and push them there, undo them, or remove its .git; then resume")
		}
	}
	if err := w.keepLineEndings(ctx, edits); err != nil {
		return "", err
	}
	return w.Stage(ctx, pathsOf(edits))
}

// Authority says how commits are made here: as the user for a task's code, and privately for all else.
func (w *Workspace) Authority() git.Authority {
	run := w.session.Run
	if run.Build == nil || w.Name() == PlanWorkspace(run.ID) {
		return git.Authority{}
	}
	return git.Authority{Patience: min(run.Config.CheckTimeout.Duration, run.Config.CallTimeout.Duration, HookPatience)}
}

// HookPatience is long enough for a hook that runs a test suite.
const HookPatience = 10 * time.Minute

// PlanWorkspace names the worktree in which a run's plan is made and reviewed.
func PlanWorkspace(run string) string { return run + ".plan" }

// CommitStaged commits the index. Whatever a hook changed without staging it is undone,
// so that the files that are checked and reviewed are the commit's.
func (w *Workspace) CommitStaged(ctx context.Context, subject, body string) (git.ID, error) {
	if w.Authority().Patience != 0 {
		// A hook may refuse a message that is not in the project's style.
		recent, err := w.Subjects(ctx, w.session.Run.Base, project.StyleHistory)
		if err != nil {
			return "", err
		}
		subject, body = project.InCommitStyle(recent, subject, body)
	}
	message := text.Line(subject, 72) + "\n\n" + text.Head(text.Printable(strings.TrimSpace(body)), 4000) + "\n"
	commit, err := w.Commit(ctx, message, w.Authority())
	if err != nil {
		return "", fmt.Errorf("the edits in %s are kept, but %w", w.Path, err)
	}
	return commit, w.Restore(ctx, commit)
}

func (w *Workspace) noteCall(ask Ask) {
	if ask.access() != agent.Write {
		w.session.View(func() { w.readers = append(w.readers, Ask{Key: ask.Key, Label: ask.Label, Seat: ask.Seat}) })
	}
}

// ReadOnly makes calls that may not write, and fails if the workspace is not as it was.
// A command agent cannot be confined, so this is all that holds it to its access.
func (w *Workspace) ReadOnly(ctx context.Context, calls func() error) error {
	w.readers = nil
	callErr := calls()
	if len(w.readers) == 0 {
		return callErr
	}
	ctx = context.WithoutCancel(ctx)
	head, headErr := w.Worktree.Head(ctx)
	edits, err := w.Work(ctx)
	if err = errors.Join(headErr, err); err != nil || head == w.Head() && len(edits) == 0 {
		return errors.Join(callErr, err)
	}
	// The calls shared the directory, so no unconfined one's answer can be trusted.
	var suspects []string
	for _, ask := range w.readers {
		if settings := w.session.Run.Config; settings.Agents[ask.Seat.Agent()].Kind == config.KindCommand || !settings.Sandbox {
			suspects = append(suspects, ask.Label)
			err = errors.Join(err, w.session.Store.CallDir(w.session.Run.ID, ask.Key).Forget())
		}
	}
	patch, asideErr := w.SetAside(ctx, w.Head())
	return errors.Join(err, asideErr, fault.New(fault.Agent,
		fmt.Sprintf("the worktree changed during calls that may only read (%s): %s; the change was undone and kept as %s", text.List(suspects), text.List(pathsOf(edits)), patch),
		"have the agent leave the files alone when \"write\" is false, then resume"))
}
