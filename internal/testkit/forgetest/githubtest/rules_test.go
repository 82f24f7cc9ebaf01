package githubtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/tools"
)

// ask makes a request that Twofold's client would not.
func (r *Repository) ask(user, method, path, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "/repos/"+r.path()+path, strings.NewReader(body))
	request.Header.Set("Authorization", "token "+tokenPrefix+user)
	answer := httptest.NewRecorder()
	r.routes().ServeHTTP(answer, request)
	return answer
}

// withPull has pull request 1 from the branch "topic" of Stranger's fork.
func withPull(t *testing.T) (*Repository, *forgetest.Clone) {
	t.Parallel()
	r := Start(t)
	own := forgetest.NewClone(t, r, forgetest.Owner)
	own.Commit("a.txt", "a\n")
	own.Git("push", "origin", "main")
	clone := forgetest.NewClone(t, r.Fork(forgetest.Stranger), forgetest.Stranger)
	clone.Git("pull", "origin", "main")
	clone.Commit("a.txt", "a\nb\n")
	clone.Git("push", "origin", "HEAD:refs/heads/topic")
	if answer := r.ask(forgetest.Stranger, http.MethodPost, "/pulls", `{"title": "t", "head": "mallory:topic", "base": "main"}`); answer.Code != http.StatusCreated {
		t.Fatal(answer.Body)
	}
	return r, clone
}

func TestReviewsThatGitHubRefuses(t *testing.T) {
	r, _ := withPull(t)
	for body, reason := range map[string]string{
		`{"event": "APPROVE"}`:                                                        "your own",
		`{"event": "APPROVED"}`:                                                       "Event",
		`{"event": "COMMENT"}`:                                                        "Body is required",
		`{"event": "COMMENT", "text": "hi"}`:                                          "unknown field",
		`{"comments": [{"path": "b.txt", "line": 1, "body": "hi"}]}`:                  "Path",
		`{"comments": [{"path": "a.txt", "line": 1, "side": "UP", "body": "hi"}]}`:    "Side",
		`{"comments": [{"path": "a.txt", "line": 1, "start_line": 2, "body": "hi"}]}`: "Line",
	} {
		answer := r.ask(forgetest.Stranger, http.MethodPost, "/pulls/1/reviews", body)
		if answer.Code != http.StatusUnprocessableEntity || !strings.Contains(answer.Body.String(), reason) {
			t.Errorf("%s: %d %s", body, answer.Code, answer.Body)
		}
	}
}

func TestCreationIsLimitedAndListsArePaged(t *testing.T) {
	t.Parallel()
	r := Start(t)
	r.AddComments(r.OpenIssue(forgetest.Owner, "t", ""), forgetest.Owner, slices.Repeat([]string{"hi"}, 50)...)
	for count := 1; count <= creationsPerMinute+1; count++ {
		answer := r.ask(forgetest.Owner, http.MethodPost, "/issues/1/comments", `{"body": "hi"}`)
		if isLimited := answer.Header().Get("Retry-After") != ""; isLimited != (count > creationsPerMinute) {
			t.Fatalf("comment %d: %d %s", count, answer.Code, answer.Body)
		}
	}
	for query, wanted := range map[string]int{"": 30, "?per_page=500": 100, "?per_page=100&page=2": 30} {
		var comments []json.RawMessage
		err := json.Unmarshal(r.ask(forgetest.Owner, http.MethodGet, "/issues/1/comments"+query, "").Body.Bytes(), &comments)
		if err != nil || len(comments) != wanted {
			t.Errorf("%q: %d comments, want %d: %v", query, len(comments), wanted, err)
		}
	}
}

func TestPushes(t *testing.T) {
	r, clone := withPull(t)
	commit := clone.Commit("a.txt", "a\nb\nc\n")
	clone.Git("push", "origin", "HEAD:topic")
	if got := r.commit("refs/pull/1/head"); got != string(commit) {
		t.Errorf("the pull request's ref is at %s, want %s", got, commit)
	}

	r.Protect("main")
	for _, push := range []struct {
		user, ref string
		isTaken   bool
	}{
		{forgetest.Stranger, "refs/heads/new", false},
		{forgetest.Writer, "refs/heads/new", true},
		{forgetest.Writer, "refs/heads/main", false},
		{forgetest.Writer, "refs/pull/2/head", false},
	} {
		home := t.TempDir()
		r.check(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(r.GitConfig(push.user)), 0o666))
		command := exec.Command(tools.Find("git"), "push", r.RemoteURL(), "HEAD:"+push.ref)
		command.Dir = clone.Git("rev-parse", "--show-toplevel")
		command.Env = []string{"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file"}
		if output, err := command.CombinedOutput(); (err == nil) != push.isTaken {
			t.Errorf("%+v: %v: %s", push, err, output)
		}
	}
}
