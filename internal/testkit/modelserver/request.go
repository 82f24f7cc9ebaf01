package modelserver

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"net/http"
	"strings"
	"time"

	"twofold/internal/protocol"
)

// API tells the CLIs apart.
type API string

// The APIs.
const (
	Anthropic API = "anthropic"
	OpenAI    API = "openai"
	Google    API = "google"
)

// Request is one request of a call. Each holds the whole conversation so far.
type Request struct {
	API    API
	Model  string
	Effort string
	// Role is told from the answer's schema, so it is RoleCode for fixers and provers too. A sub-agent has none.
	Role protocol.Role
	// Session is the same for all requests of one call. Gemini CLI sends none.
	Session  string
	SubAgent bool
	// Text is the system prompt and all messages, without tool calls and results.
	Text string
	// Results has the output of each tool call so far.
	Results []string
	// Key is the credential that was sent.
	Key    string
	Header http.Header
	Body   []byte
	// Cacheable is the tools and system prompt of an Anthropic request, up to the last cache marker among them.
	Cacheable string
	// At is when it arrived.
	At time.Time

	path         string
	streamed     bool
	server       *Server
	ctx          context.Context
	began, ended int
}

// Has says whether Text holds s.
func (r *Request) Has(s string) bool { return strings.Contains(r.Text, s) }

// Next picks the reply whose turn it is: one for each tool result so far, and then the last again.
func (r *Request) Next(replies ...Reply) Reply { return replies[min(len(r.Results), len(replies)-1)] }

// Await holds this request until a matching one has arrived. It returns nil if the client gives up first.
func (r *Request) Await(match func(*Request) bool) *Request { return r.server.Await(r.ctx, match) }

// Overlaps says whether the two were in flight together.
func (r *Request) Overlaps(other *Request) bool {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	return r.began < cmp.Or(other.ended, math.MaxInt) && other.began < cmp.Or(r.ended, math.MaxInt)
}

type schema struct {
	Properties map[string]json.RawMessage `json:"properties"`
}

func (s schema) role() protocol.Role {
	for property, role := range map[string]protocol.Role{
		"subtasks": protocol.RolePlan, "issues": protocol.RoleQA, "findings": protocol.RoleReview,
		"verdicts": protocol.RoleExamine, "replies": protocol.RoleReply,
	} {
		if s.Properties[property] != nil {
			return role
		}
	}
	if s.Properties["status"] != nil {
		return protocol.RoleCode
	}
	return ""
}

// content is a string or a list of parts, in both APIs.
type content []part

type part struct {
	Type   string          `json:"type"`
	Text   string          `json:"text"`
	Result content         `json:"content"`
	Marker json.RawMessage `json:"cache_control"`
	// Sealed is how Codex passes a message between agents.
	Sealed string `json:"encrypted_content"`
}

func (c *content) UnmarshalJSON(raw []byte) error {
	var plain string
	if json.Unmarshal(raw, &plain) == nil {
		*c = content{{Text: plain}}
		return nil
	}
	return json.Unmarshal(raw, (*[]part)(c))
}

func (c content) text() string {
	var joined strings.Builder
	for _, p := range c {
		if said := p.Text + p.Sealed; said != "" {
			joined.WriteString(said + "\n")
		}
	}
	return joined.String()
}

func bearer(header http.Header) string {
	return strings.TrimPrefix(header.Get("Authorization"), "Bearer ")
}
