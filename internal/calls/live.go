package calls

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"twofold/internal/agent"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/text"
)

// liveCall is a call that is being made.
type liveCall struct {
	*Caller
	question Question
	hash     string
	log      *store.Log
	// used is the usage of all tries; uncounted, the part that is not in the state yet.
	used, uncounted protocol.Usage
	session         store.Session
	retries         agent.Retries
	// hasShownLife says that the model has responded in the latest try.
	hasShownLife bool
	// idleUntil is the end of the program's own latest pause, in Unix nanoseconds.
	idleUntil atomic.Int64
}

func (c *liveCall) dir() store.CallDir { return c.Journal.CallDir(c.question.Key) }

func (c *liveCall) begin(ctx context.Context) error {
	c.purse().beginning.Lock()
	defer c.purse().beginning.Unlock()
	q := c.question
	if err := errors.Join(ctx.Err(), c.allows(q.Key)); err != nil {
		return err
	}
	log, err := c.dir().Begin(q.Shared.Text, q.Prompt.Text)
	if err != nil {
		return err
	}
	c.log = log
	c.Journal.Emit(event.Began{Job: q.Key, Label: q.Label, Agent: string(q.Seat)})
	return c.record(run.CallBegan{Key: q.Key, Label: q.Label, Role: q.Role, Seat: q.Seat, At: time.Now()})
}

// obtain tries until an answer is valid, asking once more for one that is not.
func (c *liveCall) obtain(ctx context.Context, validate func(raw []byte) error) error {
	for askedAgain := false; ; askedAgain = true {
		response, err := c.persist(ctx)
		if err != nil {
			return err
		}
		answer := protocol.Unfence(c.Secrets.Bytes(response.Answer))
		invalid := validate(answer)
		if invalid == nil {
			defer c.endSession(ctx)
			return c.dir().Finish(store.Receipt{Seat: c.question.Seat, Question: c.hash, Usage: response.Usage, Answer: answer})
		}
		c.endSession(ctx)
		if askedAgain {
			return fault.New(fault.Answer, "no usable answer in two tries: "+text.Line(invalid.Error(), 400),
				"`twofold logs "+c.Journal.Run().ID()+"` shows what it said; `twofold resume` asks again")
		}
		c.Journal.Say(c.question.Label + ": asking once more, since " + text.Line(invalid.Error(), 200))
		c.question.Prompt.Text += prompt.Again(invalid)
		if err := c.charge(); err != nil {
			return err
		}
	}
}

// charge counts the tries so far, and says whether the budget allows another.
func (c *liveCall) charge(also ...run.Change) error {
	charged := run.CallCharged{Key: c.question.Key, Usage: c.uncounted}
	c.uncounted = protocol.Usage{}
	if err := c.record(append(also, charged)...); err != nil {
		return err
	}
	return c.allows(c.question.Key)
}

func (c *liveCall) end(err error) error {
	c.log.Close()
	failure := ""
	if errors.Is(err, context.Canceled) {
		failure = event.Stopped
	} else if err != nil {
		failure = text.Line(err.Error(), 300)
	}
	if err == nil && c.used.USD == 0 {
		c.warnOfUnpriced()
	}
	c.Journal.Emit(event.Ended{Job: c.question.Key, Usage: c.used, Failure: failure})
	return c.record(run.CallEnded{Key: c.question.Key, Usage: c.uncounted, Failure: failure, At: time.Now()})
}

// warnOfUnpriced is for an agent that was expected to report dollars. The others were named before the first call.
func (c *liveCall) warnOfUnpriced() {
	seat := c.question.Seat
	settings := c.Journal.Run().Config()
	if settings.Budget > 0 && !c.Capabilities(seat).Unpriced {
		c.Journal.Warn(fmt.Sprintf("The budget does not count %s, which reported no cost. --max-calls bounds every seat.", seat))
	}
}
