package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"twofold/internal/forge"
)

// GitHub numbers each kind of comment apart, so an ID starts with its kind, as the anchor in its address does.
const (
	commentPrefix     = "issuecomment-"
	reviewPrefix      = "pullrequestreview-"
	lineCommentPrefix = "discussion_r"
)

// writing is what an issue, a comment and a review have in common.
type writing struct {
	ID   int64  `json:"id"`
	URL  string `json:"html_url"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
	Association string    `json:"author_association"`
	CreatedAt   time.Time `json:"created_at"`
}

func (w writing) author() forge.Author {
	return forge.Author{Login: w.User.Login, Association: w.Association}
}

// datedComment is a comment that can be sorted among those of another kind.
type datedComment struct {
	forge.Comment
	date time.Time
}

func (w writing) dated(prefix string, date time.Time) datedComment {
	return datedComment{forge.Comment{ID: prefix + strconv.FormatInt(w.ID, 10), URL: w.URL, Author: w.author(), Body: w.Body}, date}
}

func oldestFirst(dated []datedComment) []forge.Comment {
	slices.SortStableFunc(dated, func(a, b datedComment) int { return a.date.Compare(b.date) })
	var comments []forge.Comment
	for _, each := range dated {
		comments = append(comments, each.Comment)
	}
	return comments
}

func (c *client) Issue(ctx context.Context, number int) (forge.Issue, error) {
	type issue struct {
		writing
		Number int         `json:"number"`
		Title  string      `json:"title"`
		State  forge.State `json:"state"`
		Pull   *struct {
			MergedAt string `json:"merged_at"`
		} `json:"pull_request"`
	}
	found, err := fetch[issue](ctx, c, get(c.issuePath(number), fmt.Sprintf("read issue #%d", number), readIssues))
	if err != nil {
		return forge.Issue{}, err
	}
	if found.Pull != nil && found.Pull.MergedAt != "" {
		found.State = forge.Merged
	}
	return forge.Issue{
		Number: found.Number, URL: found.URL, Title: found.Title, Body: found.Body,
		Author: found.author(), State: found.State, IsPull: found.Pull != nil,
	}, nil
}

func (c *client) IssueComments(ctx context.Context, number int) ([]forge.Comment, error) {
	dated, err := c.conversation(ctx, number, readIssues)
	return oldestFirst(dated), err
}

func (c *client) PullComments(ctx context.Context, number int) ([]forge.Comment, error) {
	reviews, err := c.reviews(ctx, number)
	if err != nil {
		return nil, err
	}
	dated, err := c.conversation(ctx, number, readPulls)
	if err != nil {
		return nil, err
	}
	for _, each := range reviews {
		if !each.isPending() && strings.TrimSpace(each.Body) != "" {
			dated = append(dated, each.dated(reviewPrefix, each.SubmittedAt))
		}
	}
	return oldestFirst(dated), nil
}

func (c *client) conversation(ctx context.Context, number int, needs permission) ([]datedComment, error) {
	found, err := fetchList[writing](ctx, c, get(c.issuePath(number)+"/comments", fmt.Sprintf("read the comments on #%d", number), needs))
	var dated []datedComment
	for _, each := range found {
		dated = append(dated, each.dated(commentPrefix, each.CreatedAt))
	}
	return dated, err
}

type newComment struct {
	Body string `json:"body"`
}

func (c *client) PostComment(ctx context.Context, number int, body string) error {
	_, err := c.do(ctx, request{
		purpose: fmt.Sprintf("comment on #%d", number), needs: writePulls, effect: adds,
		method: http.MethodPost, path: c.issuePath(number) + "/comments", body: encode(newComment{body}),
	})
	return err
}
