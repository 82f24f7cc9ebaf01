package modelserver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"twofold/internal/protocol"
)

// Reply is what the model does next. Each works with every CLI unless it says otherwise.
type Reply struct {
	// note is prose, alone or before a tool call.
	note      string
	answer    string
	anthropic *toolCall
	openAI    *toolCall
	google    *toolCall
	failure   *failure
	ending    ending
	stop      string
}

type toolCall struct{ namespace, name, input string }

type failure struct {
	status        int
	code, message string
	resets        time.Time
	retryAfter    time.Duration
	inStream      bool
}

type ending int

const (
	whole ending = iota
	cut
	stalled
	silent
)

// Answer gives the structured answer. Nil lists are sent as empty ones, as the schemas ask.
func Answer[A protocol.Answer](answer A) Reply {
	return AnswerJSON(nullMember.ReplaceAllString(encode(answer), `$1":[]`))
}

// nullMember does not match within a string, where the quote would be escaped.
var nullMember = regexp.MustCompile(`(\w)":null`)

// AnswerJSON gives a JSON object as the structured answer, whether or not it fits the schema.
func AnswerJSON(answer string) Reply { return Reply{answer: answer} }

// Say ends the turn with prose, or with nothing at all if it is empty.
func Say(prose string) Reply { return Reply{note: prose} }

// After puts a message before the reply's tool call.
func (r Reply) After(note string) Reply {
	r.note = note
	return r
}

// Shell runs a command.
func Shell(command string) Reply {
	const yieldMillis = "30000"
	return Reply{
		anthropic: &toolCall{name: "Bash", input: encode(fields{"command": command})},
		openAI:    &toolCall{name: "exec_command", input: `{"cmd":` + encode(command) + `,"yield_time_ms":` + yieldMillis + `}`},
		google:    &toolCall{name: "run_shell_command", input: encode(fields{"command": command})},
	}
}

// ReadFile reads a file in the way that each CLI's reviewers do.
func ReadFile(path string) Reply {
	reply := Shell("cat '" + strings.ReplaceAll(path, "'", `'\''`) + "'")
	reply.anthropic = &toolCall{name: "Read", input: encode(fields{"file_path": path})}
	reply.google = &toolCall{name: "read_file", input: reply.anthropic.input}
	return reply
}

// WriteFile makes or replaces a file with the CLI's own editing tool. Codex always ends it with a newline.
func WriteFile(path, text string) Reply {
	added := "+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+")
	return Reply{
		anthropic: &toolCall{name: "Write", input: encode(fields{"file_path": path, "content": text})},
		openAI:    &toolCall{name: patchTool, input: "*** Begin Patch\n*** Add File: " + path + "\n" + added + "\n*** End Patch\n"},
		google:    &toolCall{name: "write_file", input: encode(fields{"file_path": path, "content": text})},
	}
}

// Spawn starts a Codex sub-agent in a role.
func Spawn(role, message string) Reply {
	input := fields{"task_name": strings.ReplaceAll(role, "-", "_"), "agent_type": role, "message": message, "fork_turns": "none"}
	return Reply{openAI: &toolCall{namespace: "collaboration", name: "spawn_agent", input: encode(input)}}
}

// AwaitSubAgent has Codex wait for a sub-agent's report.
func AwaitSubAgent() Reply {
	return Reply{openAI: &toolCall{namespace: "collaboration", name: "wait_agent", input: "{}"}}
}

// HTTPError fails the request. code is the API's name for the error, such as "overloaded_error" or "insufficient_quota".
func HTTPError(status int, code, message string) Reply {
	return Reply{failure: &failure{status: status, code: code, message: message}}
}

// RetryAfter has a failure ask for a pause of whole seconds.
func (r Reply) RetryAfter(pause time.Duration) Reply {
	asking := *r.failure
	asking.retryAfter = pause
	r.failure = &asking
	return r
}

// GeminiTool uses one of Gemini CLI's tools, with a JSON object as its arguments.
func GeminiTool(name, arguments string) Reply {
	return Reply{google: &toolCall{name: name, input: arguments}}
}

// StreamError fails the request after its stream has begun.
func StreamError(code, message string) Reply {
	return Reply{failure: &failure{code: code, message: message, inStream: true}}
}

// UsageLimit is a subscription's limit. Claude Code takes it for one only under a subscription login.
func UsageLimit(resets time.Time) Reply {
	return Reply{failure: &failure{status: http.StatusTooManyRequests, code: "usage_limit_reached", message: "usage limit reached", resets: resets}}
}

// Stop ends an Anthropic response for a reason such as "refusal" or "max_tokens".
func Stop(reason string) Reply { return Reply{note: "…", stop: reason} }

// Cut drops the connection before the reply's last event.
func (r Reply) Cut() Reply {
	r.ending = cut
	return r
}

// Stall begins a response and then sends nothing until the client gives up.
func Stall() Reply { return Reply{ending: stalled} }

// Hang sends nothing until the client gives up.
func Hang() Reply { return Reply{ending: silent} }

type fields map[string]string

func encode[T any](value T) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

// id is unique among the server's requests.
func (r *Request) id(prefix string) string { return prefix + strconv.Itoa(r.began) }

// events writes a stream of server-sent events.
type events struct{ w http.ResponseWriter }

func beginEvents(w http.ResponseWriter) events {
	w.Header().Set("Content-Type", "text/event-stream")
	return events{w}
}

// send takes the event's other members as JSON, each after a comma.
func (e events) send(kind, members string) {
	fmt.Fprintf(e.w, "event: %s\n", kind)
	e.sendData(fmt.Sprintf(`{"type":%q%s}`, kind, members))
}

func (e events) sendData(data string) {
	fmt.Fprintf(e.w, "data: %s\n\n", data)
	_ = http.NewResponseController(e.w).Flush() // A client that has left needs nothing more.
}

func sendJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}
