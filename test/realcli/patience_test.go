//go:build clis

package realcli

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/testkit/modelserver"
)

func TestAReviewOutlastsAnOutageAndWaitsAsAsked(t *testing.T) {
	const outage, asked = 45 * time.Second, 12 * time.Second
	for _, reviewers := range []string{`"claude", "codex"`, `"gemini", "codex"`} {
		t.Run(reviewers, func(t *testing.T) {
			t.Parallel()
			var s stage
			s = newStage(t, map[string]string{".twofold.toml": "roles.reviewers = [" + reviewers + "]"}, func(r *modelserver.Request) modelserver.Reply {
				switch first := s.server.Matching(isFirstReview(r.API))[0]; {
				case r == first:
					return modelserver.HTTPError(429, "rate_limit_error", "slow down").RetryAfter(asked)
				case r.At.Sub(first.At) >= outage:
					return raise()
				case r.API == modelserver.Anthropic:
					return modelserver.HTTPError(529, "overloaded_error", "Overloaded")
				}
				return modelserver.HTTPError(503, "server_is_overloaded", "Overloaded")
			})
			s.Write("new.txt", "new\n")
			if shown := s.say(t, 0, "review", "--quick", "--no-fix"); !strings.Contains(shown, "got no answer from its service") {
				t.Error("the waits were not shown")
			}
			for _, api := range []modelserver.API{modelserver.Anthropic, modelserver.OpenAI, modelserver.Google} {
				if tries := s.server.Matching(isFirstReview(api)); len(tries) > 0 && (tries[1].At.Sub(tries[0].At) < asked || len(tries) > 25) {
					t.Errorf("%s got %d requests, the second after %s", api, len(tries), tries[1].At.Sub(tries[0].At))
				}
			}
		})
	}
}

func TestAnOutageLongerThanRetryForStopsTheRunAndResumeGoesOn(t *testing.T) {
	var isOver atomic.Bool
	s := newStage(t, nil, func(r *modelserver.Request) modelserver.Reply {
		if r.API == modelserver.Anthropic && !isOver.Load() {
			return modelserver.HTTPError(529, "overloaded_error", "Overloaded")
		}
		return raise()
	})
	s.configure(`retry_for = "2s"`)
	s.Write("new.txt", "new\n")
	if told := s.Twofold(result.Failed, "review", "--quick", "--no-fix"); told.Error.Kind != fault.Transient || !strings.Contains(told.Error.Cure, "retry_for") {
		t.Errorf("got %+v", told.Error)
	}
	isOver.Store(true)
	s.Twofold(result.Clean, "resume")
	if paid := len(s.server.Matching(isFirstReview(modelserver.OpenAI))); paid != 1 {
		t.Errorf("the side that had answered was asked %d times", paid)
	}
}
