// Package github reaches GitHub and its Enterprise hosts through the user's gh, so that Twofold never holds a token.
package github

import (
	"fmt"

	"twofold/internal/forge"
)

type client struct {
	gh         gh
	repository forge.Path
	waiting    forge.Waiting
	clock      Clock
	pacer      pacer
	writers    writers
}

// Option changes a client, for a test.
type Option func(*client)

// WithGH names the program and its whole environment, in place of the user's.
func WithGH(program string, env []string) Option {
	return func(c *client) {
		c.gh.program = program
		c.gh.env = env
	}
}

// WithClock times the gaps between writes, the pauses between tries and the rate limits.
func WithClock(clock Clock) Option {
	return func(c *client) { c.clock = clock }
}

// New starts nothing: a missing gh or login shows at the first request.
func New(address forge.Address, waiting forge.Waiting, options ...Option) forge.Forge {
	c := &client{
		gh:         gh{program: "gh", host: address.Host()},
		repository: address.Repository,
		waiting:    waiting,
		clock:      realClock{},
		writers:    writers{roles: map[string]role{}},
	}
	for _, option := range options {
		option(c)
	}
	return c
}

// path is that of something in the repository.
func (c *client) path(rest string) string { return "repos/" + string(c.repository) + rest }

func (c *client) pullPath(number int) string { return c.path(fmt.Sprintf("/pulls/%d", number)) }

func (c *client) issuePath(number int) string { return c.path(fmt.Sprintf("/issues/%d", number)) }

// shorten cuts a text to a number of characters.
func shorten(text string, limit int) string {
	characters := []rune(text)
	if len(characters) <= limit {
		return text
	}
	return string(characters[:limit-1]) + "…"
}
