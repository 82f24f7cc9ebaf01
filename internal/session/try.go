package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"twofold/internal/agent"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/project"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// persist tries the call until it completes or cannot, waiting out backoffs and usage limits.
func (c *liveCall) persist(ctx context.Context) (agent.Response, error) {
	name := c.ask.Seat.Agent()
	var retries agent.Retries
	for {
		var limit time.Time
		c.View(func() { limit = c.Run.Limits[name] })
		if err := c.wait(ctx, limit, name+"'s usage limit"); err != nil {
			return agent.Response{}, err
		}
		response, err := c.try(ctx)
		c.used, c.unsaved = c.used.Plus(response.Usage), c.unsaved.Plus(response.Usage)
		pause, again := retries.After(err, time.Now())
		if !again {
			return response, err
		}
		saveErr := c.saveUsage(func() {
			if pause.Limited && c.Run.Limits == nil {
				c.Run.Limits = map[string]time.Time{}
			}
			if pause.Limited {
				c.Run.Limits[name] = pause.Until
			}
		})
		if stop := errors.Join(saveErr, c.checkBudget()); stop != nil {
			return response, stop
		}
		if !pause.Limited {
			if err := c.wait(ctx, pause.Until, text.Line(err.Error(), 120)); err != nil {
				return response, err
			}
		}
	}
}

// wait goes by the wall clock, which unlike a timer keeps running while a laptop sleeps.
func (c *liveCall) wait(ctx context.Context, until time.Time, reason string) error {
	until = until.Round(0)
	if time.Until(until) <= 0 {
		return nil
	}
	c.Emit(event.Waiting{Job: c.ask.Key, Until: until, Reason: reason})
	for time.Until(until) > 0 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(time.Until(until), 10*time.Second)):
		}
	}
	c.Emit(event.Progressed{Job: c.ask.Key, Activity: "trying again"})
	return c.checkBudget()
}

// try starts the agent once.
func (c *liveCall) try(ctx context.Context) (agent.Response, error) {
	if err := errors.Join(os.MkdirAll(c.Run.ScratchDir(), safefile.DirMode), os.MkdirAll(c.Run.CacheDir, safefile.DirMode)); err != nil {
		return agent.Response{}, err
	}
	// The name is new each time: a killed owner's guardian may still be removing that owner's files.
	scratch, err := os.MkdirTemp(c.Run.ScratchDir(), "call-")
	if err != nil {
		return agent.Response{}, err
	}
	defer os.RemoveAll(scratch)
	timeout := c.Run.Config.CallTimeout.Duration
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	response, err := c.Agents[c.ask.Seat.Agent()].Call(limited, agent.Request{
		Role: c.ask.Role, Model: c.ask.Seat.Model(), Access: c.ask.access(), Dir: c.ask.In.Path,
		Shared: c.ask.Shared, Prompt: c.ask.Prompt, Input: c.ask.Input, ReadDirs: c.ask.ReadDirs, SubAgents: c.ask.SubAgents,
		Repository: c.Repository(), Cache: agent.Cache{Dir: c.Run.CacheDir, Env: project.CacheEnv(c.Run.CacheDir)},
		Scratch: scratch, Log: c.log, Progress: c.progress,
	})
	if err != nil && ctx.Err() == nil && limited.Err() != nil {
		err = fault.New(fault.Timeout, fmt.Sprintf("timed out: no answer within %s", timeout),
			"`twofold resume` tries again; to allow more time, raise call_timeout and add --reconfigure")
	}
	// git must not follow a link of the agent's making to settings of its choosing.
	if linkErr := c.ask.In.relink(); err == nil {
		err = linkErr
	}
	return response, err
}

func (c *liveCall) progress(progress agent.Progress) {
	if c.ask.OnLife != nil {
		c.ask.OnLife()
	}
	c.Emit(event.Progressed{Job: c.ask.Key, Activity: progress.Activity, Tokens: progress.Tokens})
}

// Repository is the user's side of the run's worktrees.
func (s *Session) Repository() agent.Repository {
	return agent.Repository{Checkout: s.Repo.Path, GitDir: s.Repo.CommonDir}
}

// Scratch names a directory under the run's ScratchDir.
func (s *Session) Scratch(name string) string { return filepath.Join(s.Run.ScratchDir(), name) }
