package deliver

import (
	"context"
	"errors"
	"slices"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/report"
)

// readTalk reads what has been said on a pull request, for its markers.
// Anyone can write one, so they are kept only from Twofold's own account and from those who may write to the repository.
func readTalk(ctx context.Context, from forge.Forge, number int) ([]forge.Thread, []forge.Comment, error) {
	threads, threadsErr := from.Threads(ctx, number)
	conversation, conversationErr := from.PullComments(ctx, number)
	if err := errors.Join(threadsErr, conversationErr); err != nil {
		return nil, nil, err
	}
	guard := markerGuard{forge: from, mayMark: map[string]bool{}}
	for _, thread := range threads {
		if err := guard.blankForged(ctx, thread.Comments); err != nil {
			return nil, nil, err
		}
	}
	return threads, conversation, guard.blankForged(ctx, conversation)
}

// markerGuard asks the forge about each author once.
type markerGuard struct {
	forge   forge.Repositories
	mayMark map[string]bool
}

// blankForged leaves a comment in its place, since a reply goes to the first of a thread.
func (g markerGuard) blankForged(ctx context.Context, comments []forge.Comment) error {
	for i, comment := range comments {
		if forge.MarkerOf(comment.Body) == "" && len(report.MarkersIn(comment.Body)) == 0 {
			continue
		}
		isTrusted, err := g.trusts(ctx, comment.Author)
		if err != nil {
			return err
		}
		if !isTrusted {
			comments[i].Body = ""
		}
	}
	return nil
}

func (g markerGuard) trusts(ctx context.Context, author forge.Author) (bool, error) {
	if mayMark, isKnown := g.mayMark[author.Login]; isKnown {
		return mayMark, nil
	}
	mayMark, err := g.forge.IsSelf(ctx, author)
	if err == nil && !mayMark {
		mayMark, err = g.forge.CanWrite(ctx, author)
	}
	g.mayMark[author.Login] = mayMark
	return mayMark, err
}

// lastReviewIn is the marker of the latest review, whose verdict is the one that a reader takes.
func lastReviewIn(comments []forge.Comment) forge.Marker {
	for _, comment := range slices.Backward(comments) {
		marker := forge.MarkerOf(comment.Body)
		if strings.HasPrefix(string(marker), reviewMarker) && !strings.HasSuffix(string(marker), furtherBody) {
			return marker
		}
	}
	return ""
}
