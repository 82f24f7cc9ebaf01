// Package change reads a diff for reviewers: what they are shown, what is left out, and in how many parts.
// Every changed path, under its old name and its new, is in one or the other.
package change

import (
	"cmp"
	"context"
	"slices"

	"twofold/internal/git"
)

// Change is the difference between two commits.
type Change struct {
	// Files lists every changed file, left out or not.
	Files    []string
	Sections []Section
	// LeftOut says why a file's content, or some of it, is not shown.
	LeftOut map[string]Reason
}

// Section is the diff of one file.
type Section struct {
	File string
	Diff string
}

// Load reads a change.
func Load(ctx context.Context, dir git.Dir, span Span) (Change, error) {
	edits, err := span.edits(ctx, dir)
	if err != nil {
		return Change{}, err
	}
	return assemble(ctx, dir, span, edits, nil)
}

// LoadSince reads what is new since a commit that was reviewed, inside the span's paths or not.
// A file that the whole change shows is shown here too, so that it cannot leave the review in two steps.
func LoadSince(ctx context.Context, dir git.Dir, span Span, reviewed git.ID) (Change, error) {
	since := span
	since.From = reviewed
	since.everywhere = true
	return loadDelta(ctx, dir, span, since)
}

// LoadWithinSince is LoadSince for the span's paths alone.
func LoadWithinSince(ctx context.Context, dir git.Dir, span Span, reviewed git.ID) (Change, error) {
	since := span
	since.From = reviewed
	return loadDelta(ctx, dir, span, since)
}

func loadDelta(ctx context.Context, dir git.Dir, span, since Span) (Change, error) {
	edits, err := since.edits(ctx, dir)
	if err != nil {
		return Change{}, err
	}
	shownInWhole := map[string]bool{}
	if slices.ContainsFunc(edits, func(e edit) bool { return !e.shown() }) {
		whole, err := span.edits(ctx, dir)
		if err != nil {
			return Change{}, err
		}
		for _, e := range whole {
			shownInWhole[e.Path] = e.shown()
		}
	}
	return assemble(ctx, dir, since, edits, shownInWhole)
}

func assemble(ctx context.Context, dir git.Dir, span Span, edits []edit, alsoShown map[string]bool) (Change, error) {
	loaded := Change{Files: []string{}, LeftOut: map[string]Reason{}}
	var shown []edit
	for _, e := range edits {
		loaded.Files = append(loaded.Files, e.Path)
		if !e.shown() && !alsoShown[e.Path] {
			loaded.leaveOut(e)
			continue
		}
		if e.after.reason.standsIn() {
			loaded.LeftOut[e.Path] = e.after.reason
		}
		shown = append(shown, e)
	}
	if err := measure(ctx, dir, shown); err != nil {
		return Change{}, err
	}
	if err := checkSizes(shown); err != nil {
		return Change{}, err
	}
	err := loaded.readDiff(ctx, dir, span, shown)
	return loaded, err
}

func (c *Change) leaveOut(e edit) {
	c.LeftOut[e.OldPath] = cmp.Or(e.before.reason, e.after.reason)
	c.LeftOut[e.Path] = cmp.Or(e.after.reason, e.before.reason)
}
