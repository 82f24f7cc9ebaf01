// Package codex drives the Codex CLI through `codex exec`.
package codex

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/agent/stream"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/protocol"
	"twofold/internal/text"
)

// The release that the tests drive.
const (
	Package = "@openai/codex"
	Version = "0.177.3"
)

// noNotes keeps a progress note from passing for the answer. The schema shapes notes too, and
// Codex prints no event for a refused command or a spawn that would show that work went on after one.
const noNotes = "\n\nWrite no progress notes. Send exactly one message, your final answer, once all your work is done.\n"

// Agent is one configured Codex.
type Agent struct {
	cli      stream.CLI
	settings config.Agent
	sandbox  bool
	// probed spares later calls the probe.
	probed atomic.Pointer[sandboxAbilities]
}

// New makes the agent. Without sandbox, its shell commands may run unconfined.
func New(name string, settings config.Agent, sandbox bool) *Agent {
	cli := stream.CLI{Name: name, Command: settings.Command, Package: Package, Tested: Version}
	return &Agent{cli: cli, settings: settings, sandbox: sandbox}
}

// Capabilities implements agent.Agent.
func (a *Agent) Capabilities() agent.Capabilities {
	wanted := a.settings.SubAgents
	return agent.Capabilities{Vendor: "OpenAI", Confined: a.sandbox, SubAgents: wanted == nil || *wanted, Unpriced: a.settings.Price == nil, IgnoresPorts: true}
}

// call is one request with all that was found out to make it.
type call struct {
	agent.Request
	settings  config.Agent
	user      userConfig
	env       stream.Env
	fail      stream.Failures
	servers   []string
	confined  bool
	abilities sandboxAbilities
}

// Call implements agent.Agent.
func (a *Agent) Call(ctx context.Context, request agent.Request) (agent.Response, error) {
	c, err := a.prepare(ctx, request)
	if ctx.Err() != nil {
		return agent.Response{}, ctx.Err()
	}
	if err != nil {
		return agent.Response{}, &agent.Error{Fault: fault.From(err)}
	}
	argv, problem := a.cli.Argv(c.arguments()...)
	if problem != nil {
		return agent.Response{}, &agent.Error{Fault: problem}
	}

	seen := &transcript{dir: request.Dir, fail: c.fail, now: time.Now, resumed: request.ResumedID()}
	seen.onThread = func(id string) { request.SaveSession(agent.SessionState{ID: id, Home: c.user.home}) }
	spec := proc.Spec{
		// Not the worktree: a provider's auth command runs here, unconfined.
		Argv: argv, Dir: request.Scratch, Env: c.env.With(c.commandEnv(), stream.Env{logVariable: retryLog}).List(),
		Stdin: strings.NewReader(request.Shared + request.Prompt + noNotes),
	}
	// In the sandbox, SIGINT leaves empty directories in the worktree.
	if !c.confined {
		spec.FirstSignal = syscall.SIGINT
	}
	ending, err := stream.Run(ctx, spec, request, c.fail.Secrets, seen)
	response := agent.Response{Usage: a.settings.Price.Of(seen.tokens)}
	if err := c.fail.Conclude(ctx, seen.failure(ending), err); err != nil {
		return response, err
	}
	response.Answer, err = c.answer(seen)
	return response, err
}

func (a *Agent) prepare(ctx context.Context, request agent.Request) (*call, error) {
	if _, problem := a.cli.Argv(); problem != nil {
		return nil, problem
	}
	c := &call{Request: request, settings: a.settings, env: a.environ()}
	var err error
	c.user, err = a.loadUser(c.env)
	if err != nil {
		return nil, err
	}
	c.fail = a.failures(c.env, c.user)
	c.servers, err = a.listServers(ctx, c.env, c.fail)
	if err != nil {
		return nil, err
	}
	// Reading needs nothing that the sandbox withholds, so a reader has it wherever it starts.
	if a.sandbox || request.Access == agent.Read {
		c.abilities, err = a.probeSandbox(ctx, c.env, c.fail)
		if err != nil && a.sandbox {
			return nil, err
		}
		c.confined = err == nil
	}
	if c.confined && len(c.Network) > 0 && !c.abilities.hasProxy {
		return nil, a.cli.Unconfinable("the feature network_proxy for `network`")
	}
	return c, c.writeFiles()
}

func (a *Agent) environ() stream.Env { return stream.Inherited().With(a.settings.Env) }

func (a *Agent) failures(env stream.Env, user userConfig) stream.Failures {
	return stream.Failures{CLI: a.cli, Secrets: redact.New(user.secrets(env))}
}

// answer is empty unless the turn ended with a message.
func (c *call) answer(seen *transcript) ([]byte, error) {
	if seen.message == "" {
		return nil, nil
	}
	// With sub-agents, only the file tells the lead's message from theirs. It is written on the way out.
	answer, err := text.ReadFile(c.answerFile(), protocol.MaxAnswerBytes)
	if errors.Is(err, fs.ErrNotExist) {
		answer, err = text.Read(strings.NewReader(seen.message), protocol.MaxAnswerBytes)
	}
	if _, tooLarge := errors.AsType[*text.TooLargeError](err); tooLarge {
		return nil, c.fail.AnswerTooLarge()
	}
	if err != nil {
		return nil, &agent.Error{Fault: fault.From(err)}
	}
	return stream.BlankKeys([]byte(answer), c.user.secrets(c.env)), nil
}

// EndSession implements agent.SessionKeeper.
func (a *Agent) EndSession(ctx context.Context, session agent.SessionState) {
	// Codex would take anything but a UUID for the name of one of the user's sessions.
	if stream.IsUUID(session.ID) {
		_, _ = a.cli.Query(ctx, a.environ().With(stream.Env{"CODEX_HOME": session.Home}), "delete", "--force", session.ID)
	}
}
