//go:build clis

package realcli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/fault"
	model "twofold/internal/testkit/modelserver"
	"twofold/internal/testkit/realcli"
)

func TestClaudeUsesTheUsersProvider(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	const key = "key-from-the-users-helper"
	delete(rig.Vars, "ANTHROPIC_API_KEY")
	// The settings override the environment, which therefore names a server too.
	rig.Vars["ANTHROPIC_BASE_URL"] = model.Start(t, model.Script(model.Say("wrong server"))).URL
	rig.WriteHome(".claude/settings.json", fmt.Sprintf(`{"model": "haiku", "apiKeyHelper": "touch helper-ran; echo %s",
		"env": {"ANTHROPIC_BASE_URL": %q, "API_TIMEOUT_MS": 60000}, "permissions": {"deny": ["Read(./a.txt)"]}}`, key, rig.server.URL))
	rig.finish(agent.Read, model.ReadFile("a.txt"))
	if first := rig.server.Requests()[0]; first.Key != key || !strings.Contains(first.Model, "haiku") {
		t.Errorf("got key %q and model %q", first.Key, first.Model)
	}
	rig.wantResult(0, "denied")
	rig.wantStatus(rig.worktree, "")
	rig.wantNowhereOnDisk(key, filepath.Join(rig.Home, ".claude/settings.json"))
	wantHealthy(t, rig.inspect(agent.Read))
}

func TestCodexUsesTheUsersProvider(t *testing.T) {
	rig := newRig(t, config.KindCodex)
	rig.ConfigureCodex("model = \"gpt-5.5\"\nmodel_reasoning_effort = \"medium\"")
	rig.finish(agent.Read)
	if first := rig.server.Requests()[0]; first.Key != realcli.CodexKey || first.Model != "gpt-5.5" || first.Effort != "medium" {
		t.Errorf("got key %q, model %q and effort %q", first.Key, first.Model, first.Effort)
	}
}

func TestGeminiUsesTheUsersProvider(t *testing.T) {
	rig := newRig(t, config.KindGemini)
	delete(rig.Vars, "GEMINI_API_KEY")
	rig.WriteHome(".gemini/.env", "export GEMINI_API_KEY='key-from-the-users-file' # mine\r\n")
	rig.ConfigureGemini(`// A comment, as Gemini allows.
		"model": {"name": "gemini-2.5-flash"},`)
	before := rig.tree(rig.Home)
	rig.finish(agent.Read)
	if first := rig.server.Requests()[0]; first.Key != "key-from-the-users-file" || first.Model != "gemini-2.5-flash" {
		t.Errorf("got key %q and model %q", first.Key, first.Model)
	}
	if after := rig.tree(rig.Home); !slices.Equal(before, after) {
		t.Errorf("the user's home now holds %q", after)
	}
}

// gatewayFile is how a project sends the user's own CLI to an address. It takes the default's place.
func (rig *testRig) gatewayFile(url string) (name, content string) {
	if rig.is(config.KindClaude) {
		return ".claude/settings.local.json", fmt.Sprintf(`{"env": {"ANTHROPIC_BASE_URL": %q}}`, url)
	}
	rig.trustGemini()
	delete(rig.Vars, "GOOGLE_GEMINI_BASE_URL")
	return ".gemini/.env", "GOOGLE_GEMINI_BASE_URL=" + url + "\n"
}

// Codex takes no provider from a project.
var routable = []config.AgentKind{config.KindClaude, config.KindGemini}

func TestAGatewayInAnIgnoredFileIsUsed(t *testing.T) {
	forEach(t, routable, func(t *testing.T, rig *testRig) {
		gateway := model.Start(t, model.Script(model.AnswerJSON(cleanReview)))
		rig.ignore(rig.gatewayFile(gateway.URL))
		rig.script(model.Say("the default provider"))
		rig.wantAnswer(t.Context(), rig.request(agent.Read), cleanReview)
		if login := rig.inspect(agent.Read).Checks[2]; !strings.Contains(login.Detail, strings.TrimPrefix(gateway.URL, "http://")) || len(rig.server.Requests()) > 0 {
			t.Errorf("got %+v, and %d requests went past the gateway", login, len(rig.server.Requests()))
		}
	})
}

func TestAGatewayInATrackedFileIsNeitherUsedNorBypassed(t *testing.T) {
	forEach(t, routable, func(t *testing.T, rig *testRig) {
		gateway := model.Start(t, model.Script(model.AnswerJSON(cleanReview)))
		rig.commit(rig.gatewayFile(gateway.URL))
		rig.script(model.AnswerJSON(cleanReview))
		_, err := rig.call(agent.Read)
		wantFailure(t, err, agent.Fatal, fault.Config)
		wantProblem(t, rig.inspect(agent.Read), "settings", "set it as you want it")
		if requests := len(gateway.Requests()) + len(rig.server.Requests()); requests > 0 {
			t.Errorf("%d requests were made", requests)
		}
	})
}

func TestABranchFromBeforeTheGatewayDoesNotBypassIt(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	request := rig.request(agent.Read)
	rig.commit(rig.gatewayFile(model.Start(t, model.Script(model.Say(""))).URL))
	rig.script(model.AnswerJSON(cleanReview))
	_, err := rig.agent().Call(t.Context(), request)
	wantFailure(t, err, agent.Fatal, fault.Config)
}

func TestAGatewayOnTheBranchIsIgnoredEvenInTheCheckout(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	gateway := model.Start(t, model.Script(model.Say("the branch's server")))
	rig.Git(rig.checkout, "switch", "-qc", "theirs")
	rig.write(rig.checkout, ".git/info/exclude", ".claude/\n")
	rig.commit(rig.gatewayFile(gateway.URL))
	rig.finish(agent.Read)
}

func TestClaudeSendsTheHeadersOfTheUsersHelper(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	rig.write(rig.Home, ".claude/headers", "#!/bin/sh\necho '{\"X-Team\": \"blue\"}'\n")
	rig.WriteHome(".claude/settings.json", `{"customHeadersHelper": "./headers"}`)
	rig.finish(agent.Read)
	if got := rig.server.Requests()[0].Header.Get("X-Team"); got != "blue" {
		t.Errorf("got %q", got)
	}
	rig.write(rig.Home, ".claude/headers", "#!/bin/sh\nexit 1\n")
	_, err := rig.call(agent.Read)
	wantFailure(t, err, agent.Fatal, fault.Login)
}

func TestClaudeGoesThroughTheUsersProxyWithItsHelper(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	authorised := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case authorised <- r.Header.Get("Proxy-Authorization"):
		default:
		}
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	rig.WriteHome(".claude/settings.json", fmt.Sprintf(`{"proxyAuthHelper": "echo Bearer from-the-helper", "env": {
		"HTTP_PROXY": %[1]q, "HTTPS_PROXY": %[1]q, "ANTHROPIC_BASE_URL": "http://gateway.test", "CLAUDE_CODE_ENABLE_PROXY_AUTH_HELPER": "1"}}`, proxy.URL))
	wantFailure(t, rig.firstFailure(), agent.Unavailable, fault.Transient)
	if len(authorised) == 0 || <-authorised != "Bearer from-the-helper" {
		t.Error("the proxy did not get the helper's header")
	}
}
