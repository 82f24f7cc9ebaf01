package gitea_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/forge/gitea"
)

const dummyToken = "dummy-token-123"

// scripted is a server that misbehaves in ways that the real one cannot be made to.
type scripted struct {
	address  forge.Address
	requests atomic.Int64
}

// script is told which request it has, counting from 1.
func script(t *testing.T, answer func(count int64, w http.ResponseWriter, r *http.Request)) *scripted {
	result := &scripted{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer(result.requests.Add(1), w, r)
	}))
	t.Cleanup(server.Close)
	result.address = forge.Address{Kind: forge.Gitea, Site: server.URL, Repository: "alice/project"}
	return result
}

func (s *scripted) client() forge.Forge { return gitea.New(s.address, dummyToken, nil) }

func read(ctx context.Context, client forge.Forge) error {
	_, err := client.Repository(ctx)
	return err
}

func comment(ctx context.Context, client forge.Forge) error {
	return client.PostComment(ctx, 1, "Hello.")
}

func open(ctx context.Context, client forge.Forge) error {
	_, err := client.OpenPull(ctx, forge.Head{Repository: "alice/project", Branch: "topic"}, "main", forge.PullText{Title: "Add"})
	return err
}

func wantCause(t *testing.T, err error, cause forge.Cause, text string) {
	t.Helper()
	if !forge.Is(err, cause) {
		t.Fatalf("got %v, want cause %d", err, cause)
	}
	problem := fault.From(err)
	whole := problem.Message + "; " + problem.Cure
	if !strings.Contains(whole, text) || strings.Contains(whole, dummyToken) {
		t.Errorf("%q should have %q, and no token", whole, text)
	}
}

func TestWhatIsTriedAgain(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		act       func(context.Context, forge.Forge) error
		status    int
		isRetried bool
	}{
		"a read after a fault":      {read, http.StatusBadGateway, true},
		"a read of nothing":         {read, http.StatusNotFound, false},
		"a comment after a fault":   {comment, http.StatusBadGateway, false},
		"a comment after a limit":   {comment, http.StatusTooManyRequests, true},
		"opening just after a push": {open, http.StatusNotFound, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := script(t, func(count int64, w http.ResponseWriter, _ *http.Request) {
				if count == 1 {
					w.WriteHeader(test.status)
				}
				fmt.Fprint(w, "{}")
			})
			wasTold := false
			err := test.act(t.Context(), gitea.New(server.address, dummyToken, func(time.Time, string) { wasTold = true }))
			if (err == nil) != test.isRetried || wasTold != test.isRetried {
				t.Errorf("got %v after %d requests; told of a wait: %t", err, server.requests.Load(), wasTold)
			}
		})
	}
}

func TestFailuresHaveACauseAndNoToken(t *testing.T) {
	t.Parallel()
	for status, cause := range map[int]forge.Cause{401: forge.NoLogin, 403: forge.Forbidden, 409: forge.Rejected, 429: forge.Limited, 503: forge.Unavailable} {
		server := script(t, func(_ int64, w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"message": "no\nto %s"}`, r.Header.Get("Authorization"))
		})
		wantCause(t, comment(t.Context(), server.client()), cause, "no to token [token]")
	}
}

func TestAnUnusableTokenIsNotSent(t *testing.T) {
	t.Parallel()
	server := script(t, func(int64, http.ResponseWriter, *http.Request) { t.Error("a request was made") })
	for _, token := range []string{"", dummyToken + "\nmore"} {
		wantCause(t, comment(t.Context(), gitea.New(server.address, token, nil)), forge.NoLogin, "GITEA_TOKEN")
	}
}

func TestRedirects(t *testing.T) {
	t.Parallel()
	otherPort := script(t, func(int64, http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	leaving := script(t, func(_ int64, w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, otherPort.address.Site, http.StatusTemporaryRedirect)
	})
	wantCause(t, read(t.Context(), leaving.client()), forge.Rejected, otherPort.address.Site)

	renamed := script(t, func(_ int64, w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/renamed" {
			http.Redirect(w, r, "/renamed", http.StatusMovedPermanently)
		}
		fmt.Fprint(w, "{}")
	})
	check(t, read(t.Context(), renamed.client()))
	wantCause(t, comment(t.Context(), renamed.client()), forge.Rejected, "set-url")
}

func TestAnswersThatAreNotGiteas(t *testing.T) {
	t.Parallel()
	for body, complaint := range map[string]string{"<html>": "does not answer as Gitea does", strings.Repeat(" ", 33<<20): "longer than 32 MB"} {
		server := script(t, func(_ int64, w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
		wantCause(t, read(t.Context(), server.client()), forge.Unavailable, complaint)
	}
}

func TestPaging(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		total string
		pages []string
	}{
		"a page is hidden":  {"3", []string{`[{"id":1}]`, `[]`, `[{"id":3}]`}},
		"there is no total": {"", []string{`[{"id":1}]`, `[{"id":2}]`, `[]`}},
		"pages are ignored": {"", []string{`[{"id":1},{"id":2}]`, `[{"id":1},{"id":2}]`}},
	} {
		server := script(t, func(count int64, w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Total-Count", test.total)
			fmt.Fprint(w, test.pages[count-1])
		})
		comments, err := server.client().IssueComments(t.Context(), 1)
		if err != nil || len(comments) != 2 {
			t.Errorf("%s: got %+v, %v", name, comments, err)
		}
	}
}
