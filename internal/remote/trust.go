package remote

import (
	"context"
	"slices"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/result"
)

// Trust decides whose words may steer the agents, whose code then runs with the user's rights.
type Trust struct {
	Forge forge.Repositories
	// Logins are trusted on the user's word. Anyone else needs write access.
	Logins []string
	// Skipped lists the comments that Keep has left out.
	Skipped []result.Skipped

	canWrite map[string]bool
}

// Trusts asks the forge about each author once.
func (t *Trust) Trusts(ctx context.Context, author forge.Author) (bool, error) {
	isNamed := func(login string) bool { return strings.EqualFold(strings.TrimPrefix(login, "@"), author.Login) }
	if author.Login == "" || slices.ContainsFunc(t.Logins, isNamed) {
		return author.Login != "", nil
	}
	if can, isKnown := t.canWrite[author.Login]; isKnown {
		return can, nil
	}
	can, err := t.Forge.CanWrite(ctx, author)
	if t.canWrite == nil {
		t.canWrite = map[string]bool{}
	}
	t.canWrite[author.Login] = can
	return can, err
}

// Keep returns the comments that trusted people wrote. Twofold's own, and empty ones, go unlisted.
func (t *Trust) Keep(ctx context.Context, comments []forge.Comment) (kept []forge.Comment, err error) {
	for _, comment := range comments {
		if forge.MarkerOf(comment.Body) != "" || strings.TrimSpace(comment.Body) == "" {
			continue
		}
		isTrusted, err := t.Trusts(ctx, comment.Author)
		switch {
		case err != nil:
			return nil, err
		case isTrusted:
			kept = append(kept, comment)
		default:
			t.Skipped = append(t.Skipped, result.Skipped{Author: comment.Author.Login, URL: comment.URL})
		}
	}
	return kept, nil
}
