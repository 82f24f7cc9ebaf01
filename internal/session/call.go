package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/store"
	"twofold/internal/text"
)

// Ask is one agent call.
type Ask struct {
	// Key names the call within the run. A key that has an answer is never called again.
	Key   string
	Label string
	Role  protocol.Role
	Seat  config.Seat
	In    *Workspace
	// The prompt is Shared followed by Prompt.
	Shared, Prompt string
	Input          protocol.Input
	ReadDirs       []string
	SubAgents      []agent.SubAgent
	// OnLife is called whenever the model shows a sign of life.
	OnLife func()
}

func (a Ask) access() agent.Access {
	switch a.Role {
	case protocol.RoleCode, protocol.RoleFix, protocol.RoleProve:
		return agent.Write
	case protocol.RoleQA:
		return agent.Run
	default:
		return agent.Read
	}
}

// Call returns the validated answer: the stored one if the call has finished before.
func Call[A protocol.Answer](ctx context.Context, s *Session, ask Ask) (answer A, err error) {
	if ask.access() == agent.Write && ask.In.state.Losses > 0 {
		// An earlier answer speaks of edits that were deleted with the worktree.
		ask.Key += fmt.Sprintf("-redo%d", ask.In.state.Losses)
	}
	ask.In.noteCall(ask)
	dir := s.Store.CallDir(s.Run.ID, ask.Key)
	receipt, err := dir.Receipt()
	if err != nil {
		return answer, err
	}
	if receipt != nil {
		if answer, err = protocol.Parse[A](ask.Role, receipt.Answer); err == nil {
			return answer, s.recount(ask, receipt.Usage)
		}
	}
	if err := errors.Join(ctx.Err(), s.checkBudget()); err != nil {
		return answer, err
	}
	call := &liveCall{Session: s, ask: ask, dir: dir}
	if err := call.begin(); err != nil {
		return answer, err
	}
	err = call.obtain(ctx, func(raw []byte) (invalid error) {
		answer, invalid = protocol.Parse[A](ask.Role, raw)
		return invalid
	})
	if endErr := call.end(err); err == nil {
		return answer, endErr
	}
	return answer, fmt.Errorf("%s (%s): %w", ask.Label, ask.Seat, err)
}

// Began says whether an agent was ever started on the call with this key.
func (s *Session) Began(key string) bool {
	return slices.ContainsFunc(s.Run.Calls, func(c *store.Call) bool { return c.Key == key || strings.HasPrefix(c.Key, key+"-redo") })
}

// record finds or makes the call's entry. The state's lock must be held.
func (s *Session) record(ask Ask) *store.Call {
	at := slices.IndexFunc(s.Run.Calls, func(c *store.Call) bool { return c.Key == ask.Key })
	if at < 0 {
		at = len(s.Run.Calls)
		s.Run.Calls = append(s.Run.Calls, &store.Call{Call: result.Call{Key: ask.Key, Role: ask.Role, Label: ask.Label, Agent: string(ask.Seat), Started: time.Now()}})
	}
	return s.Run.Calls[at]
}

// recount enters an answer that was stored just before Twofold died.
func (s *Session) recount(ask Ask, usage protocol.Usage) error {
	var record *store.Call
	s.View(func() { record = s.record(ask) })
	if record.Answered {
		return nil
	}
	return s.Update(func() {
		record.Answered, record.Usage, record.Ended, record.Failure = true, record.Usage.Plus(usage), s.Run.Updated, ""
	})
}

func (s *Session) checkBudget() error {
	var spent protocol.Usage
	s.View(func() { spent = s.Run.Spent() })
	if budget := s.Run.Config.Budget; budget > 0 && spent.USD >= budget {
		return &Stop{Outcome: result.Budget, Reason: fmt.Sprintf("The run has spent $%.2f, and its budget is $%.2f.", spent.USD, budget)}
	}
	return nil
}

// liveCall is a call that is being made.
type liveCall struct {
	*Session
	ask    Ask
	dir    store.CallDir
	log    *store.Log
	record *store.Call
	// used is the usage of all tries; unsaved, the part that is not in the state yet.
	used, unsaved protocol.Usage
}

func (c *liveCall) begin() (err error) {
	if c.log, err = c.dir.Begin(c.ask.Shared, c.ask.Prompt); err != nil {
		return err
	}
	c.Emit(event.Began{Job: c.ask.Key, Label: c.ask.Label, Agent: string(c.ask.Seat)})
	return c.Update(func() {
		c.record = c.Session.record(c.ask)
		c.record.Agent, c.record.Started, c.record.Ended = string(c.ask.Seat), time.Now(), time.Time{}
		c.record.Answered, c.record.Failure = false, ""
	})
}

// obtain tries until an answer is valid, asking once more for one that is not.
func (c *liveCall) obtain(ctx context.Context, validate func(raw []byte) error) error {
	for askedAgain := false; ; askedAgain = true {
		response, err := c.persist(ctx)
		if err != nil {
			return err
		}
		// An answer goes on into commits, reports and the other vendor's prompts.
		response.Answer = c.secrets().Bytes(response.Answer)
		invalid := validate(response.Answer)
		switch {
		case invalid == nil:
			return c.dir.Finish(store.Receipt{Usage: response.Usage, Answer: response.Answer})
		case askedAgain:
			return fault.New(fault.Answer, "no usable answer in two tries: "+text.Line(invalid.Error(), 400),
				"`twofold logs "+c.Run.ID+"` shows what it said; `twofold resume` asks again")
		}
		c.Say(c.ask.Label + ": asking once more, since " + text.Line(invalid.Error(), 200))
		c.ask.Prompt += prompt.Again(invalid)
		if err := errors.Join(c.saveUsage(func() {}), c.checkBudget()); err != nil {
			return err
		}
	}
}

func (c *liveCall) saveUsage(also func()) error {
	return c.Update(func() {
		c.record.Usage, c.unsaved = c.record.Usage.Plus(c.unsaved), protocol.Usage{}
		also()
	})
}

func (c *liveCall) end(err error) error {
	c.log.Close()
	failure := ""
	if errors.Is(err, context.Canceled) {
		failure = event.Stopped
	} else if err != nil {
		failure = text.Line(err.Error(), 300)
	}
	c.Emit(event.Ended{Job: c.ask.Key, Usage: c.used, Failure: failure})
	return c.saveUsage(func() { c.record.Ended, c.record.Failure, c.record.Answered = time.Now(), failure, err == nil })
}
