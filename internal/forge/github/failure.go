package github

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"twofold/internal/forge"
)

// A secondary rate limit may have no header to tell it from a lack of rights. GitHub documents only its message.
var limitMessage = regexp.MustCompile(`(?i)rate limit|abuse detection|submitted too quickly`)

// cause is that of an answer that tells of a failure.
func (r response) cause() forge.Cause {
	switch {
	case r.status < http.StatusMultipleChoices:
		return r.graphQLCause()
	case r.status >= http.StatusInternalServerError, r.status == http.StatusRequestTimeout:
		return forge.Unavailable
	case r.status == http.StatusUnauthorized:
		return forge.NoLogin
	case r.status == http.StatusNotFound, r.status == http.StatusGone:
		return forge.NotFound
	case r.isLimit():
		return forge.Limited
	case r.status == http.StatusForbidden:
		return forge.Forbidden
	default:
		return forge.Rejected
	}
}

func (r response) graphQLCause() forge.Cause {
	switch r.complaint.Errors[0].Type {
	case typeNotFound:
		return forge.NotFound
	case typeForbidden, typeNoScope:
		return forge.Forbidden
	case typeRateLimited, typeRateLimit:
		return forge.Limited
	case typeUntold, typeInternal, typeServiceIsDown:
		if r.header.Get("Retry-After") != "" {
			return forge.Limited
		}
		return forge.Unavailable
	default:
		return forge.Rejected
	}
}

func (r response) isLimit() bool {
	if r.status == http.StatusTooManyRequests || limitMessage.MatchString(r.complaint.String()) {
		return true
	}
	return r.status == http.StatusForbidden && (r.header.Get("Retry-After") != "" || r.isQuotaSpent())
}

func (r response) isQuotaSpent() bool { return r.header.Get("X-Ratelimit-Remaining") == "0" }

// limitLasts follows the order that GitHub documents.
func (r response) limitLasts(now time.Time) time.Duration {
	if seconds, err := strconv.Atoi(r.header.Get("Retry-After")); err == nil {
		return max(time.Second, time.Duration(seconds)*time.Second)
	}
	reset, err := strconv.ParseInt(r.header.Get("X-Ratelimit-Reset"), 10, 64)
	if err != nil || !r.isQuotaSpent() {
		return time.Minute
	}
	// The reset is by the server's clock, which this machine's may not match.
	if serverNow, err := http.ParseTime(r.header.Get("Date")); err == nil {
		now = serverNow
	}
	return max(0, time.Unix(reset, 0).Sub(now)) + time.Second
}

// failure says what could not be done, why, and the cure.
func (c *client) failure(req request, answer response) error {
	cause := answer.cause()
	said := cmp.Or(c.gh.quote(answer.complaint.String()), http.StatusText(answer.status))
	if answer.status >= http.StatusMultipleChoices {
		said += fmt.Sprintf(" (HTTP %d)", answer.status)
	}
	message := fmt.Sprintf("cannot %s in %s/%s: %s", req.purpose, c.gh.host, c.repository, said)
	if cause == forge.Limited {
		now := c.clock.Now()
		message += "; the rate limit lasts until " + now.Add(answer.limitLasts(now)).Format("15:04:05 MST")
	}
	return forge.Fail(cause, message, c.cure(cause, req, answer))
}

func (c *client) cure(cause forge.Cause, req request, answer response) string {
	switch {
	case cause == forge.NoLogin:
		return c.gh.loginCure()
	case cause == forge.Forbidden:
		return fmt.Sprintf("Check with `gh auth status` that the login may do this. A workflow's or fine-grained token needs `%s`.", req.needs)
	case cause == forge.NotFound:
		return "Check the name or number, and with `gh auth status` that the login has access to the repository."
	case cause == forge.Limited:
		return "Try again when the limit is over."
	case cause == forge.Unavailable:
		return "Try again later."
	case answer.status < http.StatusBadRequest && answer.header.Get("Location") != "":
		return "The repository has moved. Give the remote its new address with `git remote set-url`."
	default:
		return "Put right what GitHub objects to, then try again."
	}
}
