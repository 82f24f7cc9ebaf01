package realcli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/claude"
	"twofold/internal/agent/codex"
	"twofold/internal/config"
	"twofold/internal/fault"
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
	forBoth(t, func(t *testing.T, rig *testRig) {
		health := rig.agent().Inspect(t.Context(), agent.Write)
		wantHealthy(t, health)
		if len(health.Checks) != 4 || !slices.Contains([]string{claude.Version, codex.Version}, health.Checks[1].Detail) {
			t.Errorf("got %+v", health.Checks)
		}
		if health.Billing != "" || len(rig.server.Requests()) > 0 {
			t.Errorf("got billing %q and %d requests", health.Billing, len(rig.server.Requests()))
		}
	})
}

func TestMissingProgram(t *testing.T) {
	forBoth(t, func(t *testing.T, rig *testRig) {
		rig.Uninstall(string(rig.settings.Kind))
		wantProblem(t, rig.agent().Inspect(t.Context(), agent.Read), "program", "[roles]")
		_, err := rig.call(agent.Read)
		wantFailure(t, err, agent.Fatal, fault.Environment)
	})
}

func TestMissingKey(t *testing.T) {
	forBoth(t, func(t *testing.T, rig *testRig) {
		delete(rig.Vars, "ANTHROPIC_API_KEY")
		delete(rig.Vars, "SCRIPTED_API_KEY")
		wantProblem(t, rig.agent().Inspect(t.Context(), agent.Read), "login", "[roles]")
		_, err := rig.call(agent.Read)
		wantFailure(t, err, agent.Fatal, fault.Login)
	})
}

func TestBrokenUserSettings(t *testing.T) {
	forBoth(t, func(t *testing.T, rig *testRig) {
		rig.WriteHome(".claude/settings.json", "{broken")
		rig.ConfigureCodex("broken")
		wantProblem(t, rig.agent().Inspect(t.Context(), agent.Read), "settings", "correct")
	})
}

func TestClaudeReadersNeedNoSandbox(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	needBubblewrap(t)
	rig.Uninstall("socat")
	wantHealthy(t, rig.agent().Inspect(t.Context(), agent.Read))
	wantProblem(t, rig.agent().Inspect(t.Context(), agent.Run), "sandbox", "socat")
}

func TestClaudeKeyOverridesSubscription(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	rig.Vars["CLAUDE_CODE_OAUTH_TOKEN"] = realcli.ClaudeToken
	if billing := rig.agent().Inspect(t.Context(), agent.Read).Billing; !strings.Contains(billing, "ANTHROPIC_API_KEY") {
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
	wantProblem(t, rig.agent().Inspect(t.Context(), agent.Read), "login", "codex login")

	rig.Vars["CODEX_API_KEY"] = realcli.CodexKey
	wantHealthy(t, rig.agent().Inspect(t.Context(), agent.Read))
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
	health := rig.agent().Inspect(t.Context(), agent.Read)
	wantHealthy(t, health)
	if !strings.Contains(health.Billing, "CODEX_API_KEY") {
		t.Errorf("got %q", health.Billing)
	}
}
