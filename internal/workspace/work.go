package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/project"
)

// status has only the edits that are somebody's work and can be committed.
func (w *Workspace) status(ctx context.Context) (git.Status, error) {
	status, err := w.tree.Status(ctx)
	if err != nil {
		return status, err
	}
	added, err := w.tree.IgnoredIn(ctx, w.ignoredFoldersUnderReview())
	for _, path := range added {
		status.Edits = append(status.Edits, git.Edit{Path: path, Untracked: true})
	}
	isOurs := w.neverCommitted()
	status.Edits = slices.DeleteFunc(status.Edits, func(edit git.Edit) bool {
		return edit.Untracked && (isOurs(edit.Path) || project.IsLitter(edit.Path) || w.isPlaceholder(edit.Path))
	})
	return status, err
}

// neverCommitted recognises the files that copy, setup and green checks write.
func (w *Workspace) neverCommitted() func(name string) bool {
	provided := w.record().Provided
	checkOutput := w.run().Gate().CheckOutput
	return func(name string) bool { return isListed(provided, name) || isListed(checkOutput, name) }
}

// ignoredFoldersUnderReview are those that the user named. New files in them are work, whatever git is told.
func (w *Workspace) ignoredFoldersUnderReview() []string {
	current := w.run()
	ignored := current.Target().Ignored
	return slices.DeleteFunc(slices.Clone(current.Loop(current.Stage()).Paths), func(path string) bool {
		return !slices.ContainsFunc(ignored, func(file string) bool { return strings.HasPrefix(file, path+"/") })
	})
}

// isPlaceholder recognises the empty read-only file that Claude's sandbox leaves when it is killed.
func (w *Workspace) isPlaceholder(name string) bool {
	info, err := os.Lstat(filepath.Join(w.Dir(), name))
	return err == nil && info.Mode() == 0o444 && info.Size() == 0
}

func (w *Workspace) isAt(status git.Status, commit git.ID) bool {
	return status.Head == commit && status.Branch == w.branch && len(status.Edits) == 0
}

// Disturbed says whether the workspace differs from its head, and in which files.
func (w *Workspace) Disturbed(ctx context.Context) (disturbed bool, files []string, err error) {
	status, err := w.status(ctx)
	return err == nil && !w.isAt(status, w.Head()), git.EditedPaths(status.Edits), err
}

// Work is what has been done in a workspace since its head.
type Work struct {
	Tree    git.ID
	Changes []git.Change
}

// Capture stages all the work done since the workspace's head, even what an agent committed by itself.
func (w *Workspace) Capture(ctx context.Context, endings Endings) (work Work, err error) {
	if err := w.keepCommitsNotOnDisk(ctx); err != nil {
		return work, err
	}
	if err := w.tree.Rewind(ctx, w.branch, w.Head()); err != nil {
		return work, err
	}
	if work.Tree, err = w.Stage(ctx, endings); err != nil {
		return work, err
	}
	work.Changes, err = w.tree.Changes(ctx, w.Head(), work.Tree)
	return work, err
}

// keepCommitsNotOnDisk is for a branch that was moved from elsewhere. The index then differs from HEAD, and the files lack the commits.
func (w *Workspace) keepCommitsNotOnDisk(ctx context.Context) error {
	if w.branch == "" {
		return nil
	}
	tip, err := w.branchTip(ctx)
	if err != nil || tip == w.Head() || tip == "" {
		return err
	}
	if onDisk, err := w.tree.IndexHolds(ctx, tip); err != nil || onDisk {
		return err
	}
	return w.keepCommits(ctx, w.Head(), tip)
}

// Stage stages the uncommitted work, and returns the index's tree.
func (w *Workspace) Stage(ctx context.Context, endings Endings) (git.ID, error) {
	status, err := w.status(ctx)
	if err != nil {
		return "", err
	}
	if err := w.refuseOtherRepositories(ctx, status.Edits); err != nil {
		return "", err
	}
	if endings == UndoStraySwaps {
		if err := w.undoStraySwaps(ctx, status.Edits); err != nil {
			return "", err
		}
	}
	return w.tree.Stage(ctx, git.EditedPaths(status.Edits))
}

// refuseOtherRepositories stops at work that a commit here could only point to, and that would vanish with the worktree.
func (w *Workspace) refuseOtherRepositories(ctx context.Context, edits []git.Edit) (err error) {
	for _, edit := range edits {
		foreign := edit.InSubmodule || edit.IsRepository()
		if !foreign && edit.Submodule != "" {
			if foreign, err = w.tree.HasOwnCommits(ctx, edit); err != nil {
				return err
			}
		}
		if foreign {
			return fault.New(fault.Git, fmt.Sprintf("%s is a repository of its own, so the edits in it cannot be committed here", filepath.Join(w.Dir(), edit.Path)),
				"commit and push them there, undo them, or remove its .git; then resume")
		}
	}
	return nil
}

// Hold makes a private commit of captured work, which a ref keeps until the run is over.
func (w *Workspace) Hold(ctx context.Context, work Work, message string) (git.ID, error) {
	commit, err := w.tree.CommitTree(ctx, work.Tree, w.Head(), message)
	if err != nil {
		return "", err
	}
	return commit, w.set.Repo.Hold(ctx, w.run().ID(), commit)
}
