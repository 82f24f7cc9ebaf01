// Package calls puts questions to agents. Each is asked of a seat once: the answer is stored before it is used.
package calls

import (
	"context"
	"fmt"
	"sync"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/store"
)

// Journal is the run that the calls are made for.
type Journal interface {
	Run() run.Run
	Apply(...run.Change) error
	CallDir(key string) store.CallDir
	Emit(event.Event)
	Say(line string)
	Warn(line string)
}

// Place is the worktree that a call is made in.
type Place interface {
	Dir() string
	// Losses counts how often it was deleted, and with it any uncommitted edits.
	Losses() int
	// Lend runs an agent there, and then undoes whatever it did to git's view of the worktree.
	Lend(ctx context.Context, access agent.Access, call func(env []string) error) error
	// Disturbed says whether the worktree differs from its head, and in which files.
	Disturbed(ctx context.Context) (disturbed bool, files []string, err error)
	SetAside(ctx context.Context, whose string) (patch string, err error)
}

// Caller makes the calls of one run. It is safe for concurrent use.
type Caller struct {
	Journal Journal
	Repo    git.Repo
	Agents  map[string]agent.Agent
	// Secrets blanks keys in answers, which go on into commits, reports and the other vendor's prompts.
	Secrets *redact.Redactor
	// Purse is set in a queue.
	Purse *Purse
	// BeforeLongWait, if set, is called as a call begins to wait out a usage limit.
	BeforeLongWait func()

	ownPurse Purse
	mutex    sync.Mutex
	// readers has the read-only calls in each directory since ReadOnly last looked.
	readers map[string][]reader
}

// Question is one agent call.
type Question struct {
	// Key names the call within the run.
	Key   string
	Label string
	Role  protocol.Role
	Seat  config.Seat
	In    Place
	// The agent reads Shared, which a whole team has in common, and then Prompt.
	Shared, Prompt prompt.Prompt
	// Input gets the task, the base and the maintainer's decisions from the run.
	Input     protocol.Input
	ReadDirs  []string
	SubAgents []agent.SubAgent
	// Shows is the text under review. An answer that was stored without a hash stands only if its prompt had all of it.
	Shows []string
	// OnLife is called whenever the model shows a sign of life.
	OnLife func()
}

func (q Question) access() agent.Access {
	switch q.Role {
	case protocol.RoleCode, protocol.RoleFix, protocol.RoleProve:
		return agent.Write
	case protocol.RoleQA:
		return agent.Run
	default:
		return agent.Read
	}
}

// Capabilities are those of the agent in a seat.
func (c *Caller) Capabilities(seat config.Seat) agent.Capabilities {
	return c.Agents[seat.Agent()].Capabilities()
}

// Plan asks a planner.
func (c *Caller) Plan(ctx context.Context, q Question) (protocol.PlanAnswer, error) {
	return ask[protocol.PlanAnswer](ctx, c, q)
}

// Work asks a coder, a fixer or a prover.
func (c *Caller) Work(ctx context.Context, q Question) (protocol.WorkAnswer, error) {
	return ask[protocol.WorkAnswer](ctx, c, q)
}

// QA asks QA.
func (c *Caller) QA(ctx context.Context, q Question) (protocol.QAAnswer, error) {
	return ask[protocol.QAAnswer](ctx, c, q)
}

// Review asks a reviewer.
func (c *Caller) Review(ctx context.Context, q Question) (protocol.ReviewAnswer, error) {
	return ask[protocol.ReviewAnswer](ctx, c, q)
}

// Examine asks an examiner.
func (c *Caller) Examine(ctx context.Context, q Question) (protocol.ExamineAnswer, error) {
	return ask[protocol.ExamineAnswer](ctx, c, q)
}

// Reply asks the side whose findings were contested.
func (c *Caller) Reply(ctx context.Context, q Question) (protocol.ReplyAnswer, error) {
	return ask[protocol.ReplyAnswer](ctx, c, q)
}

// ask returns the validated answer: the stored one if this seat has answered this question before.
func ask[A protocol.Answer](ctx context.Context, c *Caller, q Question) (answer A, err error) {
	q = c.withRunInput(q)
	if losses := q.In.Losses(); losses > 0 && q.access() == agent.Write {
		// An earlier answer speaks of edits that were deleted with the worktree.
		q.Key += fmt.Sprintf("-redo%d", losses)
	}
	slot, err := c.slotFor(q)
	if err != nil {
		return answer, err
	}
	q.Key = slot.key
	c.noteReader(q)
	parse := func(raw []byte) (invalid error) {
		answer, invalid = protocol.Parse[A](q.Role, raw)
		return invalid
	}
	if slot.receipt != nil {
		invalid := parse(slot.receipt.Answer)
		if invalid == nil {
			return answer, c.countStored(q, slot.receipt.Usage)
		}
	}
	call := &liveCall{Caller: c, question: q, hash: slot.hash}
	if err := call.begin(ctx); err != nil {
		return answer, err
	}
	failure := call.obtain(ctx, parse)
	if meetsEveryRun(failure) {
		c.purse().Halt(failure)
	}
	endErr := call.end(failure)
	if failure != nil {
		return answer, fmt.Errorf("%s (%s): %w", q.Label, q.Seat, failure)
	}
	return answer, endErr
}
