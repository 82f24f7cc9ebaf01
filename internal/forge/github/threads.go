package github

import (
	"context"
	"encoding/json"
	"fmt"
	"path"

	"twofold/internal/forge"
)

type thread struct {
	ID         string                    `json:"id"`
	Path       string                    `json:"path"`
	Line       int                       `json:"line"`
	Side       side                      `json:"diffSide"`
	IsResolved bool                      `json:"isResolved"`
	Comments   connection[threadComment] `json:"comments"`
}

type threadComment struct {
	ID          json.Number `json:"fullDatabaseId"`
	URL         string      `json:"url"`
	Body        string      `json:"body"`
	State       reviewState `json:"state"`
	Association string      `json:"authorAssociation"`
	Author      actor       `json:"author"`
}

type actor struct {
	Type  string `json:"__typename"`
	Login string `json:"login"`
}

// login is spelt as REST does. Without its suffix, an app would pass for the user of the same name.
func (a actor) login() string {
	const appType = "Bot"
	if a.Type == appType {
		return a.Login + appSuffix
	}
	return a.Login
}

type threadsAnswer struct {
	Data struct {
		Repository struct {
			Pull struct {
				Threads connection[thread] `json:"reviewThreads"`
			} `json:"pullRequest"`
		} `json:"repository"`
	} `json:"data"`
}

type threadAnswer struct {
	Data struct {
		Thread thread `json:"node"`
	} `json:"data"`
}

func (c *client) Threads(ctx context.Context, number int) ([]forge.Thread, error) {
	purpose := fmt.Sprintf("read the threads of pull request #%d", number)
	values := variables{Owner: c.repository.Owner(), Name: path.Base(string(c.repository)), Number: number}
	var threads []forge.Thread
	for {
		answer, err := fetch[threadsAnswer](ctx, c, listThreads.request(values, purpose))
		if err != nil {
			return nil, err
		}
		page := answer.Data.Repository.Pull.Threads
		for _, each := range page.Nodes {
			comments, err := c.submittedComments(ctx, each, purpose)
			if err != nil {
				return nil, err
			}
			if len(comments) == 0 {
				continue
			}
			threads = append(threads, forge.Thread{
				ID: each.ID, File: each.Path, Line: each.Line, IsOldSide: each.Side == oldSide, IsResolved: each.IsResolved, Comments: comments,
			})
		}
		if !page.PageInfo.HasNextPage {
			return threads, nil
		}
		values.After = page.PageInfo.EndCursor
	}
}

// submittedComments goes on from the first page, which came with the thread.
func (c *client) submittedComments(ctx context.Context, of thread, purpose string) ([]forge.Comment, error) {
	var comments []forge.Comment
	page := of.Comments
	for {
		for _, each := range page.Nodes {
			if each.State == pending {
				continue
			}
			author := forge.Author{Login: each.Author.login(), Association: each.Association}
			comments = append(comments, forge.Comment{ID: lineCommentPrefix + each.ID.String(), URL: each.URL, Author: author, Body: each.Body})
		}
		if !page.PageInfo.HasNextPage {
			return comments, nil
		}
		answer, err := fetch[threadAnswer](ctx, c, listThreadComments.request(variables{ID: of.ID, After: page.PageInfo.EndCursor}, purpose))
		if err != nil {
			return nil, err
		}
		page = answer.Data.Thread.Comments
	}
}

func (c *client) Resolve(ctx context.Context, number int, thread forge.Thread) error {
	return c.mutate(ctx, resolveThread, thread.ID, fmt.Sprintf("resolve a thread of pull request #%d", number))
}
