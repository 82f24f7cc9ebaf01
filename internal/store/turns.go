package store

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"twofold/internal/safefile"
)

const lockPoll = 10 * time.Millisecond

// Turn is one check's time among those of all the repository's runs.
type Turn struct {
	running *flock.Flock
	// lastBegun is a file with the name of the turn that began last.
	lastBegun, name string
}

// BeginCheck does not wait for any other check.
func (s Store) BeginCheck(ctx context.Context) (*Turn, error) {
	turn := s.newTurn()
	if _, err := turn.running.TryRLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	turn.sign()
	return turn, nil
}

// BeginCheckAlone waits until no other check is running. Others may begin after it.
func (s Store) BeginCheckAlone(ctx context.Context) (*Turn, error) {
	// Without this lock, two that wait could both find the moment free.
	unlock, err := safefile.Lock(ctx, filepath.Join(s.Dir, "second-try.lock"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	turn := s.newTurn()
	if _, err := turn.running.TryLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	turn.sign() // Before any other can begin, so that End misses none.
	_ = turn.running.Unlock()
	if _, err := turn.running.TryRLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	return turn, nil
}

func (s Store) newTurn() *Turn {
	running := flock.New(filepath.Join(s.Dir, "checks.lock"), flock.SetPermissions(safefile.FileMode))
	return &Turn{running: running, lastBegun: filepath.Join(s.Dir, "last-check"), name: rand.Text()}
}

// sign may fail: the turn then counts as shared.
func (t *Turn) sign() { _ = os.WriteFile(t.lastBegun, []byte(t.name), safefile.FileMode) }

// End says whether another check began during the turn.
func (t *Turn) End() (wasShared bool) {
	last, _ := os.ReadFile(t.lastBegun)
	_ = t.running.Unlock()
	return string(last) != t.name
}
