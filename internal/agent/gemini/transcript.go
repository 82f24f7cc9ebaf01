package gemini

import (
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/acp"
	"twofold/internal/agent/stream"
	"twofold/internal/config"
	"twofold/internal/protocol"
)

// transcript is what the updates of one turn add up to.
type transcript struct {
	request agent.Request
	fail    stream.Failures
	now     func() time.Time

	// message is the text of the model's latest response, unless it went on working after it.
	message strings.Builder
	// isWhole says that this response has ended, so that any more text begins another.
	isWhole bool
	// counted is the tokens of the responses so far.
	counted int
	outcome acp.Outcome
}

// Began implements acp.Handler.
func (t *transcript) Began(session string) { t.request.SaveSession(agent.SessionState{ID: session}) }

// retryNotice is a thought that Gemini writes itself. The model's begin with two stars.
var retryNotice = regexp.MustCompile(`(?s)^\[Retry \d+/\d+\] (.*)\. Retrying in (\d+s)\.\.\.$`)

// Updated implements acp.Handler.
func (t *transcript) Updated(update acp.Update) stream.Effect {
	switch update.About {
	case acp.MessageChunk:
		t.dropIfWhole()
		if t.message.Len() <= protocol.MaxAnswerBytes {
			t.message.WriteString(update.Chunk.Text)
		}
		return t.progress("writing")
	case acp.ThoughtChunk:
		return t.thought(update.Chunk.Text)
	case acp.UsageUpdate:
		t.dropIfWhole()
		t.isWhole = true
		t.counted += max(0, update.Used)
		return t.progress("")
	case acp.ToolBegan:
		t.message.Reset()
		return t.progress(activity(update.ToolCall))
	}
	return stream.Effect{}
}

func (t *transcript) dropIfWhole() {
	if t.isWhole {
		t.message.Reset()
		t.isWhole = false
	}
}

func (t *transcript) thought(said string) stream.Effect {
	if strings.HasPrefix(said, "**") {
		t.dropIfWhole()
		return t.progress("thinking")
	}
	// What a broken response had said so far is no answer.
	t.message.Reset()
	notice := retryNotice.FindStringSubmatch(said)
	if notice == nil {
		return stream.Effect{}
	}
	pause, _ := time.ParseDuration(notice[2]) // Only a number too large could fail.
	return stream.Effect{Retry: t.fail.Unavailable(inWords(notice[1]), t.now().Add(pause))}
}

func (t *transcript) progress(activity string) stream.Effect {
	return stream.Effect{Progress: &agent.Progress{Activity: activity, Tokens: t.counted}}
}

func activity(call acp.ToolCall) string {
	verbs := map[acp.ToolKind]string{acp.Reads: "reading ", acp.Searches: "searching ", acp.Edits: "editing ", acp.Executes: "running "}
	return verbs[call.Kind] + call.Title
}

// Permits implements acp.Handler. Reading needs no permission, unless the user has restricted it.
func (t *transcript) Permits(call acp.ToolCall) bool {
	if call.Kind == acp.Executes {
		return t.request.Access >= agent.Run
	}
	if call.Kind != acp.Edits || t.request.Access < agent.Write || len(call.Locations) == 0 {
		return false
	}
	for _, file := range call.Locations {
		inner, err := filepath.Rel(t.request.Dir, file.Path)
		first, _, _ := strings.Cut(inner, string(filepath.Separator))
		if err != nil || !filepath.IsLocal(inner) || strings.EqualFold(first, ".git") {
			return false
		}
	}
	return true
}

// tokens takes those of a turn that did not end for input, as most are.
func (t *transcript) tokens() config.Tokens {
	used := t.outcome.Usage
	if used == (acp.Usage{}) {
		return config.Tokens{Input: t.counted}
	}
	return config.Tokens{Input: used.Input - used.Cached, Cached: used.Cached, Output: used.Output + used.Thought}
}
