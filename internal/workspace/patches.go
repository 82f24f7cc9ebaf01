package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"twofold/internal/git"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// setAsidePrefix begins the name of every copy in a run's directory.
const setAsidePrefix = "set-aside-"

func (w *Workspace) someone() string { return "someone working in " + w.Dir() }

// SetAside puts the workspace back at its head, and says where the edits are kept. It returns "" if there were none.
func (w *Workspace) SetAside(ctx context.Context, whose string) (patch string, err error) {
	return w.setAsideSince(ctx, w.Head(), whose)
}

// SetAsideStrayEdits is SetAside for a workspace in which no agent has been at work.
func (w *Workspace) SetAsideStrayEdits(ctx context.Context) error {
	_, err := w.SetAside(ctx, w.someone())
	return err
}

func (w *Workspace) setAsideSince(ctx context.Context, commit git.ID, whose string) (patch string, err error) {
	patch, err = w.takeOutEdits(ctx, commit)
	w.announce(whose, patch)
	return patch, err
}

func (w *Workspace) announce(whose, patch string) {
	if patch != "" {
		w.set.Journal.Warn("The edits of " + whose + " were not used. They are kept in " + patch)
	}
}

// takeOutEdits makes the workspace hold a commit, and returns a patch of the work that it had beyond that.
func (w *Workspace) takeOutEdits(ctx context.Context, commit git.ID) (patch string, err error) {
	status, err := w.status(ctx)
	if err != nil || w.isAt(status, commit) {
		return "", err
	}
	if err := w.keepStagedOnly(ctx, status); err != nil {
		return "", err
	}
	tip, err := w.branchTip(ctx)
	if err != nil {
		return "", err
	}
	for _, stray := range slices.Compact([]git.ID{status.Head, tip}) {
		if err := w.keepCommits(ctx, commit, stray); err != nil {
			return "", err
		}
	}
	if err := w.tree.Rewind(ctx, w.branch, commit); err != nil {
		return "", err
	}
	if status, err = w.status(ctx); err != nil {
		return "", err
	}
	if patch, err = w.writePatch(ctx, commit, status.Edits); err != nil {
		return "", err
	}
	return patch, w.tree.Reset(ctx, w.branch, commit)
}

// keepStagedOnly keeps the index if it has a version of a file that is neither committed nor on disk.
func (w *Workspace) keepStagedOnly(ctx context.Context, status git.Status) error {
	stagedOnly := slices.DeleteFunc(slices.Clone(status.Edits), func(edit git.Edit) bool { return !edit.Staged || !edit.Unstaged })
	hasConflicts := slices.ContainsFunc(status.Edits, func(edit git.Edit) bool { return edit.Unmerged })
	if len(stagedOnly) == 0 || hasConflicts || status.Head == "" {
		return nil
	}
	staged, err := w.tree.Stage(ctx, nil)
	if err != nil {
		return err
	}
	file, err := w.storePatch(ctx, status.Head, staged)
	if file != "" {
		w.set.Journal.Warn(text.List(git.EditedPaths(stagedOnly)) + " in " + w.Dir() + " was staged and then changed again. What was staged is kept in " + file)
	}
	return err
}

// Release puts the workspace back at its head, once captured work is safe elsewhere or is of no use.
func (w *Workspace) Release(ctx context.Context, captured git.ID) error {
	if err := w.keepBeyondCapture(ctx, captured); err != nil {
		return err
	}
	return w.tree.Reset(ctx, w.branch, w.Head())
}

// KeepHeld keeps a private commit's work as a patch, before the ref that holds it goes.
func (w *Workspace) KeepHeld(ctx context.Context, held git.ID, whose string) error {
	file, err := w.CopyHeld(ctx, held)
	w.announce(whose, file)
	return err
}

// CopyHeld is KeepHeld for a caller that says itself where the patch is.
func (w *Workspace) CopyHeld(ctx context.Context, held git.ID) (file string, err error) {
	return w.storePatch(ctx, held+"^", held)
}

func (w *Workspace) storePatch(ctx context.Context, from, to git.ID) (file string, err error) {
	var patch bytes.Buffer
	if err := w.tree.WritePatch(ctx, &patch, from, to); err != nil {
		return "", err
	}
	return w.store(patch.Bytes(), ".patch")
}

// keepBeyondCapture keeps what a person has done in the workspace since its work was captured.
func (w *Workspace) keepBeyondCapture(ctx context.Context, captured git.ID) error {
	status, err := w.status(ctx)
	if err != nil {
		return err
	}
	if err := w.keepCommits(ctx, w.Head(), status.Head); err != nil {
		return err
	}
	return w.keepEditsBeyond(ctx, captured, status.Edits)
}

// keepEditsBeyond keeps a patch of how the edited files differ from a tree. It leaves them staged.
func (w *Workspace) keepEditsBeyond(ctx context.Context, tree git.ID, edits []git.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	allStaged := !slices.ContainsFunc(edits, func(edit git.Edit) bool { return edit.Unstaged || !edit.Staged })
	if allStaged {
		same, err := w.tree.IndexHolds(ctx, tree)
		if err != nil {
			return err
		}
		if same {
			return w.removeAt(ctx, w.displaced(edits))
		}
	}
	patch, err := w.writePatch(ctx, tree, edits)
	w.announce(w.someone(), patch)
	return err
}

// writePatch stages the edits and stores how they differ from a tree, so that a reset may follow. It returns "" if they do not.
// A reset does not reach into other repositories, so those are put back here.
func (w *Workspace) writePatch(ctx context.Context, since git.ID, edits []git.Edit) (file string, err error) {
	var plain, repositories, large []string
	var submodules []git.Edit
	for _, edit := range edits {
		switch {
		case edit.Submodule != "":
			submodules = append(submodules, edit)
		case edit.IsRepository():
			repositories = append(repositories, filepath.Clean(edit.Path))
		case edit.Untracked && w.isLarge(edit.Path):
			large = append(large, edit.Path)
		default:
			plain = append(plain, edit.Path)
		}
	}
	if err := w.keepLarge(large); err != nil {
		return "", err
	}
	tree, err := w.tree.Stage(ctx, plain)
	if err != nil {
		return "", err
	}
	var patch bytes.Buffer
	if err := w.tree.WritePatch(ctx, &patch, since, tree); err != nil {
		return "", err
	}
	for _, edit := range submodules {
		if err := w.tree.WriteSubmodulePatch(ctx, &patch, edit); err != nil {
			return "", err
		}
	}
	if file, err = w.store(patch.Bytes(), ".patch"); err != nil {
		return "", err
	}
	for _, edit := range submodules {
		if err := w.tree.ResetSubmodule(ctx, edit); err != nil {
			return file, err
		}
	}
	return file, w.removeAt(ctx, append(repositories, w.displaced(edits)...))
}

// displaced picks the tracked files that have a folder in their place, or a file in their folder's. A reset deletes that, ignored or not.
func (w *Workspace) displaced(edits []git.Edit) (names []string) {
	for _, edit := range edits {
		info, err := os.Lstat(filepath.Join(w.Dir(), edit.Path))
		isTrackedFile := !edit.Untracked && edit.Submodule == ""
		if isTrackedFile && (errors.Is(err, syscall.ENOTDIR) || err == nil && info.IsDir()) {
			names = append(names, edit.Path)
		}
	}
	return names
}

// keepCommits keeps the commits that tip has beyond a commit, before the workspace leaves them.
func (w *Workspace) keepCommits(ctx context.Context, commit, tip git.ID) error {
	if tip == "" || tip == commit {
		return nil
	}
	var mails bytes.Buffer
	if err := w.tree.WriteCommits(ctx, &mails, commit, tip); err != nil {
		return err
	}
	file, err := w.store(mails.Bytes(), ".mbox")
	if file != "" {
		w.set.Journal.Warn(fmt.Sprintf("The commits up to %s in %s were not used. They are kept, for `git am`, in %s", tip.Short(), w.Dir(), file))
	}
	return err
}

// store names a copy by its content, so that the same edits in several worktrees are kept and announced once.
func (w *Workspace) store(content []byte, extension string) (file string, err error) {
	if len(content) == 0 {
		return "", nil
	}
	w.set.mutex.Lock()
	defer w.set.mutex.Unlock()
	file = filepath.Join(w.set.Journal.Dir(), fmt.Sprintf("%s%.5x%s", setAsidePrefix, sha256.Sum256(content), extension))
	if err := safefile.Write(file, content); err != nil {
		return "", err
	}
	return file, nil
}
