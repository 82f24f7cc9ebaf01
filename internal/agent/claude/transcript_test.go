package claude

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/agent/stream"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/protocol"
)

const (
	began    = `{"type":"stream_event","event":{"type":"message_start","message":{"usage":{"input_tokens":7,"output_tokens":1}}}}` + "\n"
	answered = `{"type":"result","subtype":"success","is_error":false,"structured_output":{"a":1},"total_cost_usd":0.5,"usage":{"input_tokens":7,"output_tokens":3}}` + "\n"
	overlong = "<a line too long to read>\n"
)

var now = time.Unix(1000, 0)

func replay(output string, code int) (*transcript, *agent.Error) {
	seen := &transcript{fail: stream.Failures{Secrets: redact.New(nil)}, now: func() time.Time { return now }}
	for line := range strings.Lines(output) {
		if line == overlong {
			seen.Skip()
		} else if seen.Read([]byte(line)).Final {
			break
		}
	}
	return seen, seen.failure(stream.Ending{Code: code})
}

var endings = []struct {
	name, output string
	code         int
	class        agent.Class
	kind         fault.Kind // empty for an answer
}{
	{name: "an answer among unknown lines", output: "banner\n" + `{"type":"novel","message":"text"}` + "\n" + overlong + began + answered},
	{name: "exit 0 and no output", kind: fault.Agent},
	{name: "exit 0 and no result", output: began, kind: fault.Agent},
	{name: "an answer and a failed exit", output: answered, code: 1, kind: fault.Agent},
	{name: "an answer with no verdict", output: strings.Replace(answered, `false`, `"no"`, 1), kind: fault.Agent},
	{name: "an answer and an error", output: strings.Replace(answered, "false", "true", 1), kind: fault.Agent},
	{name: "killed", output: began, code: 137, class: agent.Transient, kind: fault.Agent},
	{name: "a result too long to read", output: began + overlong, kind: fault.TooLarge},
	{name: "no sandbox", code: 1, kind: fault.Sandbox,
		output: `{"type":"result","subtype":"error_during_execution","is_error":true,"startup_failure_reason":"sandbox_required_unavailable"}`},
	{name: "a warning about the limit, then a busy server", code: 1, class: agent.Unavailable, kind: fault.Transient,
		output: `{"type":"rate_limit_event","rate_limit_info":{"status":"allowed_warning","resetsAt":9}}` + "\n" +
			`{"type":"assistant","error":"rate_limit"}` + "\n" + `{"type":"result","subtype":"success","is_error":true}`},
}

func TestEndings(t *testing.T) {
	for _, c := range endings {
		seen, failure := replay(c.output, c.code)
		if c.kind == "" && (failure != nil || string(seen.answer()) != `{"a":1}`) {
			t.Errorf("%s: got %q, %v", c.name, seen.answer(), failure)
		}
		if c.kind != "" && (failure == nil || failure.Class != c.class || failure.Fault.Kind != c.kind) {
			t.Errorf("%s: got %v", c.name, failure)
		}
	}
}

func TestUsage(t *testing.T) {
	const totals = `{"type":"result","total_cost_usd":0.75,"usage":{"input_tokens":10},"modelUsage":{"m":{"inputTokens":30,"costBasis":"list"}}}`
	price := &config.Price{Input: new(1e6), Output: new(0.0)}
	for name, c := range map[string]struct {
		output string
		price  *config.Price
		before agent.SessionState
		want   protocol.Usage
	}{
		"no result":                     {output: began + began, want: protocol.Usage{Tokens: 16, UnpricedTokens: 16}},
		"no result, and a price":        {output: began, price: price, want: protocol.Usage{Tokens: 8, USD: 7}},
		"a model that it does not know": {output: strings.Replace(totals, "list", "unknown", 1), want: protocol.Usage{Tokens: 10, UnpricedTokens: 10}},
		"a resumed session":             {output: totals, before: agent.SessionState{USD: 0.5, Tokens: 20}, want: protocol.Usage{Tokens: 10, USD: 0.25}},
		"one that lost its totals":      {output: answered, before: agent.SessionState{USD: 0.25, Tokens: 20}, want: protocol.Usage{Tokens: 10, USD: 0.5}},
	} {
		if seen, _ := replay(c.output, 0); seen.usage(c.price, c.before) != c.want {
			t.Errorf("%s: got %+v, want %+v", name, seen.usage(c.price, c.before), c.want)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	for _, c := range endings {
		f.Add(c.output, c.code)
	}
	f.Add(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"ls"}}]}}`+"\n"+
		`{"type":"user","message":{"content":[{"tool_use_id":"1","is_error":true,"content":"Exit code 1\nbwrap: no"}]}}`+"\n"+answered, 0)
	f.Fuzz(func(t *testing.T, output string, code int) {
		seen, failure := replay(output, code)
		if failure == nil && len(seen.answer()) > 0 && (code != 0 || !strings.Contains(output, "false")) {
			t.Errorf("a call that did not succeed gave the answer %q", seen.answer())
		}
		if usage := seen.usage(nil, agent.SessionState{}); usage.USD < 0 || usage.Tokens < 0 || failure != nil && failure.Fault.Cure == "" {
			t.Errorf("got %+v and %v", usage, failure)
		}
	})
}

func TestAPauseOverTheLimitIsAUsageLimitThoughUnmarked(t *testing.T) {
	for _, c := range []struct {
		status             string
		paysExtra, isLimit bool
	}{{"rejected", false, true}, {"rejected", true, false}, {"allowed", false, false}} {
		seen, _ := replay(fmt.Sprintf(`{"type":"rate_limit_event","rate_limit_info":{"status":%q,"resetsAt":1800000000,"isUsingOverage":%t}}`, c.status, c.paysExtra), 0)
		effect := seen.Read([]byte(`{"type":"system","subtype":"api_retry","retry_delay_ms":90000,"error_status":429,"error":"rate_limit"}`))
		if effect.Halt != c.isLimit || (effect.Retry == nil) != c.isLimit || c.isLimit && seen.limited.Until.Unix() != 1800000000 {
			t.Errorf("%+v: got %+v and the limit %+v", c, effect, seen.limited)
		}
	}
}
