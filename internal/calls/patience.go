package calls

import (
	"context"
	"errors"
	"fmt"
	"time"

	"twofold/internal/agent"
	"twofold/internal/event"
	"twofold/internal/run"
	"twofold/internal/text"
)

// persist tries the call until it completes or cannot, waiting out backoffs and usage limits.
func (c *liveCall) persist(ctx context.Context) (agent.Response, error) {
	c.retries = agent.Retries{Patience: c.Journal.Run().Config().Patience()}
	for {
		if err := c.waitOutLimit(ctx, c.question.Seat.Agent()); err != nil {
			return agent.Response{}, err
		}
		response, failure := c.tryInSession(ctx)
		pause, again := c.retries.After(failure, time.Now())
		if !again {
			return response, c.giveUp(failure)
		}
		if err := c.pause(ctx, pause, failure); err != nil {
			return response, err
		}
	}
}

// giveUp says how long an outage was waited out. A wait that is too long to make now is put on record for `resume`.
func (c *liveCall) giveUp(failure error) error {
	outage, ok := errors.AsType[*agent.Error](failure)
	if !ok || outage.Class != agent.Unavailable {
		return failure
	}
	now := time.Now()
	if !c.retries.AsksTooMuch(outage, now) {
		outage.Fault.Message += fmt.Sprintf(" (tried for %s)", c.retries.Lost(now).Round(time.Second))
		return outage
	}
	outage.Fault.Message += fmt.Sprintf(" (the next try is due in %s, which is longer than retry_for)", outage.Until.Sub(now).Round(time.Second))
	return errors.Join(outage, c.record(run.LimitHit{Agent: c.question.Seat.Agent(), Until: outage.Until}))
}

// retrying shows a pause that the program makes by itself, or ends the try if that is more than the user allows.
func (c *liveCall) retrying(outage *agent.Error, abandon context.CancelCauseFunc) {
	if !c.retries.Endures(outage, time.Now()) {
		abandon(outage)
		return
	}
	c.idleUntil.Store(outage.Until.UnixNano())
	c.Journal.Emit(event.Waiting{Job: c.question.Key, Until: outage.Until, Reason: text.Line(outage.Error(), 120)})
}

func (c *liveCall) isIdle() bool { return time.Now().UnixNano() < c.idleUntil.Load() }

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
