package calls

import (
	"context"
	"errors"
	"slices"

	"twofold/internal/agent"
	"twofold/internal/fault"
	"twofold/internal/protocol"
	"twofold/internal/store"
)

// keepsSession is for the calls whose edits stay in the worktree when they are cut off.
func (c *liveCall) keepsSession() bool {
	_, can := c.Agents[c.question.Seat.Agent()].(agent.SessionKeeper)
	return can && (c.question.Role == protocol.RoleCode || c.question.Role == protocol.RoleFix)
}

// openSession returns the session that an earlier try of this very question has left, or else room for a new one.
func (c *liveCall) openSession(ctx context.Context) *agent.Session {
	c.session = c.dir().Session()
	if !c.session.HasBegun || c.session.Question != c.hash {
		c.endSession(ctx)
	}
	if !c.keepsSession() {
		return nil
	}
	return &agent.Session{SessionState: c.session.SessionState, Dir: c.dir().SessionDir(), Save: func(state agent.SessionState) {
		c.session.SessionState = state
		c.saveSession()
	}}
}

func (c *liveCall) saveSession() {
	c.session.Agent = c.question.Seat.Agent()
	c.session.Question = c.hash
	_ = c.dir().SaveSession(c.session) // Without it, the call only starts afresh.
}

// noteSessionBegan is called at each sign of life.
func (c *liveCall) noteSessionBegan() {
	if c.session.ID != "" && !c.session.HasBegun {
		c.session.HasBegun = true
		c.saveSession()
	}
}

func (c *liveCall) endSession(ctx context.Context) {
	EndSessions(ctx, c.Agents, c.dir())
	c.session = store.Session{}
}

// EndSessions takes these calls' sessions out of the user's history. What cannot be removed costs only disk.
func EndSessions(ctx context.Context, agents map[string]agent.Agent, dirs ...store.CallDir) {
	for _, dir := range dirs {
		session := dir.Session()
		if keeper, can := agents[session.Agent].(agent.SessionKeeper); can {
			keeper.EndSession(context.WithoutCancel(ctx), session.SessionState)
		}
		_ = dir.ForgetSession()
	}
}

// blamesSession says that a new session might not fail as a resumed one has. Trouble with the account or the service would meet any.
func blamesSession(failure error) bool {
	typed, ok := errors.AsType[*agent.Error](failure)
	return ok && typed.Class == agent.Fatal && slices.Contains([]fault.Kind{fault.Agent, fault.TooLarge}, typed.Fault.Kind)
}

func crashedOrHung(failure error) bool {
	typed, ok := errors.AsType[*agent.Error](failure)
	return ok && typed.Class == agent.Transient || failure != nil && fault.From(failure).Kind == fault.Timeout
}
