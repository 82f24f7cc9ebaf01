package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"twofold/internal/forge"
	"twofold/internal/git"
)

type reviewState string

// pending is a review, or a comment in one, that its author has not submitted. Nobody else sees it.
const pending reviewState = "PENDING"

type side string

const (
	oldSide side = "LEFT"
	newSide side = "RIGHT"
)

// commentEvent submits a review that neither approves nor rejects, which even the author may do.
const commentEvent = "COMMENT"

type review struct {
	writing
	State       reviewState `json:"state"`
	SubmittedAt time.Time   `json:"submitted_at"`
}

func (r review) isPending() bool { return r.State == pending }

type newReview struct {
	Commit   git.ID           `json:"commit_id,omitempty"`
	Event    string           `json:"event"`
	Body     string           `json:"body"`
	Comments []newLineComment `json:"comments,omitempty"`
}

type newLineComment struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Side side   `json:"side"`
	Body string `json:"body"`
}

func (c *client) reviews(ctx context.Context, number int) ([]review, error) {
	return fetchList[review](ctx, c, get(c.pullPath(number)+"/reviews", fmt.Sprintf("read the reviews of pull request #%d", number), readPulls))
}

func (c *client) PostReview(ctx context.Context, number int, wanted forge.Review) error {
	body := newReview{Commit: wanted.Commit, Event: commentEvent, Body: wanted.Body}
	for _, comment := range wanted.Comments {
		body.Comments = append(body.Comments, newLineComment{Path: comment.File, Line: comment.Line, Side: newSide, Body: comment.Body})
	}
	_, err := c.do(ctx, request{
		purpose: fmt.Sprintf("post a review of pull request #%d", number), needs: writePulls, effect: adds,
		method: http.MethodPost, path: c.pullPath(number) + "/reviews", body: encode(body),
	})
	return c.blamePendingReview(ctx, number, err)
}

func (c *client) Reply(ctx context.Context, number int, thread forge.Thread, body string) error {
	if len(thread.Comments) == 0 {
		return forge.Fail(forge.NotFound, fmt.Sprintf("cannot reply on pull request #%d: the thread has no comment", number), "Try again.")
	}
	// GitHub takes a reply only to a thread's first comment.
	first := strings.TrimPrefix(thread.Comments[0].ID, lineCommentPrefix)
	_, err := c.do(ctx, request{
		purpose: fmt.Sprintf("reply to a thread of pull request #%d", number), needs: writePulls, effect: adds,
		method: http.MethodPost, path: c.pullPath(number) + "/comments/" + first + "/replies", body: encode(newComment{body}),
	})
	return c.blamePendingReview(ctx, number, err)
}

// blamePendingReview gives a refusal its cure, if the user has begun a review: GitHub allows each user one at a time.
func (c *client) blamePendingReview(ctx context.Context, number int, refusal error) error {
	if !forge.Is(refusal, forge.Rejected) {
		return refusal
	}
	// Without the list, the refusal stands as it is.
	reviews, _ := c.reviews(ctx, number)
	index := slices.IndexFunc(reviews, review.isPending)
	if index < 0 {
		return refusal
	}
	return forge.Fail(forge.Rejected,
		fmt.Sprintf("cannot post on pull request #%d: you have a pending review there, and GitHub allows only one", number),
		fmt.Sprintf("Submit or discard it at %s, then try again.", reviews[index].URL))
}
