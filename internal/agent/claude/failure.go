package claude

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
	"twofold/internal/protocol"
)

func howToLogIn(name string) string {
	const how = "run `claude auth login`, or set a valid ANTHROPIC_API_KEY"
	if os.Getenv("CLAUDECODE") == "" {
		return how
	}
	return "Claude Code started Twofold, and keeps CLAUDE_CODE_OAUTH_TOKEN from its commands: if that is your login, " +
		"start Twofold in a terminal, or put the token in `env` under [agents." + name + "] in your own config file; otherwise " + how
}

// failure is nil for a call that ran to its end, with an answer or without.
func (t *transcript) failure(ending stream.Ending) *agent.Error {
	fail := t.fail
	switch {
	case t.limited != nil:
		return t.limited
	case t.result == nil && t.skipped:
		return fail.AnswerTooLarge()
	case t.result == nil:
		return fail.Unfinished(ending)
	case t.commands.Refusal() != "":
		return fail.Sandbox(t.commands.Refusal(), sandboxNeeds)
	case t.result.Subtype == "error_max_structured_output_retries":
		return nil
	case !t.succeeded():
		return t.classify()
	case ending.Code != 0:
		return fail.Unfinished(ending)
	case len(t.result.Answer) > protocol.MaxAnswerBytes:
		return fail.AnswerTooLarge()
	}
	return nil
}

func (t *transcript) classify() *agent.Error {
	fail := t.fail
	result := t.result
	said := cmp.Or(strings.Join(result.Errors, "; "), result.Result, result.Subtype)
	switch {
	case strings.HasPrefix(result.StartupFailure, "sandbox"):
		// The rest of its message names a setting that Twofold does not read.
		cause, _, _ := strings.Cut(said, " · ")
		return fail.Sandbox(cause, sandboxNeeds)
	case t.apiError == "authentication_failed" || result.Status == http.StatusUnauthorized:
		return fail.Login(said, howToLogIn(fail.Name))
	case t.apiError == "billing_error" || result.Status == http.StatusPaymentRequired:
		return fail.Billing(said)
	case t.apiError == "model_not_found":
		return fail.Model(said)
	case t.isOverLimit(t.apiError):
		return fail.Limited(said, time.Unix(t.limit.ResetsAt, 0))
	case t.apiError == "max_output_tokens" || result.TerminalReason == "prompt_too_long" || result.TerminalReason == "blocking_limit" ||
		result.Status == http.StatusRequestEntityTooLarge:
		return fail.TooLarge(said)
	case result.StopReason == "refusal":
		return fail.Fatal(fault.Model, "refused the request", said, "name another model under [roles], then `twofold resume --reconfigure`")
	case isOutage(t.apiError, result.Status):
		// It does not say what the last response asked for, so that is taken to be the same as the one before.
		return fail.Unavailable(said, t.now().Add(t.lastPause))
	}
	return fail.Other(said)
}

// isOverLimit is false for a plain rate limit that is met while extra usage is being paid for.
func (t *transcript) isOverLimit(apiError string) bool {
	return apiError == "rate_limit" && t.limit.Status == "rejected" && !t.limit.IsUsingOverage
}

func isOutage(apiError string, status int) bool {
	return slices.Contains([]string{"rate_limit", "server_error", "overloaded"}, apiError) ||
		status == http.StatusRequestTimeout || status >= http.StatusInternalServerError
}

// retrying reads the notice that Claude Code waits to repeat a request.
func (t *transcript) retrying(e event) stream.Effect {
	t.lastPause = time.Duration(max(0, e.RetryMillis) * float64(time.Millisecond))
	until := t.now().Add(t.lastPause)
	switch {
	case e.UsageLimit != nil || t.isOverLimit(e.Error): // Older versions do not mark it.
		// That wait is Twofold's, which shares it among the calls and keeps it across a restart.
		if t.limit.ResetsAt > 0 {
			until = time.Unix(t.limit.ResetsAt, 0)
		}
		t.limited = t.fail.Limited("", until)
		return stream.Effect{Halt: true}
	case e.ErrorStatus == 0:
		return stream.Effect{Retry: t.fail.Unavailable("no connection", until)}
	case isOutage(e.Error, e.ErrorStatus):
		return stream.Effect{Retry: t.fail.Unavailable(fmt.Sprintf("%s (status %d)", strings.ReplaceAll(e.Error, "_", " "), e.ErrorStatus), until)}
	}
	return stream.Effect{}
}
