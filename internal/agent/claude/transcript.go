package claude

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
)

// transcript is what the events of one call add up to.
type transcript struct {
	dir  string
	fail stream.Failures
	now  func() time.Time

	result *event
	// skipped says that the latest line was too long to read.
	skipped bool
	// apiError is the class that Claude Code gave to the failure of the latest request.
	apiError string
	limit    limit
	// limited is set if the call was halted at a usage limit.
	limited *agent.Error
	// lastPause came before the latest repeat of the latest request.
	lastPause time.Duration

	// earlier counts the tokens of finished responses; current, those of the one under way.
	earlier, current tokens

	shellCalls map[string]bool
	commands   stream.Commands
}

// Read implements stream.Reader.
func (t *transcript) Read(line []byte) stream.Effect {
	t.skipped = false
	var e event
	// Some fields change their type from one kind of event to another; the rest are still decoded.
	if err := json.Unmarshal(line, &e); err != nil {
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); !mistyped {
			return stream.Effect{}
		}
	}
	switch e.Type {
	case "stream_event":
		return stream.Effect{Noise: true, Progress: t.partial(e)}
	case "assistant":
		return stream.Effect{Progress: t.said(e)}
	case "user":
		t.toolResults(e.Message.Content)
	case "rate_limit_event":
		t.limit = e.Limit
	case "system":
		if e.Subtype == "api_retry" {
			return t.retrying(e)
		}
	case "result":
		t.result = &e
		return stream.Effect{Final: true}
	}
	return stream.Effect{}
}

// Skip implements stream.Reader.
func (t *transcript) Skip() { t.skipped = true }

func (t *transcript) partial(e event) *agent.Progress {
	switch e.Event.Type {
	case "message_start":
		t.earlier = t.earlier.plus(t.current)
		t.current = e.Event.Message.Usage
		return t.progress("thinking")
	case "message_delta":
		t.current.Output = e.Event.Usage.Output
	}
	return t.progress(e.Event.Block.activity(t.dir))
}

func (t *transcript) said(e event) *agent.Progress {
	t.apiError = e.Error
	if e.Error != "" {
		return nil // Claude Code wrote this message, not the model.
	}
	activity := ""
	for _, b := range e.Message.Content {
		activity = b.activity(t.dir)
		if b.Name == "Bash" {
			if t.shellCalls == nil {
				t.shellCalls = map[string]bool{}
			}
			t.shellCalls[b.ID] = true
		}
	}
	return t.progress(activity)
}

func (t *transcript) toolResults(blocks []block) {
	t.lastPause = 0
	for _, b := range blocks {
		if !t.shellCalls[b.ToolUseID] {
			continue
		}
		delete(t.shellCalls, b.ToolUseID)
		output := b.Output
		if strings.HasPrefix(output, "Exit code ") {
			_, output, _ = strings.Cut(output, "\n")
		}
		t.commands.Saw(b.IsError, output)
	}
}

func (t *transcript) progress(activity string) *agent.Progress {
	return &agent.Progress{Activity: activity, Tokens: t.earlier.plus(t.current).total()}
}

// answer is empty if the model ended its turn without a valid one.
func (t *transcript) answer() []byte {
	if !t.succeeded() {
		return nil
	}
	return t.result.Answer
}

// succeeded wants a plain false: a missing or mistyped verdict is no success.
func (t *transcript) succeeded() bool {
	return t.result != nil && t.result.Subtype == "success" && string(t.result.IsError) == "false"
}
