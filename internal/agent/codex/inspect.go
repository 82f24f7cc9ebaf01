package codex

import (
	"cmp"
	"context"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
)

// Inspect implements agent.Agent. Codex reads files with shell commands, so every access needs the sandbox.
func (a *Agent) Inspect(ctx context.Context, _ agent.Access, _ agent.Repository) agent.Health {
	env := a.environ()
	checks, ok := a.cli.Identify(ctx, env)
	if !ok {
		return agent.Health{Checks: checks}
	}
	if lacking := a.cli.RequireFlags(ctx, env, confiningFlags...); lacking != nil {
		return agent.Health{Checks: append(checks, agent.Check{Name: "flags", Problem: lacking})}
	}
	user, err := a.loadUser(env)
	fail := a.failures(env, user)
	if err == nil {
		_, err = a.listServers(ctx, env, fail)
	}
	if err != nil {
		return agent.Health{Checks: append(checks, agent.Check{Name: agent.SettingsCheck, Problem: fault.From(err)})}
	}
	login, billing := a.checkLogin(ctx, env, user, fail)
	checks = append(checks, login)
	if a.sandbox {
		sandbox := agent.Check{Name: agent.SandboxCheck, Detail: "starts"}
		if _, err := a.probeSandbox(ctx, env, fail); err != nil {
			sandbox = agent.Check{Name: agent.SandboxCheck, Problem: fault.From(err)}
		}
		checks = append(checks, sandbox)
	}
	return agent.Health{Checks: checks, Billing: billing}
}

// checkLogin makes no request, so a wrong key passes.
func (a *Agent) checkLogin(ctx context.Context, env stream.Env, user userConfig, fail stream.Failures) (check agent.Check, billing string) {
	check.Name = agent.LoginCheck
	name := cmp.Or(user.Provider, builtinProvider)
	switch provider := user.Providers[name]; {
	case provider.KeyVariable != "" && env[provider.KeyVariable] == "":
		check.Problem = fail.Login("its provider "+name+" needs "+provider.KeyVariable, "set "+provider.KeyVariable).Fault
		return check, ""
	case provider.KeyVariable != "" || name != builtinProvider && !provider.NeedsLogin:
		check.Detail = "provider " + name
		return check, ""
	}
	// The status knows only the stored login, and may quote part of its key.
	reply, err := a.cli.Query(ctx, env, "login", "status")
	stored := err == nil && reply.Code == 0
	subscribed := stored && strings.Contains(reply.Stdout+reply.Stderr, "ChatGPT")
	switch {
	case env["CODEX_API_KEY"] != "":
		check.Detail = "API key from CODEX_API_KEY"
		if subscribed {
			billing = "the API key in CODEX_API_KEY, not your ChatGPT plan"
		}
	case subscribed:
		check.Detail = "ChatGPT plan"
	case stored:
		check.Detail = "stored API key"
	default:
		check.Problem = fail.Login(stream.Complaint(reply, err), howToLogIn).Fault
	}
	return check, billing
}
