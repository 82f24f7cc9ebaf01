package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/run"
	"twofold/internal/safefile"
)

// Owner is the one process that may change a run. It is safe for concurrent use.
type Owner struct {
	store Store
	id    string
	lock  *flock.Flock

	saving    sync.Mutex
	noting    sync.Mutex
	numbering sync.Mutex
	current   atomic.Pointer[run.Run]
	events    eventLog
	activity  activityBoard
	watcher   event.Sink
}

// OwnedError says that another process has the run.
type OwnedError struct{ cause *fault.Error }

func (e *OwnedError) Error() string { return e.cause.Error() }
func (e *OwnedError) Unwrap() error { return e.cause }

// Own takes a run's lock, making its directory if need be. Read or Create comes next.
func (s Store) Own(ctx context.Context, id string) (*Owner, error) {
	if err := os.MkdirAll(s.RunDir(id), safefile.DirMode); err != nil {
		return nil, err
	}
	// A `list` holds the lock for an instant, to see whether the run is live.
	brief, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	lock := s.lock(id)
	_, err := lock.TryLockContext(brief, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, &OwnedError{fault.New(fault.Usage, "run "+id+" is still running in another process", "wait for it to end, or `twofold stop "+id+"`")}
	}
	if err != nil {
		return nil, err
	}
	s.stopRequest(id).remove() // It was meant for an earlier owner.
	return &Owner{
		store: s, id: id, lock: lock,
		events:   eventLog{path: filepath.Join(s.RunDir(id), eventsFile)},
		activity: activityBoard{path: filepath.Join(s.RunDir(id), activityFile)},
	}, nil
}

// Dir is the run's directory.
func (o *Owner) Dir() string { return o.store.RunDir(o.id) }

// CallDir is the directory of the run's call with this key.
func (o *Owner) CallDir(key string) CallDir { return o.store.CallDir(o.id, key) }

// Read takes up the run as its last owner left it.
func (o *Owner) Read() error {
	stored, err := o.store.read(o.id)
	if err != nil {
		return err
	}
	stored, err = stored.After(run.OwnerGone{})
	o.current.Store(&stored)
	return err
}

// Create stores a run that has just started.
func (o *Owner) Create(started run.Run) error {
	o.current.Store(&started)
	return o.Apply()
}

// Run is the run as it now stands.
func (o *Owner) Run() run.Run { return *o.current.Load() }

// Apply records what has happened, in one atomic write. If only the write fails, the next one that succeeds has the changes too.
func (o *Owner) Apply(changes ...run.Change) error {
	o.saving.Lock()
	defer o.saving.Unlock()
	next, err := o.Run().After(append(slices.Clip(changes), run.Saved{At: time.Now()})...)
	if err != nil {
		return err
	}
	o.current.Store(&next)
	if err := o.save(next); err != nil {
		return fmt.Errorf("saving the run: %w", err)
	}
	return nil
}

func (o *Owner) save(next run.Run) error {
	encoded, err := next.Encode()
	if err != nil {
		return err
	}
	path := o.store.statePath(o.id)
	previous := filepath.Join(o.Dir(), previousFile)
	// The previous state is a courtesy: there is none at first, and some file systems have no links.
	_ = os.Remove(previous)
	_ = os.Link(path, previous)
	return safefile.Write(path, encoded)
}

// Delete removes everything that is stored of the run, the state first so that no half of it is ever read.
func (o *Owner) Delete() error {
	err := os.Remove(o.store.statePath(o.id))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(o.Dir())
}

// Release gives the run up.
func (o *Owner) Release() {
	o.events.close()
	o.activity.close()
	_ = o.lock.Unlock()
}
