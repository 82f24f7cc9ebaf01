package githubtest

import (
	"net/http"
	"slices"
	"strings"
)

func getRepository(c call) reply {
	r := c.repository
	found := object{"full_name": r.path(), "default_branch": "main", "fork": r.parent != nil}
	if r.parent != nil {
		found["parent"] = object{"full_name": r.parent.path()}
	}
	if slices.Contains(people, c.user) {
		found["permissions"] = object{"admin": c.user == r.owner, "push": mayWrite(c.user, r.owner), "pull": true}
	}
	return respond(http.StatusOK, found)
}

func getSelf(c call) reply {
	switch c.user {
	case "":
		return refuse(http.StatusUnauthorized, "Requires authentication")
	case Actions:
		return refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	return respond(http.StatusOK, object{"login": c.user})
}

func getBranch(c call) reply {
	branch := c.PathValue("branch")
	if c.repository.tip(branch) == "" {
		return refuse(http.StatusNotFound, "Branch not found")
	}
	return respond(http.StatusOK, object{"name": branch, "protected": slices.Contains(c.repository.protected, branch)})
}

func getPermission(c call) reply {
	owner := c.repository.owner
	login := strings.ToLower(c.PathValue("login"))
	permission := "read"
	switch {
	case !mayWrite(c.user, owner):
		return refuse(http.StatusForbidden, "Must have push access to view collaborator permission.")
	case login == Actions:
		permission = "none"
	case !slices.Contains(people, login):
		return refuse(http.StatusNotFound, login+" is not a user")
	case login == owner:
		permission = "admin"
	case mayWrite(login, owner):
		permission = "write"
	}
	return respond(http.StatusOK, object{"permission": permission})
}

func (r *Repository) association(user string) string {
	switch {
	case user == r.owner:
		return "OWNER"
	case user != Actions && mayWrite(user, r.owner):
		return "COLLABORATOR"
	default:
		return "NONE"
	}
}

func (r *Repository) mayEdit(user string, target *issue) bool {
	return user == target.user || mayWrite(user, r.owner)
}
