package calls

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/project"
	"twofold/internal/prompt"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// tryInSession goes on where an earlier try was cut off, and starts afresh if that fails.
func (c *liveCall) tryInSession(ctx context.Context) (agent.Response, error) {
	session := c.openSession(ctx)
	if session == nil || session.ID == "" {
		return c.try(ctx, session)
	}
	c.Journal.Say(c.question.Label + ": going on in the session that was cut off")
	response, failure := c.try(ctx, session)
	if !c.hasShownLife && crashedOrHung(failure) {
		c.endSession(ctx) // The session may be the cause, so the next try does without it.
	}
	if !blamesSession(failure) {
		return response, failure
	}
	c.Journal.Say(c.question.Label + ": starting afresh, since " + text.Line(failure.Error(), 200))
	c.endSession(ctx)
	if err := c.charge(); err != nil {
		return response, err
	}
	return c.try(ctx, c.openSession(ctx))
}

// try starts the agent once.
func (c *liveCall) try(ctx context.Context, session *agent.Session) (response agent.Response, err error) {
	current := c.Journal.Run()
	if err := errors.Join(os.MkdirAll(current.ScratchDir(), safefile.DirMode), os.MkdirAll(current.CacheDir(), safefile.DirMode)); err != nil {
		return response, err
	}
	// The name is new each time: a killed owner's guardian may still be removing that owner's files.
	scratch, err := os.MkdirTemp(current.ScratchDir(), "call-")
	if err != nil {
		return response, err
	}
	defer os.RemoveAll(scratch)
	timeout := current.Config().CallTimeout.Duration
	c.idleUntil.Store(0)
	c.hasShownLife = false
	timed, cancel := proc.WithTimeoutExcept(ctx, timeout, c.isIdle)
	defer cancel()
	limited, abandon := context.WithCancelCause(timed)
	defer abandon(nil)
	request := c.request(scratch, session)
	request.Retrying = func(outage *agent.Error) { c.retrying(outage, abandon) }
	q := c.question
	err = q.In.Lend(ctx, request.Access, func(env []string) (failure error) {
		// A sandbox keeps the agent from the user's git files, and from the trace too.
		if !c.Capabilities(q.Seat).Confined {
			request.Env = env
		}
		response, failure = c.Agents[q.Seat.Agent()].Call(limited, request)
		return failure
	})
	c.used = c.used.Plus(response.Usage)
	c.uncounted = c.uncounted.Plus(response.Usage)
	switch {
	case err == nil || ctx.Err() != nil || limited.Err() == nil:
		return response, err
	case errors.Is(context.Cause(limited), proc.ErrTimeout):
		return response, fault.New(fault.Timeout, fmt.Sprintf("timed out: no answer within %s", timeout),
			"`twofold resume` tries again; to allow more time, raise call_timeout and add --reconfigure")
	}
	return response, context.Cause(limited)
}

func (c *liveCall) request(scratch string, session *agent.Session) agent.Request {
	current := c.Journal.Run()
	q := c.question
	request := agent.Request{
		Role: q.Role, Model: q.Seat.Model(), Access: q.access(), Dir: q.In.Dir(),
		Shared: q.Shared.Text, Prompt: q.Prompt.Text, Input: q.Input, ReadDirs: q.ReadDirs, SubAgents: q.SubAgents,
		Repository: c.repository(), Cache: agent.Cache{Dir: current.CacheDir(), Env: project.CacheEnv(current.CacheDir())},
		Session: session, Scratch: scratch, Log: c.log, Progress: c.progress,
	}
	if request.Access == agent.Write {
		request.Network = current.Config().Network
	}
	if request.ResumedID() != "" {
		request.Shared = ""
		request.Prompt = prompt.GoOn
	}
	return request
}

func (c *liveCall) progress(progress agent.Progress) {
	c.retries.Recovered(time.Now())
	c.hasShownLife = true
	c.noteSessionBegan()
	if c.question.OnLife != nil {
		c.question.OnLife()
	}
	c.Journal.Emit(event.Progressed{Job: c.question.Key, Activity: progress.Activity, Tokens: progress.Tokens})
}

func (c *Caller) repository() agent.Repository {
	return RepositoryOf(c.Repo, c.Journal.Run().Trusted())
}

// Tidy has the agents that the run called remove what they leave in the user's repository. No call may be running there.
func (c *Caller) Tidy() {
	called := map[string]bool{}
	for _, call := range c.Journal.Run().Calls() {
		called[config.Seat(call.Agent).Agent()] = true
	}
	for name := range called {
		if tidier, litters := c.Agents[name].(agent.Tidier); litters {
			tidier.Tidy(c.repository())
		}
	}
}
