package proc_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"twofold/internal/proc"
)

func TestATimeoutEndsAtItsLimit(t *testing.T) {
	for _, limit := range []time.Duration{time.Millisecond, 500 * time.Millisecond, time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now() // The clock is not a real one.
			ctx, stop := proc.WithTimeout(t.Context(), limit)
			defer stop()
			<-ctx.Done()
			if took := time.Since(began); took != limit || !errors.Is(context.Cause(ctx), proc.ErrTimeout) {
				t.Errorf("a limit of %s ended after %s with %v", limit, took, context.Cause(ctx))
			}
		})
	}
}

func TestAnInterruptionIsNoTimeout(t *testing.T) {
	parent, interrupt := context.WithCancel(t.Context())
	ctx, stop := proc.WithTimeout(parent, time.Hour)
	defer stop()
	interrupt()
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		t.Errorf("got %v", cause)
	}
}
