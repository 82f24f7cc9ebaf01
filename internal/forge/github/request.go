package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"twofold/internal/forge"
)

// effect is what a request does, which decides whether it may be repeated.
type effect int

const (
	reads effect = iota
	sets
	adds
)

// permission is what a token needs for a request, as a workflow spells it.
type permission string

const (
	readContents  permission = "contents: read"
	readIssues    permission = "issues: read"
	readPulls     permission = "pull-requests: read"
	writePulls    permission = "pull-requests: write"
	writeContents permission = "contents: write"
	readChecks    permission = "checks: read"
	readActions   permission = "actions: read"
	readStatuses  permission = "statuses: read"
	writeStatuses permission = "statuses: write"
)

type request struct {
	// purpose completes "cannot …".
	purpose      string
	needs        permission
	effect       effect
	method, path string
	body         []byte
	// isLog says that the answer is text, of which only the end is kept.
	isLog bool
}

func get(path, purpose string, needs permission) request {
	return request{method: http.MethodGet, path: path, purpose: purpose, needs: needs}
}

// encode cannot fail for this package's bodies, which hold only strings, numbers and booleans.
func encode[Body any](body Body) []byte {
	encoded, _ := json.Marshal(body)
	return encoded
}

var retryPauses = []time.Duration{400 * time.Millisecond, 800 * time.Millisecond, 1600 * time.Millisecond}

// maxLimitWaits ends the waiting for a limit that keeps coming back. GitHub may ban a client that goes on.
const maxLimitWaits = 3

// do makes a request, waits out rate limits, and tries again after a fault if that cannot add anything twice.
func (c *client) do(ctx context.Context, req request) (response, error) {
	retries, limitWaits := 0, 0
	for {
		answer, err := c.try(ctx, req)
		var pause time.Duration
		var reason string
		switch {
		case forge.Is(err, forge.Limited) && limitWaits < maxLimitWaits:
			pause = answer.limitLasts(c.clock.Now())
			reason = "GitHub's rate limit"
			limitWaits++
		case forge.Is(err, forge.Unavailable) && req.effect != adds && retries < len(retryPauses):
			pause = retryPauses[retries]
			reason = "a fault at GitHub"
			retries++
		default:
			return answer, err
		}
		if pause > forge.MaxWait {
			return answer, err
		}
		if c.waiting != nil {
			c.waiting(c.clock.Now().Add(pause), reason)
		}
		if err := c.clock.Sleep(ctx, pause); err != nil {
			return response{}, err
		}
	}
}

func (c *client) try(ctx context.Context, req request) (answer response, err error) {
	send := func() (response, error) { return c.gh.send(ctx, req) }
	if req.effect == reads {
		answer, err = send()
	} else {
		answer, err = c.pacer.inTurn(ctx, c.clock, send)
	}
	if err == nil && answer.isFailure() {
		err = c.failure(req, answer)
	}
	return answer, err
}

// fetch makes a request and reads its answer.
func fetch[Answer any](ctx context.Context, c *client, req request) (Answer, error) {
	answer, err := c.do(ctx, req)
	if err != nil {
		var none Answer
		return none, err
	}
	return decode[Answer](c, req, answer)
}

func decode[Answer any](c *client, req request, answer response) (Answer, error) {
	var decoded Answer
	if err := json.Unmarshal(answer.body, &decoded); err != nil {
		return decoded, forge.Fail(forge.Unavailable, fmt.Sprintf("cannot %s: %s did not answer as GitHub does: %v", req.purpose, c.gh.host, err),
			"Check that the host is GitHub, and that no proxy answers in its place.")
	}
	return decoded, nil
}

// pageSize is the most that GitHub gives.
const pageSize = 100

// fetchPages asks for each page itself, so that a fault or a limit repeats only that page.
func fetchPages[Page any](ctx context.Context, c *client, req request) ([]Page, error) {
	separator := "?"
	if strings.Contains(req.path, "?") {
		separator = "&"
	}
	list := req.path + separator
	var pages []Page
	for {
		req.path = fmt.Sprintf("%sper_page=%d&page=%d", list, pageSize, len(pages)+1)
		answer, err := c.do(ctx, req)
		if err != nil {
			return nil, err
		}
		page, err := decode[Page](c, req, answer)
		if err != nil {
			return nil, err
		}
		pages = append(pages, page)
		if !answer.hasNextPage() {
			return pages, nil
		}
	}
}

// fetchList is for pages that are plain lists.
func fetchList[Item any](ctx context.Context, c *client, req request) ([]Item, error) {
	pages, err := fetchPages[[]Item](ctx, c, req)
	var items []Item
	for _, page := range pages {
		items = append(items, page...)
	}
	return items, err
}
