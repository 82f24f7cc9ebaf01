package calls

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
)

// Purse is what the runs of a queue have in common: their limits, the wait for a usage limit, and a failure that all would meet.
// It is safe for concurrent use. A run that is alone has one of its own, with no limits.
type Purse struct {
	// Budget and MaxCalls bound the runs together. Zero is no limit.
	Budget   float64
	MaxCalls int
	// IsShared says that one call's failure to log in or to pay is to keep all others from beginning.
	IsShared bool

	// beginning makes calls begin one at a time, so that together they cannot pass a limit.
	beginning sync.Mutex
	mutex     sync.Mutex
	byRun     map[string]spending
	total     spending
	limits    map[string]time.Time
	halt      error
}

type spending struct {
	usd   float64
	calls int
}

// Enter takes note of what a run has spent so far, and of the usage limits that it knows.
func (p *Purse) Enter(current run.Run) {
	now := spending{usd: current.Spent().USD, calls: len(current.Calls())}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.byRun == nil {
		p.byRun = map[string]spending{}
		p.limits = map[string]time.Time{}
	}
	before := p.byRun[current.ID()]
	// Two calls of one run may report in either order.
	now = spending{usd: max(now.usd, before.usd), calls: max(now.calls, before.calls)}
	p.byRun[current.ID()] = now
	p.total.usd += now.usd - before.usd
	p.total.calls += now.calls - before.calls
	for name := range current.Config().Agents {
		if until := current.LimitedUntil(name); until.After(p.limits[name]) {
			p.limits[name] = until
		}
	}
}

// Halt keeps any more calls from beginning. Those under way are being paid for, and go on.
func (p *Purse) Halt(cause error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.IsShared && p.halt == nil {
		p.halt = cause
	}
}

// AllowsMore returns a *run.Stop at a limit, or the failure that has halted the queue.
func (p *Purse) AllowsMore() error { return p.allows(1) }

func (p *Purse) allows(newCalls int) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	const rounding = 1e-9
	switch {
	case p.halt != nil:
		return p.halt
	case p.Budget > 0 && p.total.usd >= p.Budget-rounding:
		return limitReached(fmt.Sprintf("spent $%.2f, and its budget is $%.2f", p.total.usd, p.Budget), "--budget")
	case p.MaxCalls > 0 && newCalls > 0 && p.total.calls >= p.MaxCalls:
		return limitReached(fmt.Sprintf("made %s, and --max-calls is %d", text.Count(p.total.calls, "call"), p.MaxCalls), "--max-calls")
	}
	return nil
}

func limitReached(what, flag string) error {
	return &run.Stop{Outcome: result.Budget, Reason: fmt.Sprintf("The queue has %s. The same command with a higher %s goes on.", what, flag)}
}

func (p *Purse) limitedUntil(agent string) time.Time {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.limits[agent]
}

// meetsEveryRun says that a failure is the account's or the machine's, and not the task's.
func meetsEveryRun(failure error) bool {
	return failure != nil && slices.Contains([]fault.Kind{fault.Login, fault.Billing, fault.Model, fault.Sandbox}, fault.From(failure).Kind)
}

// record applies changes to the run's calls, and tells the purse.
func (c *Caller) record(changes ...run.Change) error {
	err := c.Journal.Apply(changes...)
	c.purse().Enter(c.Journal.Run())
	return err
}

func (c *Caller) purse() *Purse {
	if c.Purse == nil {
		return &c.ownPurse
	}
	return c.Purse
}

// allows says whether the call with this key may be tried, under the queue's limits and the run's.
func (c *Caller) allows(key string) error {
	current := c.Journal.Run()
	newCalls := 1
	if _, isCounted := current.Call(key); isCounted {
		newCalls = 0
	}
	return cmp.Or(c.purse().allows(newCalls), current.Allows(key))
}
