package agent

import "context"

// SessionKeeper is an Agent whose program can go on with a call that was cut off.
type SessionKeeper interface {
	// EndSession takes a session out of the user's history. It does nothing about one that is gone.
	EndSession(ctx context.Context, session SessionState)
}

// Session is what the tries of one call share.
type Session struct {
	SessionState
	// Dir is a private directory that lasts as long as the session.
	Dir string
	// Save stores the state for a later try, and a later process.
	Save func(SessionState)
}

// SessionState is stored as JSON.
type SessionState struct {
	// ID is the program's name for the session. It is empty in a request for a new one.
	ID string `json:"id"`
	// Home is the program's own directory, which holds the session.
	Home string `json:"home,omitempty"`
	// USD and Tokens are the last totals of a program that reports all tries together.
	USD    float64 `json:"usd,omitempty"`
	Tokens int     `json:"tokens,omitempty"`
}

// ResumedID is the session that the request goes on with, or empty.
func (r Request) ResumedID() string {
	if r.Session == nil {
		return ""
	}
	return r.Session.ID
}

// SaveSession does nothing for a request without a session.
func (r Request) SaveSession(state SessionState) {
	if r.Session != nil {
		r.Session.Save(state)
	}
}
