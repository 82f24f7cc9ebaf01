package giteatest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"twofold/internal/forge"
	"twofold/internal/forge/gitea"
	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/tools"
)

const mergeTimeout = time.Minute

var repositoryCount atomic.Int64

type repository struct {
	tb   testing.TB
	path forge.Path
}

// New starts the server if need be. It skips the test where Gitea is not installed.
func New(tb testing.TB) forgetest.Repository {
	tb.Helper()
	if tools.Find("gitea") == "" {
		tools.Skip(tb, "gitea is not installed")
	}
	if err := Start(); err != nil {
		tb.Fatal(err)
	}
	name := fmt.Sprintf("project-%d", repositoryCount.Add(1))
	Call(tb, forgetest.Owner, http.MethodPost, "/user/repos", Fields{"name": name, "default_branch": "main"})
	created := &repository{tb: tb, path: forge.Path(forgetest.Owner + "/" + name)}
	created.call(http.MethodPut, "/collaborators/"+forgetest.Writer, Fields{"permission": "write"})
	return created
}

// Call makes a request under /api/v1 as a user, for what only Gitea has. It comes after New, and fails the test if refused.
func Call(tb testing.TB, user, method, path string, body Fields) []byte {
	tb.Helper()
	answer, err := shared.call(user, method, path, body)
	if err != nil {
		tb.Fatal(err)
	}
	return answer
}

// Token is a user's, with every scope. It comes after New.
func Token(user string) string {
	stored, _ := shared.tokens.Load(user)
	token, _ := stored.(string)
	return token
}

// NewUser adds a user to the server, which all tests share, and returns the login. It comes after New.
func NewUser(tb testing.TB, login string) string {
	tb.Helper()
	if err := shared.createUser(login); err != nil {
		tb.Fatal(err)
	}
	return login
}

func (r *repository) apiPath(rest string) string { return "/repos/" + string(r.path) + rest }

// call acts as the repository's owner.
func (r *repository) call(method, rest string, body Fields) []byte {
	r.tb.Helper()
	return Call(r.tb, r.path.Owner(), method, r.apiPath(rest), body)
}

func (r *repository) check(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}

func (r *repository) Address() forge.Address {
	return forge.Address{Kind: forge.Gitea, Site: shared.front.URL, Repository: r.path}
}

func (r *repository) RemoteURL() string { return shared.front.URL + "/" + string(r.path) + ".git" }

func (r *repository) Env(user, _ string) []string { return []string{"GITEA_TOKEN=" + Token(user)} }

func (r *repository) GitConfig(user string) string {
	return fmt.Sprintf("[http %q]\n\textraHeader = Authorization: token %s\n", shared.front.URL+"/", Token(user))
}

func (r *repository) TwofoldConfig() string { return fmt.Sprintf("[forge]\nkind = %q\n", forge.Gitea) }

func (r *repository) As(user string) forge.Forge { return gitea.New(r.Address(), Token(user), nil) }

func (r *repository) Fork(user string) forgetest.Repository {
	r.tb.Helper()
	Call(r.tb, user, http.MethodPost, r.apiPath("/forks"), Fields{})
	return &repository{tb: r.tb, path: forge.Path(user + "/" + path.Base(string(r.path)))}
}

func (r *repository) Protect(branch string) {
	r.tb.Helper()
	r.call(http.MethodPost, "/branch_protections", Fields{"rule_name": branch})
}

func (r *repository) OpenIssue(user, title, body string) int {
	r.tb.Helper()
	var opened struct{ Number int }
	answer := Call(r.tb, user, http.MethodPost, r.apiPath("/issues"), Fields{"title": title, "body": body})
	r.check(json.Unmarshal(answer, &opened))
	return opened.Number
}

func (r *repository) Close(number int) {
	r.tb.Helper()
	r.call(http.MethodPatch, fmt.Sprintf("/issues/%d", number), Fields{"state": "closed"})
}

func (r *repository) Retarget(number int, into string) {
	r.tb.Helper()
	r.call(http.MethodPatch, fmt.Sprintf("/pulls/%d", number), Fields{"base": into})
}

// SquashMerge keeps trying, since Gitea refuses while it checks in the background whether a pull request can be merged.
func (r *repository) SquashMerge(number int) {
	r.tb.Helper()
	deadline := time.Now().Add(mergeTimeout)
	for {
		_, err := shared.call(r.path.Owner(), http.MethodPost, r.apiPath(fmt.Sprintf("/pulls/%d/merge", number)), Fields{"Do": "squash"})
		if err == nil || time.Now().After(deadline) {
			r.check(err)
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func (r *repository) ResolveThread(_ int, thread forge.Thread) {
	r.tb.Helper()
	form := url.Values{"action": {"Resolve"}, "origin": {"timeline"}, "comment_id": {thread.Comments[0].ID}}
	r.check(shared.submitForm(r.path.Owner(), "/"+string(r.path)+"/issues/resolve_conversation", form))
}

func (r *repository) FailJob(commit, name, log string) {
	r.tb.Helper()
	r.call(http.MethodPost, "/statuses/"+commit, Fields{"state": "failure", "context": name, "description": log})
}

func (r *repository) Status(commit string) *forge.Status {
	r.tb.Helper()
	for page := 1; ; page++ {
		var newestFirst []struct {
			Context, Status, Description string
			URL                          string `json:"target_url"`
		}
		answer := r.call(http.MethodGet, fmt.Sprintf("/statuses/%s?sort=leastindex&page=%d", commit, page), nil)
		r.check(json.Unmarshal(answer, &newestFirst))
		if len(newestFirst) == 0 {
			return nil
		}
		for _, one := range newestFirst {
			if one.Context == forge.StatusName {
				return &forge.Status{Passed: one.Status == "success", Description: one.Description, URL: one.URL}
			}
		}
	}
}

func (r *repository) Break(pattern string, afterDoing bool) (mend func()) {
	return shared.proxy.add(&breakage{repository: r.path, pattern: regexp.MustCompile(pattern), afterDoing: afterDoing})
}
