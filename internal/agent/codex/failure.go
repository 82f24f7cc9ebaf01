package codex

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
)

const howToLogIn = "run `codex login`, or set a valid key in CODEX_API_KEY or in your provider's variable"

// failure is nil for a call that ran to its end, with an answer or without.
func (t *transcript) failure(ending stream.Ending) *agent.Error {
	fail := t.fail
	switch {
	case t.isStranger:
		return fail.Other("it began a new thread in place of " + t.resumed)
	case t.failed:
		return t.classify()
	case !t.completed && strings.Contains(ending.Stderr, "input_too_large"):
		return fail.TooLarge(stream.LastWords(ending.Code, ending.Stderr))
	case !t.completed || ending.Code != 0:
		return fail.Unfinished(ending)
	case t.commands.Refusal() != "":
		return fail.Sandbox(t.commands.Refusal(), sandboxNeeds)
	case t.skipped:
		return fail.AnswerTooLarge()
	}
	return nil
}

// A failed turn carries no code, only Codex's own wording.
var (
	usageLimit = regexp.MustCompile(`(?i)hit your usage limit`)
	noCredit   = regexp.MustCompile(`(?i)^quota exceeded|status:? 402|insufficient_quota|out of credits|spend cap|upgrade to plus`)
	barred     = regexp.MustCompile(`(?i)status:? 403.*(\bmodel\b|model_not_found)|access to (the )?model`)
	noLogin    = regexp.MustCompile(`(?i)status:? 40[13]|^missing environment variable|refresh token|could not be refreshed|(sign|log) in again`)
	noRoom     = regexp.MustCompile(`(?i)ran out of room|context_length_exceeded|status:? 413`)
	tooFast    = regexp.MustCompile(`(?i)status:? 429|^rate limit`)
	passing    = regexp.MustCompile(`(?i)status:? (408|5\d\d)|high demand|at capacity|^stream disconnected|^connection failed|error sending request|timed out`)
	noModel    = regexp.MustCompile(`(?i)model_not_found|\bmodel\b.*(does not exist|not found|not supported)|status:? 404`)
)

func (t *transcript) classify() *agent.Error {
	said := t.complaint
	fail := t.fail
	now := t.now()
	switch {
	case usageLimit.MatchString(said):
		return fail.Limited(said, resetTime(said, now))
	case noCredit.MatchString(said):
		return fail.Billing(said)
	case barred.MatchString(said):
		return fail.Model(said)
	case noLogin.MatchString(said):
		return fail.Login(said, howToLogIn)
	case noRoom.MatchString(said):
		return fail.TooLarge(said)
	case tooFast.MatchString(said):
		return fail.RateLimited(said, t.asked, now)
	case passing.MatchString(said):
		return fail.Unavailable(said, cmp.Or(t.asked, stream.AskedUntil(said, now)))
	case noModel.MatchString(said):
		return fail.Model(said)
	}
	return fail.Other(said)
}

var resetPattern = regexp.MustCompile(`(?i)try again at (?:(\w{3} \d{1,2})(?:st|nd|rd|th)(, \d{4}) )?(\d{1,2}:\d\d [AP]M)`)

// unknownReset is the wait for a limit that names no end.
const unknownReset = 15 * time.Minute

// resetTime reads the end of a usage limit. Codex gives it in local time, cut to the minute, and without a date if it is today.
func resetTime(said string, now time.Time) time.Time {
	match := resetPattern.FindStringSubmatch(said)
	if match == nil {
		return now.Add(unknownReset)
	}
	const dateLayout = "Jan 2, 2006"
	date := match[1] + match[2]
	if date == "" {
		date = now.Format(dateLayout)
	}
	reset, err := time.ParseInLocation(dateLayout+" 3:04 PM", date+" "+match[3], now.Location())
	if err != nil {
		return now.Add(unknownReset)
	}
	return reset.Add(time.Minute)
}
