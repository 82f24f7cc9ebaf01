// Package change reads a diff for reviewers: what they are shown, what is left out, and in how many parts.
// Every changed path, under its old name and its new, is in one or the other.
package change

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"twofold/internal/fault"
	"twofold/internal/git"
)

// The limits of one review.
const (
	MaxBytes = 8 << 20
	MaxFiles = 5000
)

// Change is the difference between two commits.
type Change struct {
	// Files lists every changed file, left out or not.
	Files    []string
	Sections []Section
	// LeftOut says why a file's content is not shown.
	LeftOut map[string]Reason
}

// Section is the diff of one file.
type Section struct {
	File string
	Diff string
}

// Span says what is to be compared.
type Span struct {
	From, To git.ID
	// Paths, if any, are all that is looked at.
	Paths []string
	// Base has the last word on what is generated.
	Base git.ID
	// Exclude has the gitignore patterns of files that the user wants left out.
	Exclude []string
}

// Load reads a change.
func Load(ctx context.Context, dir git.Dir, span Span) (Change, error) {
	edits, err := span.edits(ctx, dir, span.From, span.Paths)
	if err != nil {
		return Change{}, err
	}
	return assemble(ctx, dir, span, edits, nil)
}

// LoadSince reads what is new since a commit that was reviewed, inside the span's paths or not.
// A file that the whole change shows is shown here too, so that it cannot leave the review in two steps.
func LoadSince(ctx context.Context, dir git.Dir, span Span, reviewed git.ID) (Change, error) {
	edits, err := span.edits(ctx, dir, reviewed, nil)
	if err != nil {
		return Change{}, err
	}
	shownInWhole := map[string]bool{}
	if slices.ContainsFunc(edits, func(e edit) bool { return !e.shown() }) {
		whole, err := span.edits(ctx, dir, span.From, span.Paths)
		if err != nil {
			return Change{}, err
		}
		for _, e := range whole {
			shownInWhole[e.Path] = e.shown()
		}
	}
	span.From = reviewed
	return assemble(ctx, dir, span, edits, shownInWhole)
}

func (s Span) edits(ctx context.Context, dir git.Dir, from git.ID, paths []string) ([]edit, error) {
	changes, err := dir.Changes(ctx, from, s.To, paths...)
	if err != nil {
		return nil, err
	}
	if len(changes) > MaxFiles {
		return nil, tooLarge(fmt.Sprintf("%d files", MaxFiles))
	}
	return describe(ctx, dir, changes, s.Base, s.Paths)
}

func assemble(ctx context.Context, dir git.Dir, span Span, edits []edit, alsoShown map[string]bool) (loaded Change, err error) {
	loaded = Change{Files: []string{}, LeftOut: map[string]Reason{}}
	var shown []edit
	for _, e := range edits {
		loaded.Files = append(loaded.Files, e.Path)
		if !e.shown() && !alsoShown[e.Path] {
			loaded.leaveOut(e)
			continue
		}
		if e.after.reason == Submodule || e.after.reason == LFS {
			loaded.LeftOut[e.Path] = e.after.reason // What the file now stands for is not in the commit.
		}
		shown = append(shown, e)
	}
	loaded.Sections, err = diffOf(ctx, dir, span, shown)
	return loaded, err
}

func (c Change) leaveOut(e edit) {
	c.LeftOut[e.OldPath] = cmp.Or(e.before.reason, e.after.reason)
	c.LeftOut[e.Path] = cmp.Or(e.after.reason, e.before.reason)
}

func tooLarge(limit string) error {
	return fault.New(fault.TooLarge, "the change is too large to review: the limit is "+limit,
		"review it in parts, with paths or a nearer --base, and have git ignore build output")
}
