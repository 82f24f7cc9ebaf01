package gitea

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

type issue struct {
	Number int         `json:"number"`
	URL    string      `json:"html_url"`
	Title  string      `json:"title"`
	Body   string      `json:"body"`
	Author user        `json:"user"`
	State  forge.State `json:"state"`
	Pull   *struct {
		IsMerged bool `json:"merged"`
	} `json:"pull_request"`
}

type comment struct {
	numbered
	URL     string    `json:"html_url"`
	Author  user      `json:"user"`
	Body    string    `json:"body"`
	Created time.Time `json:"created_at"`
}

func (c comment) plain() forge.Comment {
	return forge.Comment{ID: strconv.FormatInt(c.ID, 10), URL: c.URL, Author: c.Author.author(), Body: c.Body}
}

func (c *client) issuePath(number int) string {
	return c.inRepository(fmt.Sprintf("/issues/%d", number))
}

func (c *client) Issue(ctx context.Context, number int) (forge.Issue, error) {
	found, err := get[issue](ctx, c, c.issuePath(number))
	if err != nil {
		return forge.Issue{}, err
	}
	result := forge.Issue{
		Number: found.Number,
		URL:    found.URL,
		Title:  found.Title,
		Body:   found.Body,
		Author: found.Author.author(),
		State:  found.State,
		IsPull: found.Pull != nil,
	}
	if result.IsPull && found.Pull.IsMerged {
		result.State = forge.Merged
	}
	return result, nil
}

func (c *client) IssueComments(ctx context.Context, number int) ([]forge.Comment, error) {
	comments, err := list[comment](ctx, c, reading(c.issuePath(number)+"/comments"), nil)
	var result []forge.Comment
	for _, one := range comments {
		result = append(result, one.plain())
	}
	return result, err
}

func (c *client) PullComments(ctx context.Context, number int) ([]forge.Comment, error) {
	reviews, err := c.reviews(ctx, number)
	if err != nil {
		return nil, err
	}
	comments, err := list[comment](ctx, c, reading(c.issuePath(number)+"/comments"), nil)
	if err != nil {
		return nil, err
	}
	type dated struct {
		forge.Comment
		at time.Time
	}
	var all []dated
	for _, one := range comments {
		all = append(all, dated{one.plain(), one.Created})
	}
	for _, one := range reviews {
		if one.State != pending && strings.TrimSpace(one.Body) != "" {
			all = append(all, dated{one.summary(), one.Submitted})
		}
	}
	slices.SortStableFunc(all, func(a, b dated) int { return a.at.Compare(b.at) })
	var result []forge.Comment
	for _, one := range all {
		result = append(result, one.Comment)
	}
	return result, nil
}

func (c *client) PostComment(ctx context.Context, number int, body string) error {
	type newComment struct {
		Body string `json:"body"`
	}
	got, err := send(ctx, c, request{method: http.MethodPost, path: c.issuePath(number) + "/comments"}, newComment{Body: body})
	if got.status == http.StatusInternalServerError {
		// Gitea says this of an issue that does not exist, too.
		if _, missing := c.Issue(ctx, number); forge.Is(missing, forge.NotFound) {
			return missing
		}
	}
	return err
}
