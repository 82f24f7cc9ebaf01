package target

import (
	"context"
	"slices"

	"twofold/internal/change"
	"twofold/internal/git"
	"twofold/internal/text"
)

// ofCheckout snapshots the files as they are.
func (r *resolver) ofCheckout(ctx context.Context) (err error) {
	r.Ignored, err = ignoredFiles(ctx, r.repo, r.Paths)
	if err != nil {
		return err
	}
	files, err := r.repo.Snapshot(ctx, r.Ignored)
	if err != nil {
		return err
	}
	if err := r.nameUnseen(ctx, files); err != nil {
		return err
	}
	if r.head != "" {
		committed, err := r.repo.TreeOf(ctx, r.head)
		if err != nil || committed == files.Tree {
			r.Snapshot = r.head
			return err
		}
	}
	r.Snapshot, err = r.repo.CommitTree(ctx, files.Tree, r.head, "Uncommitted work, as the review found it")
	return err
}

// nameUnseen accounts for the user's changes that are not in the snapshot of their files.
func (r *resolver) nameUnseen(ctx context.Context, files git.Snapshot) error {
	edits, err := r.repo.Edits(ctx)
	edits = slices.DeleteFunc(edits, func(edit git.Edit) bool { return !within(r.Paths, edit.Path) })
	r.NotReviewed = map[string]string{}
	for _, nested := range files.Unborn {
		if within(r.Paths, nested) {
			r.NotReviewed[nested] = string(change.Repository)
		}
	}
	for _, edit := range edits {
		if edit.InSubmodule {
			r.NotReviewed[edit.Path] = string(change.Submodule)
			r.warn("The uncommitted edits in the submodule " + edit.Path + " are not reviewed. Run the review there.")
		}
	}
	if staged := stagedUnlikeFiles(edits); len(staged) > 0 {
		r.warn("What is staged in " + text.List(staged) + " differs from the file. Only the file is reviewed, while `git commit` takes what is staged.")
	}
	return err
}

func stagedUnlikeFiles(edits []git.Edit) (paths []string) {
	untracked := map[string]bool{}
	for _, edit := range edits {
		untracked[edit.Path] = untracked[edit.Path] || edit.Untracked
	}
	for _, edit := range edits {
		// After `git rm --cached`, a path is both staged and untracked.
		if edit.Staged && (edit.Unstaged || untracked[edit.Path]) {
			paths = append(paths, edit.Path)
		}
	}
	return paths
}
