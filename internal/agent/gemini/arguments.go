package gemini

import (
	"cmp"
	"path/filepath"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
)

// defaultModel keeps Gemini from choosing one with a further request, whose tokens it does not report.
const defaultModel = "pro"

// arguments need no check of their own: Gemini refuses a flag that it does not know.
func (a *Agent) arguments(request agent.Request, user userSettings, own home) []string {
	model := cmp.Or(request.Model, user.env["GEMINI_MODEL"], user.Model.Name, defaultModel)
	return append([]string{"--acp", "--admin-policy", own.policies(), "--model", model}, a.settings.Args...)
}

// loginVariables are those that Gemini takes from a .env file even in a folder that it does not trust, unless they are set.
var loginVariables = []string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"}

// foreignVariables would widen the workspace, or take a prompt from the worktree.
var foreignVariables = []string{"GEMINI_CLI_IDE_WORKSPACE_PATH", "GEMINI_SYSTEM_MD", "GEMINI_WRITE_SYSTEM_MD", "GEMINI_CLI_AUTH_OVERRIDE"}

const telemetryVariable = "GEMINI_TELEMETRY_OUTFILE"

func environ(request agent.Request, user userSettings, own home) stream.Env {
	env := user.env.With(stream.ParseEnv(request.Cache.Env), stream.ParseEnv(request.Env), stream.Env{
		"GEMINI_CLI_HOME": string(own),
		// It writes the whole conversation there whenever a request fails.
		"TMPDIR": request.Scratch,
		// This holds under a trusted parent too, and keeps out the worktree's settings, hooks, servers and GEMINI.md.
		"GEMINI_CLI_TRUST_WORKSPACE": "false",
		"GEMINI_CLI_NO_RELAUNCH":     "true",
		// Its container would take the protocol's input for a prompt. A call that needs one has been refused.
		"GEMINI_SANDBOX": "false",
	})
	for _, name := range loginVariables {
		env[name] = user.env[name]
	}
	if file := cmp.Or(env[telemetryVariable], user.Telemetry.File); file != "" && !filepath.IsAbs(file) {
		// It would land in the worktree, and be taken for the agent's work.
		env[telemetryVariable] = filepath.Join(cmp.Or(request.Repository.Checkout, request.Scratch), file)
	}
	for _, name := range foreignVariables {
		delete(env, name)
	}
	return env
}
