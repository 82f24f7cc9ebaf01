package acp

import "encoding/json"

// protocolVersion is the only one that is spoken.
const protocolVersion = 1

type method string

const (
	initialize        method = "initialize"
	newSession        method = "session/new"
	loadSession       method = "session/load"
	prompt            method = "session/prompt"
	update            method = "session/update"
	requestPermission method = "session/request_permission"
)

// message is a JSON-RPC request, notification or response.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  method          `json:"method,omitempty"`
	Params  *params         `json:"params,omitempty"`
	Result  *result         `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

// params has the members of every method's parameters.
type params struct {
	ProtocolVersion int        `json:"protocolVersion,omitempty"`
	Capabilities    *struct{}  `json:"clientCapabilities,omitempty"`
	SessionID       string     `json:"sessionId,omitempty"`
	Dir             string     `json:"cwd,omitempty"`
	Servers         []struct{} `json:"mcpServers,omitzero"`
	Prompt          []content  `json:"prompt,omitempty"`

	Update   Update   `json:"update,omitzero"`
	ToolCall ToolCall `json:"toolCall,omitzero"`
	Options  []option `json:"options,omitempty"`
}

// result has the members of every method's result.
type result struct {
	ProtocolVersion int `json:"protocolVersion,omitempty"`
	Agent           struct {
		Version string `json:"version"`
	} `json:"agentInfo,omitzero"`
	SessionID  string     `json:"sessionId,omitempty"`
	StopReason StopReason `json:"stopReason,omitempty"`
	Usage      Usage      `json:"usage,omitzero"`

	Outcome outcome `json:"outcome,omitzero"`
}

type content struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type option struct {
	ID   string `json:"optionId"`
	Kind string `json:"kind"`
}

type outcome struct {
	Outcome string `json:"outcome"`
	Option  string `json:"optionId,omitempty"`
}

// Error is a request's failure.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    struct {
		Details string `json:"details"`
	} `json:"data,omitzero"`
}

// The codes that the protocol defines.
const (
	CodeLoginNeeded   = -32000
	codeUnknownMethod = -32601
)

// StopReason says why a turn ended.
type StopReason string

// The reasons that callers tell apart.
const (
	EndTurn   StopReason = "end_turn"
	MaxTokens StopReason = "max_tokens"
	Refusal   StopReason = "refusal"
)

// Usage is that of a whole turn. Input includes Cached; Output does not include Thought.
type Usage struct {
	Input   int `json:"inputTokens"`
	Cached  int `json:"cachedReadTokens"`
	Output  int `json:"outputTokens"`
	Thought int `json:"thoughtTokens"`
}

// UpdateKind says what an Update is about.
type UpdateKind string

// The kinds that callers tell apart.
const (
	MessageChunk UpdateKind = "agent_message_chunk"
	ThoughtChunk UpdateKind = "agent_thought_chunk"
	ToolBegan    UpdateKind = "tool_call"
	UsageUpdate  UpdateKind = "usage_update"
)

// Update is news of a turn under way.
type Update struct {
	ToolCall
	About UpdateKind `json:"sessionUpdate"`
	// Chunk is set for a message or a thought.
	Chunk content `json:"content"`
	// Used counts the tokens in the model's context.
	Used int `json:"used"`
}

// ToolKind says what a tool does.
type ToolKind string

// The kinds that callers tell apart.
const (
	Reads    ToolKind = "read"
	Searches ToolKind = "search"
	Edits    ToolKind = "edit"
	Executes ToolKind = "execute"
)

// ToolCall is a use of a tool.
type ToolCall struct {
	Title     string     `json:"title"`
	Kind      ToolKind   `json:"kind"`
	Locations []Location `json:"locations"`
}

// Location is a file that a tool touches.
type Location struct {
	Path string `json:"path"`
}
