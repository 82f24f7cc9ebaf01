package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/git"
)

const (
	// draftPrefix marks a draft where the repository allows none.
	draftPrefix        = "Draft: "
	maxTitleCharacters = 256
)

type pull struct {
	NodeID   string      `json:"node_id"`
	Number   int         `json:"number"`
	URL      string      `json:"html_url"`
	Title    string      `json:"title"`
	Body     string      `json:"body"`
	State    forge.State `json:"state"`
	Draft    bool        `json:"draft"`
	MergedAt string      `json:"merged_at"`
	Head     pullEnd     `json:"head"`
	Base     pullEnd     `json:"base"`
}

type pullEnd struct {
	Branch     git.Branch     `json:"ref"`
	Commit     git.ID         `json:"sha"`
	Repository repositoryName `json:"repo"`
}

func (p pull) convert() forge.Pull {
	title, hasPrefix := strings.CutPrefix(p.Title, draftPrefix)
	state := p.State
	if p.MergedAt != "" {
		state = forge.Merged
	}
	return forge.Pull{
		PullText: forge.PullText{Title: title, Body: p.Body, IsDraft: p.Draft || hasPrefix},
		ID:       p.NodeID,
		Number:   p.Number,
		URL:      p.URL,
		State:    state,
		Head:     forge.Head{Repository: p.Head.Repository.FullName, Branch: p.Head.Branch},
		Commit:   p.Head.Commit,
		Into:     p.Base.Branch,
	}
}

func (c *client) PullRef(number int) string { return fmt.Sprintf("refs/pull/%d/head", number) }

func (c *client) Pull(ctx context.Context, number int) (forge.Pull, error) {
	found, err := c.readPull(ctx, number)
	return found.convert(), err
}

func (c *client) readPull(ctx context.Context, number int) (pull, error) {
	return fetch[pull](ctx, c, get(c.pullPath(number), fmt.Sprintf("read pull request #%d", number), readPulls))
}

func label(head forge.Head) string { return head.Repository.Owner() + ":" + string(head.Branch) }

func (c *client) PullsFrom(ctx context.Context, head forge.Head) ([]forge.Pull, error) {
	query := url.Values{"head": {label(head)}, "state": {"all"}, "sort": {"created"}, "direction": {"asc"}}
	found, err := fetchList[pull](ctx, c, get(c.path("/pulls?"+query.Encode()), "list the pull requests from "+label(head), readPulls))
	var pulls []forge.Pull
	for _, each := range found {
		// GitHub ignores a filter that it cannot read. The repository's name is not compared, since it may have been changed.
		if each.Head.Branch == head.Branch && each.Head.isOwnedBy(head.Repository.Owner()) {
			pulls = append(pulls, each.convert())
		}
	}
	return pulls, err
}

// isOwnedBy is true of a deleted repository, whose owner is not told.
func (e pullEnd) isOwnedBy(owner string) bool {
	return e.Repository.FullName == "" || strings.EqualFold(e.Repository.FullName.Owner(), owner)
}

type newPull struct {
	Title          string     `json:"title"`
	Body           string     `json:"body"`
	Head           string     `json:"head"`
	HeadRepository forge.Path `json:"head_repo,omitempty"`
	Base           git.Branch `json:"base"`
	Draft          bool       `json:"draft"`
}

func (c *client) OpenPull(ctx context.Context, head forge.Head, into git.Branch, text forge.PullText) (forge.Pull, error) {
	wanted := newPull{Title: shorten(text.Title, maxTitleCharacters), Body: text.Body, Head: label(head), Base: into, Draft: text.IsDraft}
	// The label cannot tell a repository from its fork in the same organization.
	if !head.Repository.Is(c.repository) && strings.EqualFold(head.Repository.Owner(), c.repository.Owner()) {
		wanted.HeadRepository = head.Repository
	}
	opened, err := c.createPull(ctx, wanted)
	// If the objection was not to the draft, it comes again.
	if text.IsDraft && forge.Is(err, forge.Rejected) {
		wanted.Draft = false
		wanted.Title = shorten(draftPrefix+text.Title, maxTitleCharacters)
		opened, err = c.createPull(ctx, wanted)
	}
	return opened.convert(), err
}

func (c *client) createPull(ctx context.Context, wanted newPull) (pull, error) {
	return fetch[pull](ctx, c, request{
		purpose: "open a pull request from " + wanted.Head, needs: writePulls, effect: adds,
		method: http.MethodPost, path: c.path("/pulls"), body: encode(wanted),
	})
}

// EditPull enters draft first and leaves it last, so that a failure never leaves unfinished work looking ready.
func (c *client) EditPull(ctx context.Context, target forge.Pull, text forge.PullText) error {
	// A forge.Pull does not say whether GitHub or only the title calls it a draft.
	current, err := c.readPull(ctx, target.Number)
	if err != nil {
		return err
	}
	if text.IsDraft && !current.Draft {
		err := c.mutate(ctx, enterDraft, current.NodeID, fmt.Sprintf("make pull request #%d a draft", target.Number))
		if forge.Is(err, forge.Rejected, forge.Forbidden) {
			text.Title = draftPrefix + text.Title
		} else if err != nil {
			return err
		}
	}
	if err := c.setPullText(ctx, target.Number, text); err != nil {
		return err
	}
	if current.Draft && !text.IsDraft {
		return c.mutate(ctx, leaveDraft, current.NodeID, fmt.Sprintf("mark pull request #%d as ready", target.Number))
	}
	return nil
}

func (c *client) setPullText(ctx context.Context, number int, text forge.PullText) error {
	type edit struct {
		Title string `json:"title"`
		Body  string `json:"body"`
	}
	_, err := c.do(ctx, request{
		purpose: fmt.Sprintf("edit pull request #%d", number), needs: writePulls, effect: sets,
		method: http.MethodPatch, path: c.pullPath(number), body: encode(edit{shorten(text.Title, maxTitleCharacters), text.Body}),
	})
	return err
}
