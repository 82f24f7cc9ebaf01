package codex

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/agent/stream"
	"twofold/internal/config"
	"twofold/internal/fault"
)

const (
	said      = `{"type":"item.completed","item":{"type":"agent_message","text":"answer"}}` + "\n"
	working   = `{"type":"item.started","item":{"type":"command_execution","command":"/bin/sh -c 'ls'","status":"in_progress"}}` + "\n"
	refused   = `{"type":"item.completed","item":{"type":"command_execution","aggregated_output":"bwrap: no\n","status":"failed"}}` + "\n"
	retrying  = `{"type":"error","message":"Reconnecting... 1/5"}` + "\n"
	completed = `{"type":"turn.completed","usage":{"input_tokens":7,"output_tokens":3}}` + "\n"
	limited   = `{"type":"turn.failed","error":{"message":"You’ve hit your usage limit. Or try again at Dec 28th, 2026 4:39 PM."}}` + "\n"
	overlong  = "<a line too long to read>\n"
)

var now = time.Date(2026, time.December, 25, 16, 0, 0, 0, time.FixedZone("east", 5*3600+1800))

func replay(output string, code int) (*transcript, *agent.Error) {
	seen := &transcript{fail: stream.Failures{Secrets: redact.New(nil)}, now: func() time.Time { return now }, onThread: func(string) {}}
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
	name, output, answer string
	code                 int
	kind                 fault.Kind
}{
	{name: "an answer after trouble", output: "banner\n" + retrying + working + overlong + said + completed, answer: "answer"},
	{name: "a note, then work, then silence", output: said + working + completed},
	{name: "a cut response, then silence", output: said + retrying + completed},
	{name: "exit 0 and no output", kind: fault.Agent},
	{name: "a turn that never completed", output: said, kind: fault.Agent},
	{name: "an answer and a failed exit", output: said + completed, code: 1, kind: fault.Agent},
	{name: "an answer given blind", output: working + refused + said + completed, kind: fault.Sandbox},
	{name: "an answer too long to read", output: said + overlong + completed, kind: fault.TooLarge},
	{name: "a message, then a limit", output: said + limited, code: 1, kind: fault.Transient},
}

func TestEndings(t *testing.T) {
	for _, c := range endings {
		seen, failure := replay(c.output, c.code)
		if c.kind == "" && (failure != nil || seen.message != c.answer) {
			t.Errorf("%s: got %q, %v", c.name, seen.message, failure)
		}
		if c.kind != "" && (failure == nil || failure.Fault.Kind != c.kind) {
			t.Errorf("%s: got %v", c.name, failure)
		}
	}
}

func TestResetTime(t *testing.T) {
	for said, want := range map[string]time.Duration{
		"try again at 5:39 PM.":                 100 * time.Minute,
		"Try again at Dec 26th, 2026 12:00 AM.": 8*time.Hour + time.Minute,
		"try again at Jan 1st, 2027 3:59 PM.":   7 * 24 * time.Hour,
		"try again at 25:00 PM.":                unknownReset,
		"try again later.":                      unknownReset,
	} {
		if got := resetTime(said, now).Sub(now); got != want {
			t.Errorf("%q: got %s, want %s", said, got, want)
		}
	}
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	for header, want := range map[string]time.Time{
		"90": now.Add(90 * time.Second), "1.5": now.Add(1500 * time.Millisecond), "": {}, "soon": {},
		now.Add(time.Hour).UTC().Format(http.TimeFormat): now.Add(time.Hour),
	} {
		if got := askedTime(header, now); !got.Equal(want) {
			t.Errorf("%q: got %s, want %s", header, got, want)
		}
	}
}

func TestOnlyKeysAreHiddenFromCommands(t *testing.T) {
	env := stream.Env{
		"GIT_CONFIG_KEY_0": "url.file:///mirror/.insteadOf", "TOKENIZERS_PARALLELISM": "false", "KEYBOARD": "us",
		"NPM_TOKEN": "short", "SIGNINGKEY": "0123456789abcdef01234567", "GATEWAY": "x",
	}
	user := userConfig{Providers: map[string]provider{"p": {KeyVariable: "GATEWAY"}}}
	if got, want := user.hiddenVariables(env), []string{"GATEWAY", "NPM_TOKEN", "SIGNINGKEY"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestConfigFlags(t *testing.T) {
	got := configFlags([]string{"--oss", "-c", "a=1", "--config=b=2", "--profile", "mine", "-p"})
	if want := []string{"-c", "a=1", "-c", "b=2", "-p", "mine"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProviderKeysAreSecretUnderAnyName(t *testing.T) {
	var user userConfig
	for _, layer := range []string{`model_providers.p = {env_key = "GATEWAY"}`, `model_providers.p.http_headers.X-Who = "Bearer second-value"`} {
		if err := user.overlay(layer); err != nil {
			t.Fatal(err)
		}
	}
	if got := redact.New(user.secrets(stream.Env{"GATEWAY": "first-value"})).String("first-value second-value"); got != "[redacted] [redacted]" {
		t.Errorf("got %q", got)
	}
}

func FuzzTranscript(f *testing.F) {
	for _, c := range endings {
		f.Add(c.output, c.code)
	}
	f.Fuzz(func(t *testing.T, output string, code int) {
		seen, failure := replay(output, code)
		if failure == nil && (code != 0 || !seen.completed || seen.failed) {
			t.Error("a turn that did not complete passed")
		}
		var unpriced *config.Price
		if usage := unpriced.Of(seen.tokens); usage.Tokens < 0 || failure != nil && failure.Fault.Cure == "" {
			t.Errorf("got %+v and %v", usage, failure)
		}
	})
}

func FuzzQuote(f *testing.F) {
	f.Add("/a b/\"wörk\".\\1\n🔒\x7f")
	f.Fuzz(func(t *testing.T, path string) {
		if !utf8.ValidString(path) {
			return
		}
		var got struct{ Projects map[string]string }
		if err := toml.Unmarshal([]byte("projects="+table(entry(path, quote(path)))), &got); err != nil || len(got.Projects) != 1 || got.Projects[path] != path {
			t.Errorf("got %q, %v", got.Projects, err)
		}
	})
}
