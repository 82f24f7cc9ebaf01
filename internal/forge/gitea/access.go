package gitea

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"twofold/internal/forge"
)

type accessLevel string

func (l accessLevel) canWrite() bool { return l == "write" || l == "admin" || l == "owner" }

type team struct {
	numbered
	Access accessLevel `json:"permission"`
	Units  struct {
		Code accessLevel `json:"repo.code"`
	} `json:"units_map"`
}

func (t team) canWrite() bool {
	return t.Access == "owner" || t.Access == "admin" || t.Units.Code.canWrite()
}

// CanWrite is false where the server does not let the asker know.
func (c *client) CanWrite(ctx context.Context, author forge.Author) (bool, error) {
	if c.token == "" {
		return false, c.noToken()
	}
	if author.Login == "" {
		return false, nil
	}
	type permission struct {
		Access accessLevel `json:"permission"`
	}
	// Only an admin of the repository may ask this about somebody else.
	found, err := get[permission](ctx, c, c.inRepository("/collaborators/"+url.PathEscape(author.Login)+"/permission"))
	if err != nil && !isHidden(err) {
		return false, err
	}
	if found.Access.canWrite() {
		return true, nil
	}
	return c.inferCanWrite(ctx, author.Login)
}

// inferCanWrite starts from those who can be assigned, whom any user may list. They are the writers and, in an
// organization, the members of teams that can only read as well.
func (c *client) inferCanWrite(ctx context.Context, login string) (bool, error) {
	assignees, err := get[[]user](ctx, c, c.inRepository("/assignees"))
	if err != nil {
		return false, err
	}
	if !slices.ContainsFunc(assignees, func(one user) bool { return strings.EqualFold(one.Login, login) }) {
		return false, nil
	}
	got, err := c.do(ctx, reading(c.inRepository("/teams")))
	if got.status == statusNoOrganization {
		return true, nil
	}
	if err != nil {
		return false, unlessHidden(err)
	}
	teams, err := decode[[]team](c, got)
	if err != nil {
		return false, err
	}
	return c.canAssigneeWrite(ctx, login, teams)
}

// statusNoOrganization is the answer for the teams of a repository that a person owns.
const statusNoOrganization = 405

func (c *client) canAssigneeWrite(ctx context.Context, login string, teams []team) (bool, error) {
	if !slices.ContainsFunc(teams, func(one team) bool { return !one.canWrite() }) {
		return len(teams) > 0, nil
	}
	for _, one := range teams {
		if !one.canWrite() {
			continue
		}
		// Only the team's own members and the organization's owners are told.
		_, err := c.do(ctx, reading(fmt.Sprintf("/teams/%d/members/%s", one.ID, url.PathEscape(login))))
		if !isHidden(err) {
			return err == nil, err
		}
	}
	return false, nil
}

// isHidden is true for what does not exist, too: Gitea often gives the same answer for both.
func isHidden(err error) bool { return forge.Is(err, forge.Forbidden, forge.NotFound) }

func unlessHidden(err error) error {
	if isHidden(err) {
		return nil
	}
	return err
}
