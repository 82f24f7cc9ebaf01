package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"twofold/internal/safefile"
)

// Shelf holds the deeds of one queue's spare worktrees. It is locked for as long as that queue lives.
type Shelf struct {
	dir  string
	lock *flock.Flock
}

func (s Store) shelvesDir() string { return filepath.Join(s.Dir, "spares") }

// lockShelves keeps a shelf that is not locked yet from passing for a dead queue's.
func (s Store) lockShelves(ctx context.Context) (unlock func(), err error) {
	return safefile.Lock(ctx, filepath.Join(s.Dir, "spares.lock"))
}

func shelfAt(dir string) *Shelf {
	return &Shelf{dir: dir, lock: flock.New(filepath.Join(dir, "lock"), flock.SetPermissions(safefile.FileMode))}
}

// NewShelf makes an empty one.
func (s Store) NewShelf(ctx context.Context) (*Shelf, error) {
	unlock, err := s.lockShelves(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := os.MkdirAll(s.shelvesDir(), safefile.DirMode); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(s.shelvesDir(), "")
	if err != nil {
		return nil, err
	}
	shelf := shelfAt(dir)
	return shelf, shelf.lock.Lock()
}

// Deeds are those of the spares.
func (s *Shelf) Deeds() Deeds { return DeedsIn(s.dir) }

// Release leaves the shelf to ClearShelves.
func (s *Shelf) Release() { _ = s.lock.Unlock() }

// ClearShelves removes the shelves of queues that have ended, each once empty has removed its worktrees.
func (s Store) ClearShelves(ctx context.Context, empty func(Deeds) error) error {
	if _, err := os.Stat(s.shelvesDir()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := s.lockShelves(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	entries, err := os.ReadDir(s.shelvesDir())
	for _, entry := range entries {
		if entry.IsDir() {
			err = errors.Join(err, shelfAt(filepath.Join(s.shelvesDir(), entry.Name())).clear(empty))
		}
	}
	return err
}

func (s *Shelf) clear(empty func(Deeds) error) error {
	hasEnded, err := s.lock.TryLock()
	if err != nil || !hasEnded {
		return err
	}
	defer s.Release()
	if err := empty(s.Deeds()); err != nil {
		return err
	}
	return os.RemoveAll(s.dir)
}
