// Package modelserver is a scripted model on loopback. It speaks enough of Anthropic's, OpenAI's
// and Google's APIs to drive the real Claude Code, Codex and Gemini CLI.
package modelserver

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Every reply reports this usage. Of the input, OpenAI and Google say that CachedTokens were cached.
const (
	InputTokens  = 1000
	CachedTokens = 400
	OutputTokens = 100
)

// Handler chooses the reply to one request. Handlers run concurrently, and may block.
type Handler func(*Request) Reply

// Script gives each call the replies in turn, one for each tool result so far, and then repeats the last.
func Script(replies ...Reply) Handler {
	return func(r *Request) Reply { return r.Next(replies...) }
}

// Server records the requests that it serves.
type Server struct {
	// URL has no path: Codex wants "/v1" added.
	URL string

	t       testing.TB
	handler Handler

	mu       sync.Mutex
	requests []*Request
	// clock ticks when a request begins or ends; ticked is then closed and replaced.
	clock  int
	ticked chan struct{}
}

// Start serves until the test ends.
func Start(t testing.TB, handler Handler) *Server {
	s := &Server{t: t, handler: handler, ticked: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = server.URL
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return s
}

func (s *Server) serve(w http.ResponseWriter, incoming *http.Request) {
	body, err := io.ReadAll(incoming.Body)
	ctx, cancel := context.WithCancel(incoming.Context())
	defer cancel()
	defer context.AfterFunc(s.t.Context(), cancel)()
	r := &Request{Header: incoming.Header, Body: body, At: time.Now(), path: incoming.URL.Path, server: s, ctx: ctx}
	parse, respond := parseMessages, respondMessages
	switch {
	case err != nil:
		return
	case incoming.Header.Get("Upgrade") != "":
		// This sends Codex from its websocket to plain HTTP at once.
		w.WriteHeader(http.StatusUpgradeRequired)
		return
	case strings.HasSuffix(incoming.URL.Path, "/responses"):
		parse, respond = parseResponses, respondResponses
	case strings.HasSuffix(incoming.URL.Path, generateSuffix):
		parse, respond = parseGenerate, respondGenerate
	case !strings.HasSuffix(incoming.URL.Path, "/messages"):
		http.NotFound(w, incoming)
		return
	}
	if err := parse(r); err != nil {
		s.t.Errorf("the model server cannot read a request to %s: %v", incoming.URL.Path, err)
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	s.tick(func() { r.began, s.requests = s.clock, append(s.requests, r) })
	defer s.tick(func() { r.ended = s.clock })
	reply := s.handler(r)
	if f := reply.failure; f != nil && f.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(f.retryAfter.Seconds())))
	}
	respond(w, r, reply)
}

func (s *Server) tick(record func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clock++
	record()
	close(s.ticked)
	s.ticked = make(chan struct{})
}

// Requests lists the requests so far, oldest first.
func (s *Server) Requests() []*Request { return s.Matching(func(*Request) bool { return true }) }

// Matching lists the requests so far that match.
func (s *Server) Matching(match func(*Request) bool) []*Request {
	s.mu.Lock()
	requests := slices.Clone(s.requests)
	s.mu.Unlock()
	return slices.DeleteFunc(requests, func(r *Request) bool { return !match(r) })
}

// Await blocks until a matching request has arrived, and returns nil if ctx ends first.
func (s *Server) Await(ctx context.Context, match func(*Request) bool) *Request {
	for {
		s.mu.Lock()
		ticked := s.ticked
		s.mu.Unlock()
		if found := s.Matching(match); len(found) > 0 {
			return found[0]
		}
		select {
		case <-ticked:
		case <-ctx.Done():
			return nil
		}
	}
}
