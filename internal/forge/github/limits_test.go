package github_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"twofold/internal/forge"
	"twofold/internal/forge/github"
	"twofold/internal/testkit/forgetest"
)

// telling is Owner's client, which calls back before it waits.
func (s *scene) telling(beforeWait func()) forge.Forge {
	return github.New(s.hub.Address(), func(time.Time, string) { beforeWait() }, s.hub.Options(forgetest.Owner)...)
}

// lastGap is the time between the last two requests.
func (s *scene) lastGap() time.Duration {
	requests := s.hub.Requests()
	return requests[len(requests)-1].At.Sub(requests[len(requests)-2].At)
}

func TestALimitIsWaitedOutInGitHubsOrder(t *testing.T) {
	spent := func(more ...string) http.Header {
		return http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"100"}, "Date": {"Thu, 01 Jan 1970 00:00:00 GMT"}, "Retry-After": more}
	}
	for name, test := range map[string]struct {
		status int
		header http.Header
		body   string
		wait   time.Duration
	}{
		"retry-after": {http.StatusForbidden, spent("20"), `{}`, 20 * time.Second},
		"reset":       {http.StatusForbidden, spent(), `{}`, 100 * time.Second},
		"no header":   {http.StatusForbidden, nil, `{"message": "You have exceeded a secondary rate limit."}`, time.Minute},
		"429":         {http.StatusTooManyRequests, nil, ``, time.Minute},
		"GraphQL":     {http.StatusOK, spent(), `{"errors": [{"type": "RATE_LIMITED", "message": "Wait."}]}`, 100 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			s := newEmptyScene(t)
			number := s.hub.OpenIssue(forgetest.Owner, "A title", "")
			mend := s.hub.Answer(".", test.status, test.header, test.body)
			s.check(s.telling(mend).PostComment(t.Context(), number, "Hello."))
			if gap := s.lastGap(); gap < test.wait || gap > test.wait+30*time.Second {
				t.Errorf("waited %s, want %s", gap, test.wait)
			}
		})
	}
}

func TestALongOrRecurringLimitFailsWithItsTime(t *testing.T) {
	s := newEmptyScene(t)
	mend := s.hub.Limit(".", time.Hour)
	_, err := s.owner.Repository(t.Context())
	s.wantFailure(err, forge.Limited, "lasts until")
	want(s, "requests", len(s.hub.Requests()), 1)
	mend()

	s.hub.Answer(".", http.StatusTooManyRequests, nil, "")
	_, err = s.owner.Repository(t.Context())
	s.wantFailure(err, forge.Limited, "lasts until")
}

func TestAWaitCanBeCancelled(t *testing.T) {
	s := newEmptyScene(t)
	s.hub.Limit(".", time.Minute)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	gh := s.hub.Options(forgetest.Owner)[0]
	_, err := github.New(s.hub.Address(), func(time.Time, string) { cancel() }, gh).Repository(ctx)
	want(s, "cancelled", errors.Is(err, context.Canceled), true)
}

func TestWritesAreASecondApart(t *testing.T) {
	s := newEmptyScene(t)
	number := s.hub.OpenIssue(forgetest.Owner, "A title", "")
	s.check(s.owner.PostComment(t.Context(), number, "One."))
	s.check(s.owner.PostComment(t.Context(), number, "Two."))
	want(s, "a second has passed", s.lastGap() >= time.Second, true)
}

func TestAValueIsSetAgainAfterAFault(t *testing.T) {
	s := newScene(t)
	mend := s.hub.Break("statuses", false)
	s.check(s.telling(mend).SetStatus(t.Context(), s.commit, forge.Status{Passed: true, Description: "Passed 🎉"}))
	want(s, "status", s.hub.Status(string(s.commit)), &forge.Status{Passed: true, Description: "Passed \uFFFD"})
}
