package proc

import (
	"context"
	"testing"
)

func TestAProcessThatExitedUnaskedIsNotCancelledThoughItsResultIsUnread(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	closed := make(chan struct{})
	close(closed)
	// Which of the two is seen first is chosen at random.
	for range 12 {
		if _, err := supervise(ctx, Spec{Done: make(chan struct{})}, &child{exited: closed}, &streams{ended: closed}); err != nil {
			t.Fatal(err)
		}
	}
}
