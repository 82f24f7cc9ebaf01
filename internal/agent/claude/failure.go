package claude

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
	"twofold/internal/protocol"
)

const howToLogIn = "run `claude auth login`, or set a valid ANTHROPIC_API_KEY"

// failure is nil for a call that ran to its end, with an answer or without.
func (t *transcript) failure(ending stream.Ending, fail stream.Failures) *agent.Error {
	switch {
	case t.result == nil && t.skipped:
		return fail.AnswerTooLarge()
	case t.result == nil:
		return fail.Unfinished(ending)
	case t.commands.Refusal() != "":
		return fail.Sandbox(t.commands.Refusal(), sandboxNeeds)
	case t.result.Subtype == "error_max_structured_output_retries":
		return nil
	case !t.succeeded():
		return t.classify(fail)
	case ending.Code != 0:
		return fail.Unfinished(ending)
	case len(t.result.Answer) > protocol.MaxAnswerBytes:
		return fail.AnswerTooLarge()
	}
	return nil
}

func (t *transcript) classify(fail stream.Failures) *agent.Error {
	result := t.result
	said := cmp.Or(strings.Join(result.Errors, "; "), result.Result, result.Subtype)
	switch {
	case strings.HasPrefix(result.StartupFailure, "sandbox"):
		// The rest of its message names a setting that Twofold does not read.
		cause, _, _ := strings.Cut(said, " · ")
		return fail.Sandbox(cause, sandboxNeeds)
	case t.apiError == "authentication_failed" || result.Status == http.StatusUnauthorized:
		return fail.Login(said, howToLogIn)
	case t.apiError == "billing_error" || result.Status == http.StatusPaymentRequired:
		return fail.Billing(said)
	case t.apiError == "model_not_found":
		return fail.Model(said)
	case t.apiError == "rate_limit" && t.limit.Status == "rejected":
		return fail.Limited(said, time.Unix(t.limit.ResetsAt, 0))
	case t.apiError == "max_output_tokens" || result.TerminalReason == "prompt_too_long" || result.TerminalReason == "blocking_limit" ||
		result.Status == http.StatusRequestEntityTooLarge:
		return fail.TooLarge(said)
	case result.StopReason == "refusal":
		return fail.Fatal(fault.Model, "refused the request", said, "name another model under [roles], then `twofold resume --reconfigure`")
	case t.apiError == "rate_limit" || t.apiError == "server_error" || t.apiError == "overloaded" ||
		result.Status == http.StatusRequestTimeout || result.Status >= http.StatusInternalServerError:
		return fail.Transient(said)
	}
	return fail.Other(said)
}
