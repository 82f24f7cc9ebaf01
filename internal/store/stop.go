package store

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"twofold/internal/safefile"
)

// pollInterval is how soon one process notices what another has written.
const pollInterval = 100 * time.Millisecond

// stopRequest is the path of an empty file by which one process asks another to stop.
// Unlike a process id, it can mean one run of many, and never a stranger.
type stopRequest string

func (s Store) stopRequest(id string) stopRequest {
	return stopRequest(filepath.Join(s.RunDir(id), "stop"))
}

// UntilStopped returns a context that ends when `twofold stop` asks this run to stop, and the function that ends the listening.
func (o *Owner) UntilStopped(ctx context.Context) (context.Context, func()) {
	return o.store.stopRequest(o.id).listen(ctx)
}

// Stop asks the process that has a run to stop it, and waits until that has given it up.
func (s Store) Stop(ctx context.Context, id string) error {
	if !s.IsOwned(id) {
		return nil
	}
	return s.stopRequest(id).send(ctx, func() bool { return s.IsOwned(id) })
}

func (r stopRequest) listen(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		_ = waitUntil(ctx, r.stands)
		cancel()
	}()
	return ctx, cancel
}

// send also returns when the request is gone, since the process that is then alive is a later one.
func (r stopRequest) send(ctx context.Context, isAlive func() bool) error {
	if err := os.WriteFile(string(r), nil, safefile.FileMode); err != nil {
		return err
	}
	return waitUntil(ctx, func() bool { return !isAlive() || !r.stands() })
}

func (r stopRequest) stands() bool {
	_, err := os.Stat(string(r))
	return err == nil
}

func (r stopRequest) remove() { _ = os.Remove(string(r)) }

func waitUntil(ctx context.Context, isSo func() bool) error {
	polls := time.NewTicker(pollInterval)
	defer polls.Stop()
	for !isSo() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-polls.C:
		}
	}
	return nil
}
