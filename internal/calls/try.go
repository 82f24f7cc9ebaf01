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
	"twofold/internal/run"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// persist tries the call until it completes or cannot, waiting out backoffs and usage limits.
func (c *liveCall) persist(ctx context.Context) (agent.Response, error) {
	name := c.question.Seat.Agent()
	var retries agent.Retries
	for {
		if err := c.waitOutLimit(ctx, name); err != nil {
			return agent.Response{}, err
		}
		response, failure := c.try(ctx)
		c.used = c.used.Plus(response.Usage)
		c.uncounted = c.uncounted.Plus(response.Usage)
		pause, again := retries.After(failure, time.Now())
		if !again {
			return response, failure
		}
		if err := c.pause(ctx, pause, failure); err != nil {
			return response, err
		}
	}
}

// waitOutLimit goes by what any call of the run, or of its queue, has been told. Beginning the call has brought the purse up to date.
func (c *liveCall) waitOutLimit(ctx context.Context, agent string) error {
	until := c.purse().limitedUntil(agent)
	if time.Until(until) > 0 && c.BeforeLongWait != nil {
		c.BeforeLongWait()
	}
	return c.wait(ctx, until, agent+"'s usage limit")
}

// pause puts a usage limit on record, where the agent's other calls and a later process find it too.
func (c *liveCall) pause(ctx context.Context, pause agent.Pause, cause error) error {
	if pause.Limited {
		return c.charge(run.LimitHit{Agent: c.question.Seat.Agent(), Until: pause.Until})
	}
	if err := c.charge(); err != nil {
		return err
	}
	return c.wait(ctx, pause.Until, text.Line(cause.Error(), 120))
}

// wait goes by the wall clock, which unlike a timer keeps running while a laptop sleeps.
func (c *liveCall) wait(ctx context.Context, until time.Time, reason string) error {
	until = until.Round(0)
	if time.Until(until) <= 0 {
		return nil
	}
	c.Journal.Emit(event.Waiting{Job: c.question.Key, Until: until, Reason: reason})
	for time.Until(until) > 0 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(time.Until(until), 10*time.Second)):
		}
	}
	c.Journal.Emit(event.Progressed{Job: c.question.Key, Activity: "trying again"})
	return c.allows(c.question.Key)
}

// try starts the agent once.
func (c *liveCall) try(ctx context.Context) (response agent.Response, err error) {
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
	limited, cancel := proc.WithTimeout(ctx, timeout)
	defer cancel()
	q := c.question
	request := agent.Request{
		Role: q.Role, Model: q.Seat.Model(), Access: q.access(), Dir: q.In.Dir(),
		Shared: q.Shared.Text, Prompt: q.Prompt.Text, Input: q.Input, ReadDirs: q.ReadDirs, SubAgents: q.SubAgents,
		Repository: c.repository(), Cache: agent.Cache{Dir: current.CacheDir(), Env: project.CacheEnv(current.CacheDir())},
		Scratch: scratch, Log: c.log, Progress: c.progress,
	}
	err = q.In.Lend(ctx, request.Access, func(env []string) (failure error) {
		// A sandbox keeps the agent from the user's git files, and from the trace too.
		if !c.Capabilities(q.Seat).Confined {
			request.Env = env
		}
		response, failure = c.Agents[q.Seat.Agent()].Call(limited, request)
		return failure
	})
	if err != nil && ctx.Err() == nil && limited.Err() != nil {
		err = fault.New(fault.Timeout, fmt.Sprintf("timed out: no answer within %s", timeout),
			"`twofold resume` tries again; to allow more time, raise call_timeout and add --reconfigure")
	}
	return response, err
}

func (c *liveCall) progress(progress agent.Progress) {
	if c.question.OnLife != nil {
		c.question.OnLife()
	}
	c.Journal.Emit(event.Progressed{Job: c.question.Key, Activity: progress.Activity, Tokens: progress.Tokens})
}

func (c *Caller) repository() agent.Repository {
	return agent.Repository{Checkout: c.Repo.Path, GitDir: c.Repo.CommonDir}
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
