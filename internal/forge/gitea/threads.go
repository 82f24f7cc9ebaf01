package gitea

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/git"
)

// lineComment keeps the line number that it was posted with, whatever is pushed later.
type lineComment struct {
	comment
	ReviewID int64  `json:"pull_request_review_id"`
	File     string `json:"path"`
	NewLine  int    `json:"position"`
	OldLine  int    `json:"original_position"`
	// Blamed is the commit that wrote the new line.
	Blamed   git.ID `json:"commit_id"`
	Resolver *user  `json:"resolver"`
}

// place is what the comments of one conversation share. The API has no threads of its own.
type place struct {
	file             string
	newLine, oldLine int
	// blamed keeps a comment apart from an outdated one, about other code that once had the same line number.
	blamed git.ID
}

func (l lineComment) place() place {
	if l.OldLine > 0 {
		return place{file: l.File, oldLine: l.OldLine}
	}
	return place{file: l.File, newLine: l.NewLine, blamed: l.Blamed}
}

// threadPrefix starts the ID of each thread that a review began, so that a reply can find the review again.
func threadPrefix(reviewID int64) string { return fmt.Sprintf("review-%d-", reviewID) }

// newThread is the one that this comment begins. Gitea keeps on the first comment whether a conversation is resolved.
func (l lineComment) newThread() forge.Thread {
	return forge.Thread{
		ID:         threadPrefix(l.ReviewID) + l.plain().ID,
		File:       l.File,
		Line:       max(l.NewLine, l.OldLine),
		IsOldSide:  l.OldLine > 0,
		IsResolved: l.Resolver != nil,
	}
}

func (c *client) lineComments(ctx context.Context, number int, of review) ([]lineComment, error) {
	// This list has no pages.
	return get[[]lineComment](ctx, c, c.reviewPath(number, of)+"/comments")
}

func (c *client) Threads(ctx context.Context, number int) ([]forge.Thread, error) {
	reviews, err := c.reviews(ctx, number)
	if err != nil {
		return nil, err
	}
	var all []lineComment
	for _, one := range reviews {
		if one.State == pending || one.CommentCount == 0 {
			continue
		}
		comments, err := c.lineComments(ctx, number, one)
		if err != nil {
			return nil, err
		}
		all = append(all, comments...)
	}
	slices.SortFunc(all, oldestFirst)
	return groupByPlace(all), nil
}

func groupByPlace(comments []lineComment) []forge.Thread {
	var threads []forge.Thread
	indexOf := map[place]int{}
	for _, one := range comments {
		index, isKnown := indexOf[one.place()]
		if !isKnown {
			index = len(threads)
			indexOf[one.place()] = index
			threads = append(threads, one.newThread())
		}
		threads[index].Comments = append(threads[index].Comments, one.plain())
	}
	return threads
}

// Reply is a review of one comment, on the same line of the same commit as the thread's first. The API has no other way.
func (c *client) Reply(ctx context.Context, number int, thread forge.Thread, body string) error {
	reviews, err := c.reviews(ctx, number)
	if err != nil {
		return err
	}
	first := slices.IndexFunc(reviews, func(one review) bool { return strings.HasPrefix(thread.ID, threadPrefix(one.ID)) })
	if first < 0 {
		message := fmt.Sprintf("the conversation on %s:%d of #%d has been deleted", thread.File, thread.Line, number)
		return c.fail(forge.NotFound, message, "comment on the pull request instead")
	}
	reply := newLineComment{File: thread.File, Body: body}
	if thread.IsOldSide {
		reply.OldLine = thread.Line
	} else {
		reply.NewLine = thread.Line
	}
	return c.submit(ctx, number, newReview{Event: commented, Commit: reviews[first].Commit, Comments: []newLineComment{reply}}, reviews)
}

func (c *client) Resolve(context.Context, int, forge.Thread) error {
	return c.fail(forge.Unsupported, "Gitea's API cannot resolve a conversation", "resolve it on the pull request's page")
}
