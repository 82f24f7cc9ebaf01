package gemini

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/acp"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
	"twofold/internal/protocol"
)

// exitBadSettings is also for the worktree's file, which Gemini parses even though it will not use it.
const exitBadSettings = 52

// failure is nil for a turn that ran to its end, with an answer or without.
func (t *transcript) failure(ending stream.Ending, wasPrompted bool) *agent.Error {
	outcome := t.outcome
	switch {
	case !outcome.IsOver && ending.Code == exitBadSettings:
		return t.fail.Fatal(fault.Agent, "cannot read its settings", stream.LastWords(ending.Code, ending.Stderr),
			t.fail.OrReseat("make that file JSON with no byte order mark (for a review: in your checkout, then review again)"))
	case !outcome.IsOver:
		return t.fail.Unfinished(ending)
	case outcome.Error != nil:
		return t.classify(*outcome.Error)
	case !wasPrompted:
		return nil
	case outcome.StopReason == acp.MaxTokens:
		return t.fail.TooLarge("")
	case outcome.StopReason == acp.Refusal:
		return t.fail.Fatal(fault.Model, "refused the request", "", "name another model under [roles], then `twofold resume --reconfigure`")
	case outcome.StopReason != acp.EndTurn:
		return t.fail.Other("its turn ended as " + string(outcome.StopReason))
	case outcome.Skipped || t.message.Len() > protocol.MaxAnswerBytes:
		return t.fail.AnswerTooLarge()
	}
	return nil
}

// An error's code is the HTTP status, which Google's API shares among causes. Its words tell them apart.
var (
	badKey   = regexp.MustCompile(`(?i)API.key.(not valid|invalid|expired)`)
	noCredit = regexp.MustCompile(`(?i)spend(ing)? cap|credits? (are depleted|balance)|billing.(is.)?(disabled|not enabled)`)
	// noModel has lost its status on the way, or is a quota of nothing.
	noModel    = regexp.MustCompile(`(?i)(\bmodels?\b.*|entity was )not found|limit: 0([^.\d]|\.?$)`)
	usageLimit = regexp.MustCompile(`(?i)daily quota|quota will reset after`)
	noRoom     = regexp.MustCompile(`(?i)token count.*exceeds|payload size exceeds`)
)

// unknownReset is the wait for a limit that names no end.
const unknownReset = 15 * time.Minute

func (t *transcript) classify(failure acp.Error) *agent.Error {
	said := strings.TrimSpace(inWords(failure.Message) + " " + failure.Data.Details)
	fail := t.fail
	now := t.now()
	asked := stream.AskedUntil(said, now)
	switch status := failure.Code; {
	case noCredit.MatchString(said) || status == http.StatusPaymentRequired:
		return fail.Billing(said)
	case status == acp.CodeLoginNeeded || status == http.StatusUnauthorized || status == http.StatusForbidden || badKey.MatchString(said):
		return fail.Login(said, howToLogIn)
	case status == http.StatusNotFound || noModel.MatchString(said):
		return fail.Model(said)
	case usageLimit.MatchString(said):
		return fail.Limited(said, cmp.Or(asked, now.Add(unknownReset)))
	case noRoom.MatchString(said) || status == http.StatusRequestEntityTooLarge:
		return fail.TooLarge(said)
	case status == http.StatusTooManyRequests:
		return fail.RateLimited(said, asked, now)
	case status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		return fail.Unavailable(said, asked)
	}
	return fail.Other(said)
}

// inWords unwraps a response's body, which Gemini passes on whole in some places.
func inWords(said string) string {
	var body struct{ Error struct{ Message string } }
	_ = json.Unmarshal([]byte(said), &body) // Anything else is words already.
	return cmp.Or(body.Error.Message, said)
}
