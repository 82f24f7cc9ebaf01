package codex

import (
	"bytes"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"twofold/internal/agent/stream"
)

// Codex's events do not say how long a provider has asked it to wait. Two of its log's sources do.
const (
	logVariable    = "RUST_LOG"
	retrySource    = "codex_core::responses_retry"
	responseSource = "codex_http_client::client"
	retryLog       = "error," + retrySource + "=warn," + responseSource + "=debug"
)

var (
	loggedPause  = regexp.MustCompile(`\bdelay=(\S+)`)
	loggedStatus = regexp.MustCompile(`\bhttp_status_code=(\d+)`)
	retryAfter   = regexp.MustCompile(`"retry-after": "([^"]*)"`)
)

// ReadError implements stream.ErrorReader.
func (t *transcript) ReadError(line []byte) stream.Effect {
	switch {
	case bytes.Contains(line, []byte(" "+responseSource+": ")):
		t.asked = askedTime(captured(retryAfter, line), t.now())
		// The line has all of a response's headers, cookies among them.
		return stream.Effect{Noise: true}
	case bytes.Contains(line, []byte(" "+retrySource+": ")):
		return t.retrying(line)
	}
	return stream.Effect{}
}

func (t *transcript) retrying(line []byte) stream.Effect {
	pause, err := time.ParseDuration(captured(loggedPause, line))
	status, _ := strconv.Atoi(captured(loggedStatus, line))
	said := "the request broke off"
	switch {
	case err != nil:
		return stream.Effect{Noise: true}
	case status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		said = "status " + strconv.Itoa(status)
	case status >= http.StatusBadRequest:
		return stream.Effect{Noise: true} // Codex repeats a refused key too.
	}
	return stream.Effect{Noise: true, Retry: t.fail.Unavailable(said, t.now().Add(pause))}
}

func captured(pattern *regexp.Regexp, line []byte) string {
	if match := pattern.FindSubmatch(line); match != nil {
		return string(match[1])
	}
	return ""
}

// askedTime reads a Retry-After header, which is seconds or a date. It is zero for anything else.
func askedTime(header string, now time.Time) time.Time {
	if pause, err := time.ParseDuration(header + "s"); err == nil {
		return now.Add(pause)
	}
	date, _ := http.ParseTime(header)
	return date
}
