package claude

import (
	"encoding/json"
	"path/filepath"
	"strings"
)

// event is one line of output. Each type fills in only some of the fields.
type event struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`

	// stream_event
	Event struct {
		Type    string  `json:"type"`
		Message message `json:"message"`
		Block   block   `json:"content_block"`
		Usage   tokens  `json:"usage"`
	} `json:"event"`

	// assistant, user
	Message message `json:"message"`
	Error   string  `json:"error"`

	// system/api_retry
	RetryMillis float64   `json:"retry_delay_ms"`
	ErrorStatus int       `json:"error_status"`
	UsageLimit  *struct{} `json:"usage_limit"`

	// rate_limit_event
	Limit limit `json:"rate_limit_info"`

	// result
	IsError        json.RawMessage `json:"is_error"`
	Result         string          `json:"result"`
	Errors         []string        `json:"errors"`
	Answer         json.RawMessage `json:"structured_output"`
	TerminalReason string          `json:"terminal_reason"`
	StopReason     string          `json:"stop_reason"`
	StartupFailure string          `json:"startup_failure_reason"`
	Status         int             `json:"api_error_status"`
	USD            float64         `json:"total_cost_usd"`
	Usage          tokens          `json:"usage"`
	// USD and Models also cover the earlier tries of a resumed session, as far as it has kept them. Usage does not.
	Models map[string]modelUsage `json:"modelUsage"`
}

type modelUsage struct {
	Input      int    `json:"inputTokens"`
	Output     int    `json:"outputTokens"`
	CacheWrite int    `json:"cacheCreationInputTokens"`
	CacheRead  int    `json:"cacheReadInputTokens"`
	CostBasis  string `json:"costBasis"`
}

type limit struct {
	Status         string `json:"status"`
	ResetsAt       int64  `json:"resetsAt"`
	IsUsingOverage bool   `json:"isUsingOverage"`
}

type message struct {
	Content []block `json:"content"`
	Usage   tokens  `json:"usage"`
}

type block struct {
	Type  string `json:"type"`
	ID    string `json:"id"`
	Name  string `json:"name"`
	Input struct {
		FilePath string `json:"file_path"`
		Pattern  string `json:"pattern"`
		Command  string `json:"command"`
	} `json:"input"`

	// tool_result
	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
	Output    string `json:"content"`
}

type tokens struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
}

func (t tokens) total() int { return max(0, t.Input+t.Output+t.CacheWrite+t.CacheRead) }

func (t tokens) plus(other tokens) tokens {
	return tokens{Input: t.Input + other.Input, Output: t.Output + other.Output, CacheWrite: t.CacheWrite + other.CacheWrite, CacheRead: t.CacheRead + other.CacheRead}
}

// activity says in a few words what the model does with this block.
func (b block) activity(dir string) string {
	file := strings.TrimPrefix(b.Input.FilePath, dir+string(filepath.Separator))
	switch {
	case b.Type == "thinking":
		return "thinking"
	case b.Name == "StructuredOutput":
		return "answering"
	case b.Name == "Read" && file != "":
		return "reading " + file
	case file != "":
		return "editing " + file
	case b.Input.Pattern != "":
		return "searching for " + b.Input.Pattern
	case b.Input.Command != "":
		return "running " + b.Input.Command
	}
	return ""
}
