package gitea

import (
	"context"
	"fmt"
	"net/http"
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

// workflowsLogin is reserved, so no person can have it.
const workflowsLogin = "gitea-actions"

func (c *client) IsSelf(ctx context.Context, author forge.Author) (bool, error) {
	if author.Login == workflowsLogin {
		return true, nil
	}
	self, err := get[user](ctx, c, "/user")
	return err == nil && strings.EqualFold(self.Login, author.Login), unlessHidden(err)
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
	// "read" is no final answer: Gitea says that of a team that may write only some parts, such as the code.
	return c.inferCanWrite(ctx, author.Login)
}

// inferCanWrite starts from those who can be assigned, whom any user may list. They are the writers and, in an
// organization, the members of teams that can only read as well.
func (c *client) inferCanWrite(ctx context.Context, login string) (bool, error) {
	assignees, err := get[[]user](ctx, c, c.inRepository("/assignees"))
	if err != nil {
		return false, unlessHidden(err)
	}
	if !slices.ContainsFunc(assignees, func(one user) bool { return strings.EqualFold(one.Login, login) }) {
		return false, nil
	}
	got, err := c.do(ctx, reading(c.inRepository("/teams")))
	isOwnedByPerson := got.status == http.StatusMethodNotAllowed
	if isOwnedByPerson {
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

// canAssigneeWrite looks for proof that the assignee is more than a reader in one of the organization's teams.
func (c *client) canAssigneeWrite(ctx context.Context, login string, teams []team) (bool, error) {
	writing := slices.DeleteFunc(slices.Clone(teams), func(one team) bool { return !one.canWrite() })
	if len(writing) > 0 && len(writing) == len(teams) {
		return true, nil
	}
	for _, one := range writing {
		// Only the team's own members and the organization's owners are told.
		_, err := c.do(ctx, reading(fmt.Sprintf("/teams/%d/members/%s", one.ID, url.PathEscape(login))))
		if !isHidden(err) {
			return err == nil, err
		}
	}
	type role struct {
		IsOwner bool `json:"is_owner"`
	}
	found, err := get[role](ctx, c, "/users/"+url.PathEscape(login)+c.inOrganization("/permissions"))
	if found.IsOwner || unlessHidden(err) != nil {
		return found.IsOwner, err
	}
	// Somebody outside the organization is in no team, and so can be assigned only as a writer.
	return c.isKnownOutsider(ctx, login)
}

// isKnownOutsider asks about the user first, since to those outside an organization its members seem outsiders too.
func (c *client) isKnownOutsider(ctx context.Context, login string) (bool, error) {
	self, err := get[user](ctx, c, "/user")
	if err != nil {
		return false, unlessHidden(err)
	}
	_, err = c.do(ctx, reading(c.inOrganization("/members/"+url.PathEscape(self.Login))))
	if err != nil {
		return false, unlessHidden(err)
	}
	_, err = c.do(ctx, reading(c.inOrganization("/members/"+url.PathEscape(login))))
	return forge.Is(err, forge.NotFound), unlessHidden(err)
}

func (c *client) inOrganization(rest string) string {
	return "/orgs/" + url.PathEscape(c.address.Repository.Owner()) + rest
}

// isHidden is true for what does not exist, too: Gitea often gives the same answer for both.
func isHidden(err error) bool { return forge.Is(err, forge.Forbidden, forge.NotFound) }

func unlessHidden(err error) error {
	if isHidden(err) {
		return nil
	}
	return err
}
