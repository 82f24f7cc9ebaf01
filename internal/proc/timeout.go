package proc

import (
	"context"
	"time"
)

// tick is the most that one suspension can count towards a time-out.
const tick = 200 * time.Millisecond

// WithTimeout is context.WithTimeout that counts only the time for which Twofold is awake.
// While it is suspended, a child blocks on its output through no fault of its own.
func WithTimeout(parent context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return WithTimeoutExcept(parent, limit, func() bool { return false })
}

// WithTimeoutExcept is WithTimeout that also leaves out the time for which isIdle holds.
func WithTimeoutExcept(parent context.Context, limit time.Duration, isIdle func() bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		for left := limit; left > 0; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(min(left, tick)):
			}
			if !isIdle() {
				left -= tick
			}
		}
		cancel(ErrTimeout)
	}()
	return ctx, func() { cancel(nil) }
}
