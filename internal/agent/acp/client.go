// Package acp is a client of the Agent Client Protocol that takes an agent through one turn.
//
// It confines nothing: whether an agent asks before it acts is up to that agent's configuration.
package acp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"twofold/internal/agent/stream"
)

// Turn is what is wanted of the agent.
type Turn struct {
	Dir string
	// Session is loaded if it is set. Otherwise a new one is made.
	Session string
	// Prompt may be empty, to see only whether a session can be had.
	Prompt string
}

// Handler is what the caller knows of one particular agent.
type Handler interface {
	// Began is told of the session, before the prompt is sent.
	Began(session string)
	// Updated gets the news of this turn, and none of the history that a loaded session replays.
	Updated(Update) stream.Effect
	Permits(ToolCall) bool
}

// Outcome is how far the exchange has come.
type Outcome struct {
	// Version is the agent's own.
	Version string
	// IsOver says that there is an Error or, if there was a prompt, a StopReason.
	IsOver     bool
	Error      *Error
	StopReason StopReason
	Usage      Usage
	// Skipped says that a message was too long to read.
	Skipped bool
}

// Client is a stream.Reader that writes the agent's input as it reads its output.
type Client struct {
	Outcome

	turn    Turn
	handler Handler
	input   *io.PipeWriter
	// pending is the method of the one request in flight, and sent its id.
	pending method
	sent    int
}

// Open returns a client, and what the agent must be given as its input.
func Open(turn Turn, handler Handler) (*Client, io.ReadCloser) {
	output, input := io.Pipe()
	c := &Client{turn: turn, handler: handler, input: input}
	// It is offered no files, terminal or servers of the client's.
	c.request(initialize, params{ProtocolVersion: protocolVersion, Capabilities: &struct{}{}})
	return c, output
}

// Read implements stream.Reader.
func (c *Client) Read(line []byte) stream.Effect {
	var m message
	// A member changes its type from one kind of update to another; the rest are still decoded.
	if err := json.Unmarshal(line, &m); err != nil {
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); !mistyped {
			return stream.Effect{}
		}
	}
	given := *cmp.Or(m.Params, &params{})
	switch {
	case m.Method == update && c.pending == prompt:
		return c.handler.Updated(given.Update)
	case m.Method == update:
		return stream.Effect{Noise: true}
	case m.Method == requestPermission:
		c.send(message{ID: m.ID, Result: &result{Outcome: c.decide(given)}})
	case m.Method != "" && m.ID != nil:
		c.send(message{ID: m.ID, Error: &Error{Code: codeUnknownMethod, Message: "not offered"}})
	case m.Method == "" && string(m.ID) == strconv.Itoa(c.sent):
		c.Error = m.Error
		return c.advance(*cmp.Or(m.Result, &result{}))
	}
	return stream.Effect{}
}

// Skip implements stream.Reader.
func (c *Client) Skip() { c.Skipped = true }

// advance takes the response to the pending request, and makes the next.
func (c *Client) advance(answer result) stream.Effect {
	switch {
	case c.Error != nil:
	case c.pending == initialize && answer.ProtocolVersion != protocolVersion:
		c.Error = &Error{Message: fmt.Sprintf("it speaks version %d of the Agent Client Protocol, not %d", answer.ProtocolVersion, protocolVersion)}
	case c.pending == initialize:
		c.Version = answer.Agent.Version
		c.openSession()
		return stream.Effect{}
	case c.pending != prompt && c.turn.Prompt != "":
		session := cmp.Or(c.turn.Session, answer.SessionID)
		c.handler.Began(session)
		c.request(prompt, params{SessionID: session, Prompt: []content{{Type: "text", Text: c.turn.Prompt}}})
		return stream.Effect{}
	}
	c.IsOver = true
	c.StopReason = answer.StopReason
	c.Usage = answer.Usage
	_ = c.input.Close() // An agent exits at the end of its input.
	return stream.Effect{Final: true}
}

func (c *Client) openSession() {
	opening := newSession
	if c.turn.Session != "" {
		opening = loadSession
	}
	c.request(opening, params{SessionID: c.turn.Session, Dir: c.turn.Dir, Servers: []struct{}{}})
}

// decide never picks an option that the agent would remember.
func (c *Client) decide(asked params) outcome {
	wanted := "reject_once"
	if c.pending == prompt && c.handler.Permits(asked.ToolCall) {
		wanted = "allow_once"
	}
	for _, offered := range asked.Options {
		if offered.Kind == wanted {
			return outcome{Outcome: "selected", Option: offered.ID}
		}
	}
	return outcome{Outcome: "cancelled"}
}

func (c *Client) request(name method, given params) {
	c.sent++
	c.pending = name
	c.send(message{ID: json.RawMessage(strconv.Itoa(c.sent)), Method: name, Params: &given})
}

// send does not wait, since the agent may not read until its own output has been read.
// Each message answers one of the agent's, so their order does not matter.
func (c *Client) send(m message) {
	m.Version = "2.0"
	go func() { _ = json.NewEncoder(c.input).Encode(m) }() // An agent that has gone needs nothing more.
}
