package forge

import (
	"context"
	"time"
)

// Waiting is told before a client waits out a rate limit or a passing fault. It may be nil.
type Waiting func(until time.Time, reason string)

// MaxWait is the longest that a client waits at one time. A longer limit fails as Limited.
const MaxWait = 2 * time.Minute

// Sleep tells of a wait, and waits.
func (w Waiting) Sleep(ctx context.Context, pause time.Duration, reason string) error {
	if w != nil {
		w(time.Now().Add(pause), reason)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
