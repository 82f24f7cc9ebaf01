package codex

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/config"
)

// event is one line of output.
type event struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Thread  string `json:"thread_id"`
	Item    item   `json:"item"`
	Error   struct {
		Message string `json:"message"`
	} `json:"error"`
	Usage struct {
		// These are of the whole thread. Input includes Cached, and Output the reasoning.
		Cached int `json:"cached_input_tokens"`
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	} `json:"usage"`
}

type item struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Status  string `json:"status"`
	Command string `json:"command"`
	Output  string `json:"aggregated_output"`
	Changes []struct {
		Path string `json:"path"`
	} `json:"changes"`
}

// transcript is what the events of one call add up to.
type transcript struct {
	dir  string
	fail stream.Failures
	now  func() time.Time
	// resumed is the thread that was asked for, if any. onThread is told of the one that has begun.
	resumed  string
	onThread func(id string)
	// isStranger says that it is another, which knows nothing of the job.
	isStranger bool

	completed, failed bool
	// complaint is Codex's account of a failed turn.
	complaint string
	// message is the model's last, unless it went on working after it.
	message string
	// skipped says that a line too long to read came after it.
	skipped bool
	// asked is the time that the latest response named for the next request.
	asked    time.Time
	tokens   config.Tokens
	commands stream.Commands
}

// Read implements stream.Reader.
func (t *transcript) Read(line []byte) stream.Effect {
	var e event
	if err := json.Unmarshal(line, &e); err != nil {
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); !mistyped {
			return stream.Effect{}
		}
	}
	switch e.Type {
	case "thread.started":
		t.isStranger = t.resumed != "" && e.Thread != t.resumed
		t.onThread(e.Thread)
		return stream.Effect{Halt: t.isStranger}
	case "item.started", "item.updated", "item.completed":
		return stream.Effect{Progress: t.item(e.Item, e.Type == "item.started")}
	case "error":
		if strings.HasPrefix(e.Message, "Reconnecting") {
			// What a broken response had said so far is no answer.
			t.message = ""
		}
	case "turn.completed":
		t.completed = true
		t.tokens = config.Tokens{Input: e.Usage.Input - e.Usage.Cached, Cached: e.Usage.Cached, Output: e.Usage.Output}
		return stream.Effect{Final: true}
	case "turn.failed":
		t.failed = true
		t.complaint = e.Error.Message
		return stream.Effect{Final: true}
	}
	return stream.Effect{}
}

// Skip implements stream.Reader.
func (t *transcript) Skip() { t.skipped = true }

func (t *transcript) item(it item, started bool) *agent.Progress {
	switch it.Type {
	case "error":
		return nil // A warning from Codex, not from the model.
	case "agent_message":
		t.message = it.Text
		t.skipped = false
		return &agent.Progress{Activity: "writing"}
	case "reasoning", "todo_list":
		return &agent.Progress{Activity: "thinking"}
	}
	if started {
		t.message = ""
	} else if it.Type == "command_execution" && it.Status != "in_progress" {
		t.commands.Saw(it.Status != "completed", it.Output)
	}
	return &agent.Progress{Activity: it.activity(t.dir)}
}

func (it item) activity(dir string) string {
	switch {
	case it.Command != "":
		// The command is wrapped as in `/bin/bash -c 'go test'`.
		if words := strings.SplitN(it.Command, " ", 3); len(words) == 3 && (words[1] == "-c" || words[1] == "-lc") {
			return "running " + unquote(words[2])
		}
		return "running " + it.Command
	case len(it.Changes) > 0:
		return "editing " + strings.TrimPrefix(it.Changes[0].Path, dir+string(filepath.Separator))
	case it.Type == "collab_tool_call":
		return "waiting for its sub-agents"
	}
	return ""
}

func unquote(word string) string {
	if last := len(word) - 1; last > 0 && word[0] == word[last] && (word[0] == '\'' || word[0] == '"') {
		return word[1:last]
	}
	return word
}
