package gitea

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/git"
)

type pull struct {
	numbered
	Number   int         `json:"number"`
	URL      string      `json:"html_url"`
	Title    string      `json:"title"`
	Body     string      `json:"body"`
	State    forge.State `json:"state"`
	IsMerged bool        `json:"merged"`
	IsDraft  bool        `json:"draft"`
	Head     pullEnd     `json:"head"`
	Base     pullEnd     `json:"base"`
}

type pullEnd struct {
	// Label still names the branch once that is deleted, which "ref" does not.
	Label      string     `json:"label"`
	Commit     git.ID     `json:"sha"`
	Repository repository `json:"repo"`
}

// branch drops any "owner:". No branch has a colon in its name.
func (e pullEnd) branch() git.Branch { return git.Branch(e.Label[strings.Index(e.Label, ":")+1:]) }

// draftMark matches the title prefixes that make a draft on a server with the usual settings.
var draftMark = regexp.MustCompile(`(?i)\A(\s*(WIP:|\[WIP\]))+\s*`)

func markedTitle(text forge.PullText) string {
	title := draftMark.ReplaceAllString(text.Title, "")
	if text.IsDraft {
		return "WIP: " + title
	}
	return title
}

func (p pull) plain() forge.Pull {
	result := forge.Pull{
		PullText: forge.PullText{
			Title:   draftMark.ReplaceAllString(p.Title, ""),
			Body:    p.Body,
			IsDraft: p.IsDraft || draftMark.MatchString(p.Title),
		},
		Number: p.Number,
		URL:    p.URL,
		State:  p.State,
		Head:   forge.Head{Repository: p.Head.Repository.Path, Branch: p.Head.branch()},
		Commit: p.Head.Commit,
		Into:   p.Base.branch(),
	}
	if p.IsMerged {
		result.State = forge.Merged
	}
	return result
}

func (c *client) pullPath(number int) string { return c.inRepository(fmt.Sprintf("/pulls/%d", number)) }

func (c *client) PullRef(number int) string { return fmt.Sprintf("refs/pull/%d/head", number) }

func (c *client) Pull(ctx context.Context, number int) (forge.Pull, error) {
	found, err := get[pull](ctx, c, c.pullPath(number))
	if err != nil {
		return forge.Pull{}, err
	}
	return c.withLastCommit(ctx, found.plain())
}

// withLastCommit corrects a pull request that has ended, for which Gitea names whatever its branch has come to since.
func (c *client) withLastCommit(ctx context.Context, ended forge.Pull) (forge.Pull, error) {
	if ended.State == forge.Open {
		return ended, nil
	}
	type ref struct {
		Object struct {
			Commit git.ID `json:"sha"`
		} `json:"object"`
	}
	refs, err := get[[]ref](ctx, c, c.inRepository("/git/"+c.PullRef(ended.Number)))
	if err != nil && !forge.Is(err, forge.NotFound) {
		return forge.Pull{}, err
	}
	if len(refs) > 0 {
		ended.Commit = refs[0].Object.Commit
	}
	return ended, nil
}

// PullsFrom reads all of the repository's, since the API cannot filter them by head.
func (c *client) PullsFrom(ctx context.Context, head forge.Head) ([]forge.Pull, error) {
	asked := reading(c.inRepository("/pulls"))
	// A repository that Gitea still takes for empty has no such list.
	asked.followsPush = true
	all, err := list[pull](ctx, c, asked, url.Values{"state": {"all"}, "sort": {"oldest"}})
	if err != nil {
		return nil, err
	}
	var matching []forge.Pull
	for _, one := range all {
		if one.Head.branch() != head.Branch || !one.Head.Repository.Path.Is(head.Repository) {
			continue
		}
		match, err := c.withLastCommit(ctx, one.plain())
		if err != nil {
			return nil, err
		}
		matching = append(matching, match)
	}
	return matching, nil
}

func (c *client) OpenPull(ctx context.Context, head forge.Head, into git.Branch, text forge.PullText) (forge.Pull, error) {
	type opening struct {
		Head  string     `json:"head"`
		Base  git.Branch `json:"base"`
		Title string     `json:"title"`
		Body  string     `json:"body"`
	}
	from := string(head.Branch)
	if !head.Repository.Is(c.address.Repository) {
		from = head.Repository.Owner() + ":" + from
	}
	asked := request{method: http.MethodPost, path: c.inRepository("/pulls"), followsPush: true}
	got, err := send(ctx, c, asked, opening{Head: from, Base: into, Title: markedTitle(text), Body: text.Body})
	if err != nil {
		return forge.Pull{}, err
	}
	opened, err := decode[pull](c, got)
	return opened.plain(), err
}

func (c *client) EditPull(ctx context.Context, edited forge.Pull, text forge.PullText) error {
	type edit struct {
		Title string `json:"title"`
		Body  string `json:"body"`
	}
	asked := request{method: http.MethodPatch, path: c.pullPath(edited.Number), isRepeatable: true}
	_, err := send(ctx, c, asked, edit{Title: markedTitle(text), Body: text.Body})
	return err
}
