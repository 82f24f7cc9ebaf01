// Package modelserver is a scripted model on loopback. It speaks enough of the Anthropic Messages API
// and the OpenAI Responses API to drive the real Claude Code and Codex.
package modelserver

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Every reply reports this usage.
const (
	InputTokens  = 1000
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
	r := &Request{Header: incoming.Header, Body: body, server: s, ctx: ctx}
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
	respond(w, r, s.handler(r))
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
