package claude

import (
	"cmp"
	"context"
	"encoding/json"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
)

// Inspect implements agent.Agent.
func (a *Agent) Inspect(ctx context.Context, access agent.Access, repository agent.Repository) agent.Health {
	user, problem := a.loadUser(ctx, repository)
	env := a.environ(user)
	checks, ok := a.cli.Identify(ctx, env)
	if !ok {
		return agent.Health{Checks: checks}
	}
	if lacking := a.cli.RequireFlags(ctx, env, confiningFlags...); lacking != nil {
		return agent.Health{Checks: append(checks, agent.Check{Name: "flags", Problem: lacking})}
	}
	if problem != nil {
		return agent.Health{Checks: append(checks, agent.Check{Name: agent.SettingsCheck, Problem: problem})}
	}
	login, billing := a.checkLogin(ctx, env, user)
	checks = append(checks, login)
	if barred := user.barredTools(access); barred != "" {
		checks = append(checks, agent.Check{Name: agent.RulesCheck, Detail: "is denied " + barred})
	}
	if a.confines(access) {
		sandbox := agent.Check{Name: agent.SandboxCheck, Detail: "starts"}
		if err := probeSandbox(ctx, env, user, a.failures(env)); err != nil {
			sandbox = agent.Check{Name: agent.SandboxCheck, Problem: fault.From(err)}
		}
		checks = append(checks, sandbox)
	}
	return agent.Health{Checks: checks, Billing: billing}
}

// authStatus is the output of `claude auth status`, which makes no request: a wrong key passes.
type authStatus struct {
	LoggedIn     bool   `json:"loggedIn"`
	Method       string `json:"authMethod"`
	Provider     string `json:"apiProvider"`
	KeySource    string `json:"apiKeySource"`
	Subscription string `json:"subscriptionType"`
}

func (a *Agent) checkLogin(ctx context.Context, env stream.Env, user userSettings) (check agent.Check, billing string) {
	status, complaint := a.authStatus(ctx, env, user)
	if !status.LoggedIn {
		return agent.Check{Name: agent.LoginCheck, Problem: a.failures(env).Login(complaint, howToLogIn(a.cli.Name)).Fault}, ""
	}
	if status.KeySource == "ANTHROPIC_API_KEY" {
		// The status names only the credential that wins.
		if hidden, _ := a.authStatus(ctx, env.With(stream.Env{"ANTHROPIC_API_KEY": ""}), user); hidden.subscribed() {
			billing = "the API key in ANTHROPIC_API_KEY, not your subscription"
		}
	}
	return agent.Check{Name: agent.LoginCheck, Detail: status.String() + stream.Through(env["ANTHROPIC_BASE_URL"])}, billing
}

func (a *Agent) authStatus(ctx context.Context, env stream.Env, user userSettings) (status authStatus, complaint string) {
	reply, err := a.cli.Query(ctx, env, "--restricted", "--settings", loginSettings(user), "auth", "status")
	if err != nil || json.Unmarshal([]byte(reply.Stdout), &status) != nil {
		return authStatus{}, stream.Complaint(reply, err)
	}
	return status, ""
}

// loginSettings tells the status that there is a key helper, without putting its text on a command line.
func loginSettings(user userSettings) string {
	if user.provider.APIKeyHelper != "" {
		return `{"apiKeyHelper": "echo unused"}`
	}
	return "{}"
}

func (s authStatus) subscribed() bool { return s.Method == "claude.ai" || s.Method == "oauth_token" }

func (s authStatus) String() string {
	switch {
	case s.Method == "third_party":
		return s.Provider
	case s.KeySource != "":
		return "API key from " + s.KeySource
	case s.Method == "claude.ai":
		return cmp.Or(s.Subscription, "Claude") + " subscription"
	case s.Method == "oauth_token":
		return "token"
	}
	return s.Method
}
