package gitea_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"testing"

	"twofold/internal/forge"
	"twofold/internal/forge/gitea"
	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/forgetest/giteatest"
)

func TestCanWriteInAnOrganization(t *testing.T) {
	t.Parallel()
	address := giteatest.New(t).Address()
	organization := path.Base(string(address.Repository)) + "-makers"
	address.Repository = forge.Path(organization + "/project")
	call := func(method, path string, body giteatest.Fields) []byte {
		return giteatest.Call(t, forgetest.Owner, method, path, body)
	}
	call(http.MethodPost, "/orgs", giteatest.Fields{"username": organization})
	call(http.MethodPost, "/orgs/"+organization+"/repos", giteatest.Fields{"name": "project"})

	newUser := func(role string) string { return giteatest.NewUser(t, organization+"-"+role) }
	teammate := newUser("teammate")
	otherTeam := newUser("other")
	collaborator := newUser("collaborator")
	reader := newUser("reader")
	addTeam := func(name, access string, members ...string) {
		units := map[string]string{"repo.code": access, "repo.issues": "write", "repo.pulls": "read"}
		fields := giteatest.Fields{"name": name, "permission": "read", "units_map": units, "includes_all_repositories": true}
		var created struct{ ID int }
		check(t, json.Unmarshal(call(http.MethodPost, "/orgs/"+organization+"/teams", fields), &created))
		for _, member := range members {
			call(http.MethodPut, fmt.Sprintf("/teams/%d/members/%s", created.ID, member), nil)
		}
	}
	addTeam("first", "write", forgetest.Writer, teammate)
	addTeam("second", "write", otherTeam)
	collaborators := "/repos/" + string(address.Repository) + "/collaborators/"
	call(http.MethodPut, collaborators+collaborator, giteatest.Fields{"permission": "write"})
	call(http.MethodPut, collaborators+forgetest.Stranger, giteatest.Fields{"permission": "read"})

	writers := []string{forgetest.Owner, forgetest.Writer, teammate, otherTeam, collaborator}
	wantWriters := func(asker string, wanted ...string) {
		t.Helper()
		client := gitea.New(address, giteatest.Token(asker), nil)
		for _, login := range append([]string{reader, forgetest.Stranger}, writers...) {
			canWrite, err := client.CanWrite(t.Context(), forge.Author{Login: login})
			if err != nil || canWrite != slices.Contains(wanted, login) {
				t.Errorf("%s asks about %s: got %t, %v", asker, login, canWrite, err)
			}
		}
	}
	wantWriters(forgetest.Writer, writers...)

	// From here on, a member of a team that the asker cannot see into may be only a reader.
	addTeam("readers", "read", reader)
	wantWriters(forgetest.Owner, writers...)
	wantWriters(forgetest.Writer, forgetest.Owner, forgetest.Writer, teammate, collaborator)
	wantWriters(collaborator, forgetest.Owner, collaborator)
}
