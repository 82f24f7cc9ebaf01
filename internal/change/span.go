package change

import (
	"context"
	"io"

	"twofold/internal/git"
)

// Span says what is to be compared.
type Span struct {
	From, To git.ID
	// Draft, if set, takes the place of To: the files of a checkout that are not stored yet.
	Draft *git.Draft
	// Paths, if any, are all that is looked at. A file among them is never taken for data, generated or excluded.
	Paths []string
	// Base has the last word on what is generated.
	Base git.ID
	// Exclude has the gitignore patterns of files that the user wants left out.
	Exclude []string

	// everywhere looks beyond Paths.
	everywhere bool
}

func (s Span) changes(ctx context.Context, dir git.Dir) ([]git.Change, error) {
	paths := s.Paths
	if s.everywhere {
		paths = nil
	}
	if s.Draft != nil {
		return s.Draft.Changes(ctx, s.From, paths...)
	}
	return dir.Changes(ctx, s.From, s.To, paths...)
}

func (s Span) writeDiff(ctx context.Context, dir git.Dir, w io.Writer, changes []git.Change) error {
	if s.Draft != nil {
		return s.Draft.WriteTextDiff(ctx, w, s.From, changes)
	}
	return dir.WriteTextDiff(ctx, w, s.From, s.To, changes)
}

// filters names the filter that the change's own attributes give each of the paths.
func (s Span) filters(ctx context.Context, dir git.Dir, paths []string) (git.Attributes, error) {
	if s.Draft != nil {
		return dir.Attribute(ctx, "filter", paths)
	}
	return dir.AttributeAt(ctx, s.To, "filter", paths)
}
