package gitea

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"time"

	"twofold/internal/forge"
)

const (
	maxTries = 4
	// firstPause doubles with each try, which makes 2.8 s in all.
	firstPause = 400 * time.Millisecond
)

// pauseBeforeRetry judges a try that has failed, with an answer or with err.
func pauseBeforeRetry(asked request, got answer, err error, tries int) (pause time.Duration, isWorthRetrying bool) {
	if tries >= maxTries {
		return 0, false
	}
	pause = firstPause << (tries - 1)
	switch {
	case errors.Is(err, errTooLarge), errors.Is(err, context.DeadlineExceeded):
		return 0, false
	case err != nil:
		return pause, asked.isRepeatable || neverConnected(err)
	case got.status == http.StatusTooManyRequests:
		pause = max(pause, retryAfter(got.header))
		return pause, pause <= forge.MaxWait
	case got.status == http.StatusNotFound:
		return pause, asked.followsPush
	default:
		return pause, asked.isRepeatable && got.status >= http.StatusInternalServerError
	}
}

func neverConnected(err error) bool {
	failure, isNetwork := errors.AsType[*net.OpError](err)
	return isNetwork && failure.Op == "dial"
}

// retryAfter is not positive if the server names no time.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if moment, err := http.ParseTime(value); err == nil {
		return time.Until(moment)
	}
	return 0
}
