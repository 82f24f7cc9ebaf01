package target

import (
	"context"
	"slices"

	"twofold/internal/change"
	"twofold/internal/git"
	"twofold/internal/text"
)

// ofCheckout snapshots the files as they are. It stores nothing until it knows that they can be reviewed.
func (r *resolver) ofCheckout(ctx context.Context, span change.Span) (err error) {
	r.Ignored, err = ignoredFiles(ctx, r.repo, r.Paths)
	if err != nil {
		return err
	}
	span.Draft, err = r.repo.Draft(ctx, r.Ignored)
	if err != nil {
		return err
	}
	defer span.Draft.Close()
	if err := r.nameUnseen(ctx, span.Draft.Unborn); err != nil {
		return err
	}
	if len(r.Outside) > 0 {
		return r.withOutside(ctx, span)
	}
	loaded, err := r.load(ctx, span)
	if err != nil {
		return err
	}
	return r.store(ctx, span.Draft, loaded)
}

func (r *resolver) store(ctx context.Context, draft *git.Draft, loaded change.Change) error {
	files, err := draft.Store(ctx, needsOf(loaded))
	if err != nil {
		return err
	}
	r.nameSkipped(files.Skipped, loaded)
	return r.commit(ctx, files.Tree)
}

// needsOf asks for every file that reviewers are shown, whole or in part, and for the others of the change if there is room.
func needsOf(loaded change.Change) (needs git.Needs) {
	for _, file := range loaded.Files {
		if _, isLeftOut := loaded.LeftOut[file]; isLeftOut {
			needs.IfRoom = append(needs.IfRoom, file)
		} else {
			needs.Always = append(needs.Always, file)
		}
	}
	for _, section := range loaded.Sections {
		needs.Always = append(needs.Always, section.File)
	}
	return needs
}

func (r *resolver) commit(ctx context.Context, files git.ID) (err error) {
	if r.head != "" {
		committed, err := r.repo.TreeOf(ctx, r.head)
		if err != nil || committed == files {
			r.Snapshot = r.head
			return err
		}
	}
	r.Snapshot, err = r.repo.CommitTree(ctx, files, r.head, "Uncommitted work, as the review found it")
	return err
}

// nameSkipped accounts for the files that no reviewer reads and that the snapshot had no room for. skipped is sorted.
func (r *resolver) nameSkipped(skipped []string, loaded change.Change) {
	if len(skipped) == 0 {
		return
	}
	for _, file := range skipped {
		if reason, inTarget := loaded.LeftOut[file]; inTarget {
			r.NotReviewed[file] = string(reason)
		}
	}
	r.Ignored = slices.DeleteFunc(r.Ignored, func(file string) bool {
		_, isSkipped := slices.BinarySearch(skipped, file)
		return isSkipped
	})
	r.warn("Checks and agents do not see these uncommitted files, which no reviewer reads and which are too large or too many to copy: " +
		text.List(skipped) + ". Stage any that they need.")
}

// nameUnseen accounts for the user's changes that are not in their files, or that a snapshot cannot hold.
func (r *resolver) nameUnseen(ctx context.Context, unborn []string) error {
	edits, err := r.repo.Edits(ctx)
	edits = slices.DeleteFunc(edits, func(edit git.Edit) bool { return !within(r.Paths, edit.Path) })
	r.NotReviewed = map[string]string{}
	for _, nested := range unborn {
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
