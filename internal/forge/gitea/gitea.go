// Package gitea is a forge.Forge for Gitea and Forgejo, over their HTTP API.
package gitea

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/git"
)

type client struct {
	address forge.Address
	token   string
	waiting forge.Waiting
	http    *http.Client
}

// New sends the token to the address's site and nowhere else. With an empty one, only what is public can be read.
func New(address forge.Address, token string, waiting forge.Waiting) forge.Forge {
	return &client{
		address: address,
		token:   strings.TrimSpace(token),
		waiting: waiting,
		http:    &http.Client{CheckRedirect: followWithinSite},
	}
}

type user struct {
	Login string `json:"login"`
}

func (u user) author() forge.Author { return forge.Author{Login: u.Login} }

type repository struct {
	Path          forge.Path  `json:"full_name"`
	Parent        *repository `json:"parent"`
	DefaultBranch git.Branch  `json:"default_branch"`
	Permissions   *struct {
		Push bool `json:"push"`
	} `json:"permissions"`
}

func (c *client) Repository(ctx context.Context) (forge.Repository, error) {
	found, err := get[repository](ctx, c, c.inRepository(""))
	if err != nil {
		return forge.Repository{}, err
	}
	result := forge.Repository{
		Path:          found.Path,
		DefaultBranch: found.DefaultBranch,
		CanPush:       found.Permissions == nil || found.Permissions.Push,
	}
	if found.Parent != nil {
		result.Parent = found.Parent.Path
	}
	return result, nil
}

// IsProtected asks for the branch, since only an admin may read the rules.
func (c *client) IsProtected(ctx context.Context, name git.Branch) (bool, error) {
	type branch struct {
		IsProtected bool `json:"protected"`
	}
	found, err := get[branch](ctx, c, c.inRepository("/branches/"+escapePath(string(name))))
	if forge.Is(err, forge.NotFound) {
		return false, nil
	}
	return found.IsProtected, err
}

// inRepository is the API's path for something of this repository.
func (c *client) inRepository(rest string) string {
	return "/repos/" + escapePath(string(c.address.Repository)) + rest
}

func escapePath(path string) string { return strings.ReplaceAll(url.PathEscape(path), "%2F", "/") }
