package gitea

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"twofold/internal/forge"
	"twofold/internal/git"
)

type reviewState string

const (
	pending   reviewState = "PENDING"
	commented reviewState = "COMMENT"
)

const (
	// reviewTimeout is long because the server runs git blame and git diff for each comment.
	reviewTimeout  = 10 * time.Minute
	cleanUpTimeout = 15 * time.Second
)

type review struct {
	numbered
	URL          string      `json:"html_url"`
	Author       user        `json:"user"`
	Body         string      `json:"body"`
	State        reviewState `json:"state"`
	Commit       git.ID      `json:"commit_id"`
	CommentCount int         `json:"comments_count"`
	Submitted    time.Time   `json:"submitted_at"`
}

// summary has a prefix to its ID because reviews are numbered apart from comments.
func (r review) summary() forge.Comment {
	return forge.Comment{ID: fmt.Sprintf("review-%d", r.ID), URL: r.URL, Author: r.Author.author(), Body: r.Body}
}

type newReview struct {
	Event    reviewState      `json:"event"`
	Commit   git.ID           `json:"commit_id"`
	Body     string           `json:"body"`
	Comments []newLineComment `json:"comments"`
}

type newLineComment struct {
	File    string `json:"path"`
	NewLine int    `json:"new_position"`
	OldLine int    `json:"old_position"`
	Body    string `json:"body"`
}

func (c *client) reviews(ctx context.Context, number int) ([]review, error) {
	return list[review](ctx, c, reading(c.pullPath(number)+"/reviews"), nil)
}

func (c *client) reviewPath(number int, of review) string {
	return fmt.Sprintf("%s/reviews/%d", c.pullPath(number), of.ID)
}

func (c *client) PostReview(ctx context.Context, number int, posted forge.Review) error {
	earlier, err := c.reviews(ctx, number)
	if err != nil {
		return err
	}
	next := newReview{Event: commented, Commit: posted.Commit, Body: posted.Body}
	for _, one := range posted.Comments {
		next.Comments = append(next.Comments, newLineComment{File: one.File, NewLine: one.Line, Body: one.Body})
	}
	return c.submit(ctx, number, next, earlier)
}

// submit posts all of a review or none of it. Gitea adds the comments one by one to the user's pending review, and then
// publishes that. So it would publish what the user has drafted by hand, and a failure leaves a part behind.
func (c *client) submit(ctx context.Context, number int, next newReview, earlier []review) error {
	if c.token == "" {
		return c.noToken()
	}
	if err := c.clearPending(ctx, number, next, earlier); err != nil {
		return err
	}
	asked := request{method: http.MethodPost, path: c.pullPath(number) + "/reviews", timeout: reviewTimeout}
	_, failure := send(ctx, c, asked, next)
	if failure == nil {
		return nil
	}
	cleanUp, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	// What cannot be cleared now is cleared before the next review.
	if now, err := c.reviews(cleanUp, number); err == nil {
		_ = c.clearPending(cleanUp, number, next, now)
	}
	return failure
}

// clearPending deletes the user's pending review if Twofold left it, and fails if the user wrote any of it.
func (c *client) clearPending(ctx context.Context, number int, next newReview, reviews []review) error {
	drafts, err := c.ownPending(ctx, reviews)
	if err != nil {
		return err
	}
	for _, draft := range drafts {
		comments, err := c.lineComments(ctx, number, draft)
		if err != nil {
			return err
		}
		isByHand := func(one lineComment) bool { return forge.MarkerOf(one.Body) == "" && !next.has(one) }
		if draft.Body != "" || slices.ContainsFunc(comments, isByHand) {
			message := fmt.Sprintf("you have a pending review of #%d, which Gitea would publish along with Twofold's", number)
			return c.fail(forge.Rejected, message, "submit that review or delete its comments, then try again")
		}
		_, err = c.do(ctx, request{method: http.MethodDelete, path: c.reviewPath(number, draft), isRepeatable: true})
		if err != nil && !forge.Is(err, forge.NotFound) {
			return err
		}
	}
	return nil
}

func (r newReview) has(wanted lineComment) bool {
	return slices.Contains(r.Comments, newLineComment{File: wanted.File, NewLine: wanted.NewLine, OldLine: wanted.OldLine, Body: wanted.Body})
}

// ownPending picks the user's own, since a site's admin is shown everybody's.
func (c *client) ownPending(ctx context.Context, reviews []review) ([]review, error) {
	drafts := slices.DeleteFunc(slices.Clone(reviews), func(one review) bool { return one.State != pending })
	if len(drafts) == 0 {
		return nil, nil
	}
	self, err := get[user](ctx, c, "/user")
	if forge.Is(err, forge.Forbidden) {
		// The token lacks the scope read:user, so any of them may be the user's.
		return drafts, nil
	}
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(drafts, func(one review) bool { return one.Author != self }), nil
}
