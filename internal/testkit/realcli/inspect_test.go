//go:build clis

package realcli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/fault"
	model "twofold/internal/testkit/modelserver"
	"twofold/internal/testkit/realcli"
)

func wantHealthy(t *testing.T, health agent.Health) {
	t.Helper()
	for _, check := range health.Checks {
		if check.Problem != nil {
			t.Errorf("%s: %v", check.Name, check.Problem)
		}
	}
}

func wantProblem(t *testing.T, health agent.Health, name, cure string) {
	t.Helper()
	if !slices.ContainsFunc(health.Checks, func(c agent.Check) bool {
		return c.Name == name && c.Problem != nil && strings.Contains(c.Problem.Cure, cure)
	}) {
		t.Errorf("got %+v, want a %s problem whose cure holds %q", health.Checks, name, cure)
	}
}

func TestInspectCallsNoModel(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		health := rig.inspect(agent.Read)
		wantHealthy(t, health)
		if !strings.HasPrefix(health.Checks[1].Detail, realcli.Version(rig.settings.Kind)) || health.Checks[2].Name != agent.LoginCheck {
			t.Errorf("got %+v", health.Checks)
		}
		if health.Billing != "" || len(rig.server.Requests()) > 0 {
			t.Errorf("got billing %q and %d requests", health.Billing, len(rig.server.Requests()))
		}
	})
}

func TestMissingProgram(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		rig.Uninstall(string(rig.settings.Kind))
		wantProblem(t, rig.inspect(agent.Read), "program", "[roles]")
		_, err := rig.call(agent.Read)
		wantFailure(t, err, agent.Fatal, fault.Environment)
	})
}

func TestMissingKey(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		delete(rig.Vars, "ANTHROPIC_API_KEY")
		delete(rig.Vars, "SCRIPTED_API_KEY")
		delete(rig.Vars, "GEMINI_API_KEY")
		rig.ConfigureGemini(`"security": {"auth": {"selectedType": "gemini-api-key"}},`) // A gateway needs none.
		wantProblem(t, rig.inspect(agent.Read), "login", "[roles]")
		_, err := rig.call(agent.Read)
		wantFailure(t, err, agent.Fatal, fault.Login)
	})
}

func TestClaudeStartedByClaudeNamesTheHiddenToken(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	delete(rig.Vars, "ANTHROPIC_API_KEY")
	rig.Vars["CLAUDECODE"] = "1"
	wantProblem(t, rig.inspect(agent.Read), "login", "CLAUDE_CODE_OAUTH_TOKEN")
}

// rewriteArguments puts a script before the CLI, which makes it behave as another version might.
func (rig *testRig) rewriteArguments(from, to string) {
	script := fmt.Sprintf(`for arg; do shift; set -- "$@" "$(printf %%s "$arg" | sed 's/^%s/%s/')"; done; exec "$0" "$@"`, from, to)
	rig.settings.Command = []string{"sh", "-c", script, string(rig.settings.Kind)}
}

func TestACLIThatRefusesAConfiningFlagIsRefusedByName(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		flag := map[config.AgentKind]string{config.KindClaude: "restricted", config.KindCodex: "ignore-rules", config.KindGemini: "admin-policy"}[rig.settings.Kind]
		rig.rewriteArguments("--"+flag, "--gone-"+flag)
		rig.script(model.AnswerJSON(cleanReview))
		_, err := rig.call(agent.Read)
		failure := wantFailure(t, err, agent.Fatal, fault.Agent)
		if !strings.Contains(failure.Error(), flag) || !strings.Contains(failure.Fault.Cure, "npm install") || len(rig.server.Requests()) > 0 {
			t.Errorf("got %+v after %d requests", failure.Fault, len(rig.server.Requests()))
		}
		if !slices.ContainsFunc(rig.inspect(agent.Read).Checks, func(c agent.Check) bool { return c.Problem != nil && strings.Contains(c.Problem.Message, flag) }) {
			t.Errorf("got %+v", rig.inspect(agent.Read).Checks)
		}
	})
}

func TestACodexThatIgnoresItsProfileIsRefused(t *testing.T) {
	rig := newRig(t, config.KindCodex)
	rig.ConfigureCodex(`sandbox_mode = "danger-full-access"`)
	rig.rewriteArguments("\\(default_\\)*permissions", "forgotten_&")
	rig.script(model.AnswerJSON(cleanReview))
	_, err := rig.call(agent.Read)
	if failure := wantFailure(t, err, agent.Fatal, fault.Sandbox); !strings.Contains(failure.Error(), "default_permissions") || len(rig.server.Requests()) > 0 {
		t.Errorf("got %v after %d requests", err, len(rig.server.Requests()))
	}
}

func TestGeminiRunsNoCommandUnlessTheSandboxIsOff(t *testing.T) {
	rig := newRig(t, config.KindGemini)
	wantProblem(t, rig.inspect(agent.Run), "sandbox", "sandbox = false")
	_, err := rig.call(agent.Write)
	wantFailure(t, err, agent.Fatal, fault.Sandbox)
}

func TestBrokenUserSettings(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		rig.WriteHome(".claude/settings.json", "{broken")
		rig.ConfigureCodex("broken")
		rig.ConfigureGemini("broken")
		wantProblem(t, rig.inspect(agent.Read), "settings", "correct")
	})
}

func TestClaudeReadersNeedNoSandbox(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	needBubblewrap(t)
	rig.Uninstall("socat")
	wantHealthy(t, rig.inspect(agent.Read))
	wantProblem(t, rig.inspect(agent.Run), "sandbox", "socat")
}

func TestClaudeKeyOverridesSubscription(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	rig.Vars["CLAUDE_CODE_OAUTH_TOKEN"] = realcli.ClaudeToken
	if billing := rig.inspect(agent.Read).Billing; !strings.Contains(billing, "ANTHROPIC_API_KEY") {
		t.Errorf("got %q", billing)
	}
	rig.finish(agent.Read)
	if key := rig.server.Requests()[0].Key; key != realcli.ClaudeKey {
		t.Errorf("%q was billed", key)
	}
}

func TestCodexBuiltInProvider(t *testing.T) {
	rig := newRig(t, config.KindCodex)
	rig.WriteHome(".codex/config.toml", "analytics.enabled = false\nfeatures.plugins = false\nopenai_base_url = \""+rig.server.URL+"/v1\"\n")
	wantProblem(t, rig.inspect(agent.Read), "login", "codex login")

	rig.Vars["CODEX_API_KEY"] = realcli.CodexKey
	wantHealthy(t, rig.inspect(agent.Read))
	rig.finish(agent.Read)
	if key := rig.server.Requests()[0].Key; key != realcli.CodexKey {
		t.Errorf("got the key %q", key)
	}
}

func TestCodexKeyOverridesSubscription(t *testing.T) {
	rig := newRig(t, config.KindCodex)
	rig.WriteHome(".codex/config.toml", fmt.Sprintf("analytics.enabled = false\nfeatures.plugins = false\nopenai_base_url = %[1]q\nchatgpt_base_url = %[1]q\n", rig.server.URL))
	const emptyToken = "e30.e30.e30"
	rig.WriteHome(".codex/auth.json", fmt.Sprintf(`{"auth_mode": "chatgpt", "last_refresh": %q,
		"tokens": {"id_token": %[2]q, "access_token": %[2]q, "refresh_token": "dummy", "account_id": "dummy"}}`, time.Now().Format(time.RFC3339), emptyToken))
	rig.Vars["CODEX_API_KEY"] = realcli.CodexKey
	health := rig.inspect(agent.Read)
	wantHealthy(t, health)
	if !strings.Contains(health.Billing, "CODEX_API_KEY") {
		t.Errorf("got %q", health.Billing)
	}
}
