package command_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/agent"
	"twofold/internal/agent/command"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/protocol"
)

const secret = "sk-not-a-real-key"

func scripted(script string) agent.Agent {
	return command.New("mine", config.Agent{
		Command: []string{"sh", "-c"}, Args: []string{script}, Env: map[string]string{"MY_API_KEY": secret},
	}, true)
}

func TestRequestReachesTheProgram(t *testing.T) {
	t.Parallel()
	request := agent.Request{
		Role: protocol.RoleCode, Model: `odd"prompt":"`, Access: agent.Write, Dir: t.TempDir(),
		Shared: strings.Repeat("€\"\n", 50_000), Prompt: "own", Input: protocol.Input{Task: "the task"},
	}
	response, err := scripted(`cat >request.json; echo "$MY_API_KEY $`+agent.NestedVariable+`"`).Call(t.Context(), request)
	if err != nil || string(response.Answer) != secret+" 1" {
		t.Fatalf("got %q, %v", response.Answer, err)
	}
	raw, _ := os.ReadFile(filepath.Join(request.Dir, "request.json"))
	var got protocol.CommandRequest
	if err := json.Unmarshal(raw, &got); err != nil {
		t.Fatal(err)
	}
	if got.Prompt != request.Shared+"own" {
		t.Error("the prompt changed on its way")
	}
	if got.Prompt = ""; got.Version != 1 || got.Role != request.Role || got.Model != request.Model || !got.Write ||
		got.Input.Task != "the task" || string(got.Schema) != string(protocol.Schema(request.Role)) {
		t.Errorf("got %+v", got)
	}
}

func TestAnswers(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script, answer string
		usage          protocol.Usage
	}{
		"none":           {script: "true"},
		"BOM and CRLF":   {script: `printf '\357\273\277{"a":1}\r\n'`, answer: `{"a":1}`},
		"never exits":    {script: `printf '%s' '{"a":"}\"'; sleep 0.1; printf '"}'; sleep 600`, answer: `{"a":"}\""}`},
		"child lingers":  {script: `sleep 600 & echo '{}'`, answer: `{}`},
		"two are kept":   {script: `echo '{}'; echo '{}'`, answer: "{}\n{}"},
		"usage":          {script: `echo '{"a":1,"usage":{"usd":0.5,"tokens":7}}'`, answer: `{"a":1}`, usage: protocol.Usage{USD: 0.5, Tokens: 7}},
		"unpriced usage": {script: `echo '{"usage":{"tokens":7}}'`, answer: `{}`, usage: protocol.Usage{Tokens: 7, UnpricedTokens: 7}},
		"fenced usage":   {script: `printf '~~~json\n{"usage":{"usd":2}}\n~~~\n'`, answer: `{}`, usage: protocol.Usage{USD: 2}},
		"fence, no exit": {script: `printf '~~~\n{}\n'; sleep 0.1; echo '~~~'; sleep 600`, answer: `{}`},
		"no refunds":     {script: `echo '{"usage":{"usd":-1}}'`, answer: `{"usage":{"usd":-1}}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			response, err := scripted(c.script).Call(t.Context(), agent.Request{Prompt: strings.Repeat("unread ", 100_000)})
			if err != nil || string(response.Answer) != c.answer || response.Usage != c.usage {
				t.Errorf("got %q, %+v, %v", response.Answer, response.Usage, err)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]struct {
		class   agent.Class
		kind    fault.Kind
		message string
		usd     float64
	}{
		"echo busy >&2; exit 75":             {agent.Transient, fault.Transient, "status 75: busy", 0},
		`echo '{"usage":{"usd":2}}'; exit 1`: {agent.Fatal, fault.Agent, "status 1", 2},
		"echo '{}'; kill -9 $$":              {agent.Fatal, fault.Agent, "status 137", 0},
		"cat /dev/zero":                      {agent.Fatal, fault.TooLarge, "16 MiB", 0},
	} {
		response, err := scripted(script).Call(t.Context(), agent.Request{})
		failure, ok := errors.AsType[*agent.Error](err)
		if !ok || failure.Class != want.class || failure.Fault.Kind != want.kind || !strings.Contains(err.Error(), want.message) ||
			len(response.Answer) > 0 || response.Usage.USD != want.usd {
			t.Errorf("%s: got %+v, %v", script, response, err)
		}
	}
}

func TestSecretsReachNoLogErrorOrScreen(t *testing.T) {
	t.Parallel()
	log := proc.NewTail(1000)
	var activities []string
	_, err := scripted(`echo "out $MY_API_KEY"; printf 'bad key sk-not-' >&2; sleep 0.1; echo a-real-key >&2; exit 1`).Call(t.Context(),
		agent.Request{Log: log, Progress: func(p agent.Progress) { activities = append(activities, p.Activity) }})
	if err == nil || !strings.HasSuffix(err.Error(), "bad key [redacted]") || !slices.Contains(activities, "bad key [redacted]") {
		t.Errorf("got %v and %q", err, activities)
	}
	if strings.Count(log.String(), "[redacted]") != 2 || strings.Contains(log.String(), "sk-") {
		t.Errorf("the log is %q", log)
	}
}

func TestCancellationIsTheContextsError(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := scripted("echo working >&2; sleep 600").Call(ctx, agent.Request{Progress: func(agent.Progress) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestInspect(t *testing.T) {
	t.Parallel()
	if check := scripted("").Inspect(t.Context(), agent.Read, agent.Repository{}).Checks[0]; check.Problem != nil || !filepath.IsAbs(check.Detail) {
		t.Errorf("got %+v", check)
	}
	missing := command.New("mine", config.Agent{Command: []string{"no-such-program"}}, true)
	if problem := missing.Inspect(t.Context(), agent.Read, agent.Repository{}).Checks[0].Problem; problem == nil || !strings.Contains(problem.Cure, "[roles]") {
		t.Errorf("got %+v", problem)
	}
}
