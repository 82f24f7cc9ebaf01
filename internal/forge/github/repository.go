package github

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"twofold/internal/forge"
	"twofold/internal/git"
)

type repositoryName struct {
	FullName forge.Path `json:"full_name"`
}

type repository struct {
	repositoryName
	Parent        repositoryName `json:"parent"`
	DefaultBranch git.Branch     `json:"default_branch"`
	Permissions   struct {
		Pull bool `json:"pull"`
		Push bool `json:"push"`
	} `json:"permissions"`
}

func (c *client) Repository(ctx context.Context) (forge.Repository, error) {
	found, err := fetch[repository](ctx, c, get(c.path(""), "read the repository", readContents))
	// An Actions token gets no permissions, or all of them false. A user who can read this has at least pull.
	isTold := found.Permissions.Pull
	// A request with no login gets none either, or does not find a private repository.
	mayBeAnonymous := !isTold && (err == nil || forge.Is(err, forge.NotFound))
	if mayBeAnonymous && c.gh.isAnonymous(ctx) {
		return forge.Repository{}, c.gh.noLogin()
	}
	if err != nil {
		return forge.Repository{}, err
	}
	return forge.Repository{
		Path:          found.FullName,
		Parent:        found.Parent.FullName,
		DefaultBranch: found.DefaultBranch,
		CanPush:       found.Permissions.Push || !isTold,
	}, nil
}

func (c *client) IsProtected(ctx context.Context, branch git.Branch) (bool, error) {
	type protection struct {
		Protected bool `json:"protected"`
	}
	path := c.path("/branches/" + url.PathEscape(string(branch)))
	found, err := fetch[protection](ctx, c, get(path, "read the branch "+string(branch), readContents))
	if forge.Is(err, forge.NotFound) {
		return false, nil
	}
	return found.Protected, err
}

// ownerAssociation is the only one that proves write access: a MEMBER or a COLLABORATOR may only be able to read.
const ownerAssociation = "OWNER"

type role string

var writingRoles = []role{"write", "maintain", "admin"}

// writers remembers what GitHub said of each login, since one person writes many comments.
type writers struct {
	mutex sync.Mutex
	roles map[string]role
}

func (c *client) CanWrite(ctx context.Context, author forge.Author) (bool, error) {
	if author.Login == "" {
		return false, nil
	}
	found, err := c.roleOf(ctx, author.Login)
	if forge.Is(err, forge.Forbidden, forge.NotFound) {
		return author.Association == ownerAssociation, nil
	}
	return slices.Contains(writingRoles, found), err
}

const (
	appSuffix      = "[bot]"
	workflowsLogin = "github-actions" + appSuffix
)

func (c *client) IsSelf(ctx context.Context, author forge.Author) (bool, error) {
	type account struct {
		Login string `json:"login"`
	}
	if author.Login == workflowsLogin {
		return true, nil
	}
	self, err := fetch[account](ctx, c, get("user", "read who is logged in", readContents))
	if forge.Is(err, forge.Forbidden) {
		// An app's token is not told its name. Only an admin can let an app write here.
		return strings.HasSuffix(author.Login, appSuffix), nil
	}
	return err == nil && strings.EqualFold(self.Login, author.Login), err
}

func (c *client) roleOf(ctx context.Context, login string) (role, error) {
	type access struct {
		Permission role `json:"permission"`
	}
	c.writers.mutex.Lock()
	defer c.writers.mutex.Unlock()
	if known, isKnown := c.writers.roles[login]; isKnown {
		return known, nil
	}
	path := c.path("/collaborators/" + url.PathEscape(login) + "/permission")
	found, err := fetch[access](ctx, c, get(path, "read the rights of "+login, readContents))
	if err != nil {
		return "", err
	}
	c.writers.roles[login] = found.Permission
	return found.Permission, nil
}
