package deliver

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"twofold/internal/git"
	"twofold/internal/outside"
	"twofold/internal/run"
	"twofold/internal/text"
)

// documentFix is a fixer's edit of a document that lies outside the repository.
type documentFix struct {
	path          string
	before, after []byte
}

// checkoutFixes returns the review's snapshot and head without the documents from outside. They are one commit if nothing else was fixed.
func (h handBack) checkoutFixes(ctx context.Context) (origin, head git.ID, err error) {
	folders := h.review.Target().Outside.Folders()
	if len(folders) == 0 {
		return h.review.Origin(), h.review.Head(), nil
	}
	before, beforeErr := h.Repo.TreeWithout(ctx, h.review.Origin(), folders)
	after, afterErr := h.Repo.TreeWithout(ctx, h.review.Head(), folders)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return "", "", err
	}
	origin, err = h.Repo.CommitTree(ctx, before, "", "The checkout, as the review found it")
	if err != nil || after == before {
		return origin, origin, err
	}
	head, err = h.Repo.CommitTree(ctx, after, origin, "The fixes for the checkout")
	return origin, head, err
}

// documentFixes refuses all but edits: an agent must not make or remove files in a folder that the user never offered.
func (h handBack) documentFixes(ctx context.Context) (fixes []documentFix, err error) {
	documents := h.review.Target().Outside
	if len(documents) == 0 {
		return nil, nil
	}
	changes, err := h.Repo.Changes(ctx, h.review.Origin(), h.review.Head(), documents.Folders()...)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		isEdit := documents[change.Path] != "" && change.OldPath == change.Path && change.New != "" && change.NewMode != git.LinkMode && !change.Submodule
		if !isEdit {
			return nil, run.Undeliverable(
				"the fixes add, move or remove "+change.Path+", but outside the repository only the text of a reviewed document is changed",
				fmt.Sprintf("have that undone with `twofold revise %[1]s TEXT`; or take what you want from `twofold diff %[1]s`, then `twofold discard %[1]s`", h.review.ID()))
		}
		before, beforeErr := h.Repo.Smudged(ctx, change.Path, change.Old)
		after, afterErr := h.Repo.Smudged(ctx, change.Path, change.New)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, err
		}
		fixes = append(fixes, documentFix{path: documents[change.Path], before: outside.Plain(before), after: outside.Plain(after)})
	}
	return fixes, nil
}

// mergeInto reads the document as it now is, and adds the fix to its text. Doing so twice changes nothing more.
func (h handBack) mergeInto(ctx context.Context, fix documentFix) (file outside.File, merged []byte, err error) {
	file, err = outside.Read(fix.path)
	if err != nil {
		return file, nil, h.stuck(fmt.Sprintf("the fixes are for %s, which cannot be read: %v", fix.path, err), "put it back")
	}
	merged, isClean, err := git.MergeText(ctx, fix.before, file.Text(), fix.after)
	if err == nil && !isClean {
		err = h.clash([]string{fix.path})
	}
	return file, merged, err
}

// tryDocuments finds a clash before any file has been written.
func (h handBack) tryDocuments(ctx context.Context, fixes []documentFix) error {
	for _, fix := range fixes {
		if _, _, err := h.mergeInto(ctx, fix); err != nil {
			return err
		}
	}
	return nil
}

func (h handBack) writeDocuments(ctx context.Context, fixes []documentFix) error {
	var written []string
	for _, fix := range fixes {
		if err := h.writeDocument(ctx, fix); err != nil {
			return err
		}
		written = append(written, fix.path)
	}
	if len(written) == 0 {
		return nil
	}
	return h.tell("The fixes are written to " + text.List(written))
}

func (h handBack) writeDocument(ctx context.Context, fix documentFix) error {
	for range handBackTries {
		file, merged, err := h.mergeInto(ctx, fix)
		if err != nil || bytes.Equal(merged, file.Text()) {
			return err
		}
		err = file.Rewrite(merged)
		switch {
		case err == nil:
			return nil
		case !errors.Is(err, outside.ErrEditedMeanwhile):
			return h.stuck(fmt.Sprintf("the fixes cannot be written to %s: %v", fix.path, err), "make its folder writable, with room to spare")
		}
	}
	return h.stuck(fix.path+" keeps changing", "stop whatever writes it")
}
