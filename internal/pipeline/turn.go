package pipeline

import (
	"context"
	"sync"
	"time"

	"twofold/internal/store"
)

// mergeTurn is a run's turn to change the user's side. It lasts through the checks, fixes and reviews that a moved base calls for,
// so that no other run can move that again meanwhile.
type mergeTurn struct {
	store store.Store
	say   func(line string)

	mutex  sync.Mutex
	unlock func()
}

// TakeTurn waits for the repository's other runs, unless this one has the turn.
func (t *mergeTurn) TakeTurn(ctx context.Context) (err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.unlock != nil {
		return nil
	}
	const noticeable = time.Second
	notice := time.AfterFunc(noticeable, func() { t.say("Waiting for another run to finish its merge") })
	defer notice.Stop()
	t.unlock, err = t.store.LockMerges(ctx)
	return err
}

// giveUp does nothing for a run that does not have the turn.
func (t *mergeTurn) giveUp() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.unlock != nil {
		t.unlock()
		t.unlock = nil
	}
}
