// Package claude drives Claude Code in its print mode.
package claude

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/agent/stream"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/safefile"
)

// The release that the tests drive.
const (
	Package = "@anthropic-ai/claude-code"
	Version = "2.1.358"
)

// Agent is one configured Claude Code.
type Agent struct {
	cli      stream.CLI
	settings config.Agent
	sandbox  bool
}

// New makes the agent. Without sandbox, its shell commands run unconfined.
func New(name string, settings config.Agent, sandbox bool) *Agent {
	cli := stream.CLI{Name: name, Command: settings.Command, Package: Package, Tested: Version}
	return &Agent{cli: cli, settings: settings, sandbox: sandbox}
}

// Capabilities implements agent.Agent.
func (a *Agent) Capabilities() agent.Capabilities {
	return agent.Capabilities{Vendor: "Anthropic", Confined: a.sandbox, SharesPromptCache: true}
}

// Call implements agent.Agent.
func (a *Agent) Call(ctx context.Context, request agent.Request) (agent.Response, error) {
	user, problem := a.loadUser(ctx, request.Repository)
	if problem != nil {
		return agent.Response{}, &agent.Error{Fault: problem}
	}
	files := callFiles{settings: filepath.Join(request.Scratch, "settings.json"), shared: filepath.Join(request.Scratch, "shared.md")}
	session := sessionOf(request, user)
	argv, problem := a.cli.Argv(a.arguments(request, files, session.ID)...)
	if problem != nil {
		return agent.Response{}, &agent.Error{Fault: problem}
	}
	headers, problem := a.helpedHeaders(ctx, a.environ(user), user)
	if problem != nil {
		return agent.Response{}, cmp.Or[error](ctx.Err(), &agent.Error{Fault: problem})
	}
	env := a.environ(user).With(headers, stream.ParseEnv(request.Cache.Env), stream.ParseEnv(request.Env))
	fail := a.failures(env)
	if a.confines(request.Access) {
		if err := probeSandbox(ctx, env, user, fail); err != nil {
			return agent.Response{}, err
		}
	}

	// The user's key helper may spell out a key.
	defer proc.RemoveOnDeath(files.settings)()
	defer os.Remove(files.settings)
	if err := errors.Join(
		os.WriteFile(files.settings, a.callSettings(request, user, files), safefile.FileMode),
		os.WriteFile(files.shared, []byte(request.Shared), safefile.FileMode),
	); err != nil {
		return agent.Response{}, &agent.Error{Fault: fault.From(err)}
	}

	request.SaveSession(session)
	seen := &transcript{dir: request.Dir, fail: fail, now: time.Now}
	// After SIGINT, unlike SIGTERM, it still reports what the call cost.
	spec := proc.Spec{Argv: argv, Dir: request.Dir, Env: env.List(), Stdin: strings.NewReader(request.Prompt), FirstSignal: syscall.SIGINT}
	ending, err := stream.Run(ctx, spec, request, fail.Secrets, seen)
	response := agent.Response{Usage: seen.usage(a.settings.Price, session)}
	request.SaveSession(seen.withTotals(session))
	if err := fail.Conclude(ctx, seen.failure(ending), err); err != nil {
		return response, err
	}
	response.Answer = stream.BlankKeys(seen.answer(), spec.Env)
	return response, nil
}

// confines says whether a call with this access has a sandboxed shell.
func (a *Agent) confines(access agent.Access) bool { return a.sandbox && access >= agent.Run }

func (a *Agent) failures(env stream.Env) stream.Failures {
	return stream.Failures{CLI: a.cli, Secrets: redact.New(env.List())}
}
