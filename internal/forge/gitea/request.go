package gitea

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode"

	"twofold/internal/forge"
)

const (
	usualTimeout   = time.Minute
	maxAnswerBytes = 32 << 20
	maxRedirects   = 5
)

type request struct {
	method string
	// path comes after /api/v1, and may have a query.
	path string
	body []byte
	// isRepeatable says that doing it twice is the same as doing it once.
	isRepeatable bool
	// followsPush says that a 404 may only mean that the server has yet to take note of a push.
	followsPush bool
	// isPage says that the path is one of the site's own, outside the API.
	isPage bool
	// isLog keeps the end of a long answer, where any other would be refused.
	isLog   bool
	timeout time.Duration
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

func reading(path string) request {
	return request{method: http.MethodGet, path: path, isRepeatable: true}
}

func get[Result any](ctx context.Context, c *client, path string) (Result, error) {
	got, err := c.do(ctx, reading(path))
	if err != nil {
		var nothing Result
		return nothing, err
	}
	return decode[Result](c, got)
}

func send[Body any](ctx context.Context, c *client, asked request, body Body) (answer, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return answer{}, err
	}
	asked.body = encoded
	return c.do(ctx, asked)
}

func decode[Result any](c *client, got answer) (Result, error) {
	var result Result
	if err := json.Unmarshal(got.body, &result); err != nil {
		message := fmt.Sprintf("%s does not answer as Gitea does: %v", c.address.Site, err)
		return result, c.fail(forge.Unavailable, message, "check that the remote is on a Gitea or Forgejo server")
	}
	return result, nil
}

// do makes a request, again if that is safe and may help. It fails for any answer but a success.
func (c *client) do(ctx context.Context, asked request) (answer, error) {
	if strings.ContainsFunc(c.token, unicode.IsControl) {
		return answer{}, c.fail(forge.NoLogin, "GITEA_TOKEN has a line break or another control character in it", c.loginCure())
	}
	if c.token == "" && asked.method != http.MethodGet {
		return answer{}, c.noToken()
	}
	for tries := 1; ; tries++ {
		got, err := c.try(ctx, asked)
		if err == nil && got.status/100 == 2 {
			return got, nil
		}
		if ctx.Err() != nil {
			return answer{}, ctx.Err()
		}
		failure := c.explain(asked, got, err)
		pause, isWorthRetrying := pauseBeforeRetry(asked, got, err, tries)
		if !isWorthRetrying {
			return got, failure
		}
		if err := c.waiting.Sleep(ctx, pause, failure.Error()); err != nil {
			return answer{}, err
		}
	}
}

// try fails only if there is no whole answer.
func (c *client) try(ctx context.Context, asked request) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(asked.timeout, usualTimeout))
	defer cancel()
	root := c.address.Site + "/api/v1"
	if asked.isPage {
		root = c.address.Site
	}
	outgoing, err := http.NewRequestWithContext(ctx, asked.method, root+asked.path, bytes.NewReader(asked.body))
	if err != nil {
		return answer{}, err
	}
	outgoing.Header.Set("User-Agent", "twofold")
	if asked.body != nil {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	if c.token != "" {
		outgoing.Header.Set("Authorization", "token "+c.token)
	}
	incoming, err := c.http.Do(outgoing)
	if err != nil {
		return answer{}, err
	}
	defer incoming.Body.Close()
	read := readWhole
	if asked.isLog {
		read = readEnd
	}
	body, err := read(incoming.Body)
	return answer{status: incoming.StatusCode, header: incoming.Header, body: body}, err
}

var errTooLarge = fmt.Errorf("the answer is longer than %d MB", maxAnswerBytes>>20)

func readWhole(from io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(from, maxAnswerBytes+1))
	if len(body) > maxAnswerBytes {
		return nil, errTooLarge
	}
	return body, err
}

// readEnd keeps the last forge.MaxLogBytes.
func readEnd(from io.Reader) ([]byte, error) {
	var end []byte
	for {
		more, err := io.ReadAll(io.LimitReader(from, forge.MaxLogBytes))
		if err != nil || len(more) == 0 {
			return end, err
		}
		end = append(end, more...)
		end = end[max(0, len(end)-forge.MaxLogBytes):]
	}
}

// followWithinSite follows a renamed repository. Left to itself, net/http would send the token on to another port or a
// subdomain, and would turn a POST into a GET, whose success would pass for the POST's.
func followWithinSite(next *http.Request, earlier []*http.Request) error {
	first := earlier[0]
	isSameSite := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
	if !isSameSite || next.Method != first.Method || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}
