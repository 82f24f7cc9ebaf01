// Package gemini drives Gemini CLI over the Agent Client Protocol.
//
// Its flags cannot switch off the user's hooks or keep a session out of their history, so each call gets a home of its own.
package gemini

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"syscall"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/acp"
	"twofold/internal/agent/redact"
	"twofold/internal/agent/stream"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/proc"
)

// The release that the tests drive.
const (
	Package = "@google/gemini-cli"
	Version = "0.72.0"
)

// Agent is one configured Gemini CLI.
type Agent struct {
	cli      stream.CLI
	settings config.Agent
	sandbox  bool
}

// New makes the agent. With sandbox it only reads, since its shell cannot be confined.
func New(name string, settings config.Agent, sandbox bool) *Agent {
	return &Agent{cli: stream.CLI{Name: name, Command: settings.Command, Package: Package, Tested: Version}, settings: settings, sandbox: sandbox}
}

// Capabilities implements agent.Agent.
func (a *Agent) Capabilities() agent.Capabilities {
	return agent.Capabilities{Vendor: "Google", Confined: a.sandbox, OnlyReads: a.sandbox, Unpriced: a.settings.Price == nil}
}

// Call implements agent.Agent.
func (a *Agent) Call(ctx context.Context, request agent.Request) (agent.Response, error) {
	user, problem := a.loadUser(ctx, request.Repository)
	if problem == nil {
		problem = a.refuses(request.Access, user)
	}
	if problem != nil {
		return agent.Response{}, &agent.Error{Fault: problem}
	}
	seen, err := a.converse(ctx, request, user, request.Shared+request.Prompt+answerAs(request.LenientSchema()))
	response := agent.Response{Usage: a.settings.Price.Of(seen.tokens())}
	if err == nil {
		response.Answer = stream.BlankKeys([]byte(seen.message.String()), user.env.List())
	}
	return response, err
}

// answerAs stands in for a schema, which the protocol has no place for.
func answerAs(schema json.RawMessage) string {
	return "\n\nWrite no progress notes. Once all your work is done, send one message that is a JSON object and nothing else. It must follow this schema:\n" +
		string(schema) + "\n"
}

// EndSession implements agent.SessionKeeper. The session is in the caller's directory, and goes with it.
func (a *Agent) EndSession(context.Context, agent.SessionState) {}

// refuses says why a call with this access cannot be made, or is nil.
func (a *Agent) refuses(access agent.Access, user userSettings) *fault.Error {
	switch {
	case access == agent.Read:
		return nil
	case a.sandbox:
		return fault.New(fault.Sandbox, a.cli.Name+" has a seat that runs commands, and its shell cannot be confined: it shares the CLI's network and key",
			fmt.Sprintf("seat %s only as planner or reviewer under [roles]; or, to run every agent's commands unconfined, set `sandbox = false` in your own config file", a.cli.Name))
	case user.wantsContainer():
		return fault.New(fault.Sandbox, a.cli.Name+"'s own settings run its commands in a sandbox that Twofold cannot drive",
			fmt.Sprintf(`seat %[1]s only as planner or reviewer under [roles]; or, to do without that sandbox, add GEMINI_SANDBOX = "false" to `+"`env`"+` under [agents.%[1]s]`, a.cli.Name))
	}
	return nil
}

// converse starts Gemini for one turn. With no prompt, it only opens a session.
func (a *Agent) converse(ctx context.Context, request agent.Request, user userSettings, prompt string) (*transcript, error) {
	fail := stream.Failures{CLI: a.cli, Secrets: redact.New(user.env.List())}
	seen := &transcript{request: request, fail: fail, now: time.Now}
	own := home(filepath.Join(request.Scratch, "home"))
	if request.Session != nil {
		own = home(request.Session.Dir)
	}
	argv, problem := a.cli.Argv(a.arguments(request, user, own)...)
	if problem != nil {
		return seen, &agent.Error{Fault: problem}
	}
	if err := user.requireLogin(fail); err != nil {
		return seen, err
	}
	if err := own.furnish(request, user); err != nil {
		return seen, &agent.Error{Fault: fault.From(err)}
	}
	client, input := acp.Open(acp.Turn{Dir: request.Dir, Session: request.ResumedID(), Prompt: prompt}, seen)
	defer input.Close()
	// It goes on with its turn after SIGTERM, and the protocol's own cancellation erases that turn from the session.
	spec := proc.Spec{Argv: argv, Dir: request.Dir, Env: environ(request, user, own).List(), Stdin: input, FirstSignal: syscall.SIGKILL}
	ending, err := stream.Run(ctx, spec, request, fail.Secrets, client)
	seen.outcome = client.Outcome
	return seen, fail.Conclude(ctx, seen.failure(ending, prompt != ""), err)
}
