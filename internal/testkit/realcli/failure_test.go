//go:build clis

package realcli_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/fault"
	model "twofold/internal/testkit/modelserver"
)

type failureCase struct {
	name  string
	reply model.Reply
	class agent.Class
	kind  fault.Kind
}

func (c failureCase) run(t *testing.T, kind config.AgentKind, env map[string]string) {
	t.Run(c.name, func(t *testing.T) {
		rig := newRig(t, kind)
		rig.settings.Env = env
		rig.script(c.reply)
		wantFailure(t, rig.firstFailure(), c.class, c.kind)
		if left, _ := filepath.Glob(filepath.Join(rig.Vars["TMPDIR"], "*.json")); len(left) > 0 {
			t.Errorf("left behind: %q", left)
		}
	})
}

// firstFailure is the error of a call, or else the first outage that the CLI begins to wait out by itself.
func (rig *testRig) firstFailure() error {
	ctx, abandon := context.WithCancelCause(rig.t.Context())
	defer abandon(nil)
	request := rig.request(agent.Read)
	request.Retrying = func(outage *agent.Error) { abandon(outage) }
	_, err := rig.agent().Call(ctx, request)
	return cmp.Or(context.Cause(ctx), err)
}

func TestClaudeFailureClasses(t *testing.T) {
	for _, c := range []failureCase{
		{"wrong key", model.HTTPError(401, "authentication_error", "invalid x-api-key"), agent.Fatal, fault.Login},
		{"forbidden", model.HTTPError(403, "permission_error", "not allowed"), agent.Fatal, fault.Login},
		{"low credit", model.HTTPError(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."), agent.Fatal, fault.Billing},
		{"unknown model", model.HTTPError(404, "not_found_error", "model: nope"), agent.Fatal, fault.Model},
		{"prompt too long", model.HTTPError(400, "invalid_request_error", "prompt is too long: 1200000 tokens > 1000000 maximum"), agent.Fatal, fault.TooLarge},
		{"bad request", model.HTTPError(400, "invalid_request_error", "no such field"), agent.Fatal, fault.Agent},
		{"output too long", model.Stop("max_tokens"), agent.Fatal, fault.TooLarge},
		{"refusal", model.Stop("refusal"), agent.Fatal, fault.Model},
		{"rate limit", model.HTTPError(429, "rate_limit_error", "slow down"), agent.Unavailable, fault.Transient},
		{"server error", model.HTTPError(500, "api_error", "oops"), agent.Unavailable, fault.Transient},
		{"overloaded", model.HTTPError(529, "overloaded_error", "Overloaded"), agent.Unavailable, fault.Transient},
		{"overloaded in the stream", model.StreamError("overloaded_error", "Overloaded"), agent.Unavailable, fault.Transient},
		{"stream cut", model.AnswerJSON(cleanReview).Cut(), agent.Unavailable, fault.Transient},
	} {
		c.run(t, config.KindClaude, map[string]string{"CLAUDE_CODE_MAX_RETRIES": "0"})
	}
	failureCase{"no response", model.Hang(), agent.Unavailable, fault.Transient}.
		run(t, config.KindClaude, map[string]string{"CLAUDE_CODE_MAX_RETRIES": "0", "API_TIMEOUT_MS": "500"})
}

func TestCodexFailureClasses(t *testing.T) {
	for _, c := range []failureCase{
		{"wrong key", model.HTTPError(401, "invalid_api_key", "Incorrect API key provided"), agent.Fatal, fault.Login},
		{"no quota", model.HTTPError(429, "insufficient_quota", "pay up"), agent.Fatal, fault.Billing},
		{"no quota in the stream", model.StreamError("insufficient_quota", "pay up"), agent.Fatal, fault.Billing},
		{"unknown model", model.HTTPError(404, "model_not_found", "The model `nope` does not exist"), agent.Fatal, fault.Model},
		{"barred model", model.HTTPError(403, "model_not_found", "Project does not have access to model `big`"), agent.Fatal, fault.Model},
		{"context full", model.HTTPError(400, "context_length_exceeded", "too long"), agent.Fatal, fault.TooLarge},
		{"context full in the stream", model.StreamError("context_length_exceeded", "too long"), agent.Fatal, fault.TooLarge},
		{"bad request", model.HTTPError(400, "invalid_json_schema", "bad schema"), agent.Fatal, fault.Agent},
		{"rate limit", model.HTTPError(429, "rate_limit_exceeded", "slow down"), agent.Unavailable, fault.Transient},
		{"rate limit in the stream", model.StreamError("rate_limit_exceeded", "slow down"), agent.Unavailable, fault.Transient},
		{"server error", model.HTTPError(500, "server_error", "oops"), agent.Unavailable, fault.Transient},
		{"bad gateway", model.HTTPError(502, "server_error", "model not found behind the gateway"), agent.Unavailable, fault.Transient},
		{"overloaded", model.HTTPError(503, "server_is_overloaded", "busy"), agent.Unavailable, fault.Transient},
		{"stream cut", model.AnswerJSON(cleanReview).Cut(), agent.Unavailable, fault.Transient},
	} {
		c.run(t, config.KindCodex, nil)
	}
}

func TestGeminiFailureClasses(t *testing.T) {
	for _, c := range []failureCase{
		{"wrong key", model.HTTPError(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."), agent.Fatal, fault.Login},
		{"no credit", model.HTTPError(402, "FAILED_PRECONDITION", "pay up"), agent.Fatal, fault.Billing},
		{"unknown model", model.HTTPError(404, "NOT_FOUND", "models/nope is not found"), agent.Fatal, fault.Model},
		{"context full", model.HTTPError(400, "INVALID_ARGUMENT", "The input token count (2000000) exceeds the maximum"), agent.Fatal, fault.TooLarge},
		{"bad request", model.HTTPError(400, "INVALID_ARGUMENT", "no such field"), agent.Fatal, fault.Agent},
		{"rate limit", model.HTTPError(429, "RESOURCE_EXHAUSTED", "slow down"), agent.Unavailable, fault.Transient},
		{"overloaded", model.HTTPError(503, "UNAVAILABLE", "The model is overloaded."), agent.Unavailable, fault.Transient},
		{"stream cut", model.AnswerJSON(cleanReview).Cut(), agent.Unavailable, fault.Transient},
	} {
		c.run(t, config.KindGemini, nil)
	}
}

func TestCodexSilenceIsAnOutage(t *testing.T) {
	rig := newRig(t, config.KindCodex)
	rig.settings.Args = []string{"-c", "model_providers.scripted.stream_idle_timeout_ms=100"}
	rig.script(model.Stall())
	_, err := rig.call(agent.Read)
	wantFailure(t, err, agent.Unavailable, fault.Transient)
}

func TestOwnRetriesAreFewAndTold(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		rig.script(model.HTTPError(500, "api_error", "oops"))
		request, told := rig.request(agent.Read), 0
		request.Retrying = func(*agent.Error) { told++ }
		_, err := rig.agent().Call(t.Context(), request)
		wantFailure(t, err, agent.Unavailable, fault.Transient)
		if requests := len(rig.server.Requests()); told == 0 || requests != told+1 || requests > 3 {
			t.Errorf("%d retries were told of in %d requests", told, requests)
		}
	})
}

func TestThePauseThatAProviderAsksForIsPassedOn(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		const asked = 90 * time.Second
		rig.script(model.HTTPError(429, "rate_limit_error", "slow down").RetryAfter(asked))
		until := wantFailure(t, rig.firstFailure(), agent.Unavailable, fault.Transient).Until
		if requests := rig.server.Requests(); len(requests) != 1 || until.Before(requests[0].At.Add(asked)) {
			t.Errorf("after %d requests, the next is due in %s", len(requests), time.Until(until))
		}
	})
}

func TestRefusedConnectionIsAnOutage(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		closed := httptest.NewServer(nil)
		closed.Close()
		rig.settings.Env = map[string]string{"ANTHROPIC_BASE_URL": closed.URL, "GOOGLE_GEMINI_BASE_URL": closed.URL}
		if rig.is(config.KindCodex) {
			rig.settings.Args = []string{"-c", fmt.Sprintf("model_providers.scripted.base_url=%q", closed.URL)}
		}
		wantFailure(t, rig.firstFailure(), agent.Unavailable, fault.Transient)
	})
}

func TestUsageLimitNamesItsEnd(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		rig.SubscribeClaude()
		for _, wait := range []time.Duration{10 * time.Minute, 72 * time.Hour} {
			resets := time.Now().Add(wait).Truncate(time.Second)
			rig.script(model.UsageLimit(resets))
			_, err := rig.call(agent.Read)
			if late := wantFailure(t, err, agent.Limited, fault.Transient).Until.Sub(resets); late < 0 || late > time.Minute {
				t.Errorf("the limit ends %s after the server's time", late)
			}
		}
	})
}

func TestTheModelsWordsAreNoError(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		rig.script(model.Say("You've hit your usage limit. API Error: unexpected status 401 Unauthorized"))
		if _, err := rig.call(agent.Read); err != nil {
			t.Error(err)
		}
	})
}

func TestPromptTooLargeForTheCLI(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		rig.script(model.AnswerJSON(cleanReview))
		request := rig.request(agent.Read)
		request.Prompt = strings.Repeat("a line of a very long diff\n", 200_000)
		_, err := rig.agent().Call(t.Context(), request)
		wantFailure(t, err, agent.Fatal, fault.TooLarge)
	})
}

func TestUnknownFlagNamesTheCure(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		rig.settings.Args = []string{"--no-such-flag"}
		_, err := rig.call(agent.Read)
		if cure := wantFailure(t, err, agent.Fatal, fault.Agent).Fault.Cure; !strings.Contains(cure, "`args`") {
			t.Errorf("got the cure %q", cure)
		}
	})
}

func TestASandboxThatCannotStartIsNoPass(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		rig.breakSandbox()
		rig.script(model.Shell("cat a.txt"), model.AnswerJSON(passedQA))
		_, err := rig.call(agent.Run)
		wantFailure(t, err, agent.Fatal, fault.Sandbox)
		if len(rig.server.Requests()) > 0 {
			t.Error("the model was paid for it")
		}
		wantProblem(t, rig.inspect(agent.Run), "sandbox", "sandbox = false")
	})
}

func TestASandboxThatBreaksDuringTheCallIsNoPass(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		needBubblewrap(t)
		rig.handler = func(r *model.Request) model.Reply {
			rig.breakSandbox()
			return r.Next(model.Shell("cat a.txt"), model.AnswerJSON(passedQA))
		}
		_, err := rig.call(agent.Run)
		wantFailure(t, err, agent.Fatal, fault.Sandbox)
	})
}
