package claude

import (
	"cmp"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
)

// callFiles are the paths of what one call is given on disk.
type callFiles struct{ settings, shared string }

// confiningFlags is a sample of each flag below that confinement rests on.
var confiningFlags = []string{
	"--restricted", "--strict-mcp-config", "--disable-slash-commands", "--settings", "{}",
	"--permission-prompts", "none", "--tools", "Read", "--permission-mode", "dontAsk",
}

// grants is what a call with each access may use, and the flags that spare it from asking.
var grants = map[agent.Access]struct{ tools, flags []string }{
	agent.Read: {
		tools: []string{"Read", "Grep", "Glob"},
		flags: []string{"--permission-mode", "dontAsk"},
	},
	agent.Run: {
		tools: []string{"Read", "Grep", "Glob", "Bash"},
		flags: []string{"--allowedTools", "Bash", "--permission-mode", "dontAsk"},
	},
	agent.Write: {
		tools: []string{"Read", "Grep", "Glob", "Bash", "Edit", "Write"},
		flags: []string{"--allowedTools", "Bash", "--permission-mode", "acceptEdits"},
	},
}

func (a *Agent) arguments(request agent.Request, files callFiles, session string) []string {
	args := []string{
		"--print", "--output-format", "stream-json", "--verbose",
		// Without these a response shows only when its first block is complete.
		"--include-partial-messages",
		// No settings, hooks, servers or skills: neither the worktree's nor the user's.
		"--restricted", "--strict-mcp-config", "--disable-slash-commands", "--settings", files.settings,
		"--permission-prompts", "none",
		"--json-schema", string(request.LenientSchema()),
		"--effort", cmp.Or(a.settings.Effort, "high"),
	}
	granted := grants[request.Access]
	args = append(args, "--tools", strings.Join(granted.tools, ","))
	args = append(args, granted.flags...)
	switch {
	case request.Session == nil:
		args = append(args, "--no-session-persistence")
	case request.ResumedID() != "":
		args = append(args, "--resume", session)
	default:
		args = append(args, "--session-id", session)
	}
	if request.Model != "" {
		args = append(args, "--model", request.Model)
	}
	if request.Shared != "" {
		// The system prompt ends in a cache marker; there is none within the text on stdin.
		args = append(args, "--append-system-prompt-file", files.shared)
	}
	for _, dir := range request.ReadDirs {
		args = append(args, "--add-dir", dir)
	}
	return append(args, a.settings.Args...)
}

// foreignVariables tie Claude Code to a session that started Twofold, or undo the flags above.
var foreignVariables = []string{
	"CLAUDECODE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "CLAUDE_CODE_SESSION_ID",
	"CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT", "CLAUDE_CODE_EFFORT_LEVEL",
	"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB", "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD",
}

// environ carries the `env` of the user's settings too, which keeps its keys off the disk.
func (a *Agent) environ(user userSettings) stream.Env {
	env := stream.Inherited().With(user.env)
	for _, name := range foreignVariables {
		delete(env, name)
	}
	return env.With(stream.Env{
		// Twofold retries too, and the two would multiply.
		"CLAUDE_CODE_MAX_RETRIES": "2",
		// It then waits out overload and rate limits itself, and tells of each pause. Otherwise a long retry-after is never passed on.
		"CLAUDE_CODE_RETRY_WATCHDOG": "1",
		// A background task would keep the call alive after its answer.
		"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
		// An @path in a task or a diff would be replaced by that file.
		"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
		"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
	}, a.settings.Env)
}
