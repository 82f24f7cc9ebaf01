// Package command makes an agent of any program that reads a request on stdin and prints an answer on stdout.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/protocol"
	"twofold/internal/text"
)

// exitTransient is EX_TEMPFAIL: try again later.
const exitTransient = 75

const stderrTailBytes = 2 << 10

// Agent runs one configured program.
type Agent struct {
	name     string
	settings config.Agent
	sandbox  bool
}

// New makes the agent. It cannot be confined: sandbox only decides whether Inspect says so.
func New(name string, settings config.Agent, sandbox bool) *Agent {
	return &Agent{name: name, settings: settings, sandbox: sandbox}
}

// Capabilities implements agent.Agent. Nothing is known of another's program.
func (a *Agent) Capabilities() agent.Capabilities { return agent.Capabilities{} }

// Call implements agent.Agent.
func (a *Agent) Call(ctx context.Context, request agent.Request) (agent.Response, error) {
	program, problem := a.program()
	if problem != nil {
		return agent.Response{}, &agent.Error{Fault: problem}
	}
	stdin, err := encodeRequest(request)
	if err != nil {
		return agent.Response{}, &agent.Error{Fault: fault.From(err)}
	}
	env := append(a.environ(), request.Env...)
	secrets := redact.New(env)
	answer := newAnswerBuffer()
	tail := proc.NewTail(stderrTailBytes)
	log := cmp.Or(request.Log, io.Discard)
	stdout := secrets.Writer(log)
	stderr := secrets.Writer(io.MultiWriter(log, tail, &activity{report: request.Progress}))
	exit, err := proc.Run(ctx, proc.Spec{
		Argv: slices.Concat([]string{program}, a.settings.Command[1:], a.settings.Args), Dir: request.Dir, Env: env,
		Stdin: stdin, Stdout: io.MultiWriter(stdout, answer), Stderr: stderr, Done: answer.complete,
	})
	_ = stdout.Flush()
	_ = stderr.Flush() // Their writers never fail.

	response := takeUsage(answer.bytes())
	failed := agent.Response{Usage: response.Usage}
	switch {
	case answer.tooLarge:
		return failed, &agent.Error{Fault: fault.New(fault.TooLarge,
			fmt.Sprintf("%s printed more than the limit of %s", a.name, text.Size(protocol.MaxAnswerBytes)),
			"make it print only its answer on stdout, and everything else on stderr")}
	case err != nil && errors.Is(err, ctx.Err()):
		return failed, err
	case err != nil:
		return failed, &agent.Error{Fault: fault.New(fault.Agent, secrets.String(fmt.Sprintf("%s cannot be run: %v", a.name, err)), a.cure())}
	case exit.Code != 0:
		return failed, a.exitError(exit.Code, tail.String())
	}
	return response, nil
}

func (a *Agent) environ() []string {
	env := proc.AgentEnviron()
	for _, name := range slices.Sorted(maps.Keys(a.settings.Env)) {
		env = append(env, name+"="+a.settings.Env[name])
	}
	return append(env, agent.NestedVariable+"=1")
}

func (a *Agent) exitError(code int, stderr string) *agent.Error {
	message := fmt.Sprintf("%s exited with status %d", a.name, code)
	stderr = strings.TrimSpace(text.Printable(stderr))
	if stderr != "" {
		message += ": " + stderr
	}
	if code == exitTransient {
		return &agent.Error{Class: agent.Transient, Fault: fault.New(fault.Transient, message, "try again later with `twofold resume`")}
	}
	return &agent.Error{Fault: fault.New(fault.Agent, message, "mend what it reports, then `twofold resume`; `twofold logs` has its output")}
}
