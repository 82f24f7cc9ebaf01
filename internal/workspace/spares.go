package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/text"
)

// Spares passes prepared worktrees between the runs of one queue. It is safe for concurrent use.
type Spares struct {
	repo  git.Repo
	store store.Store

	mutex sync.Mutex
	// shelf is made with the first worktree.
	shelf *store.Shelf
	// free has the longest unused first. It is never longer than mostLent.
	free []*spare
	// lent counts the worktrees that runs have now, and mostLent the most that they have had at once.
	lent, mostLent int
}

// NewSpares begins with none.
func NewSpares(repo git.Repo, store store.Store) *Spares { return &Spares{repo: repo, store: store} }

// lend picks a spare that is set up as wanted, or else a bare one, or else names a directory below root for a new one.
// One that is set up in another way waits for a run that it suits.
func (s *Spares) lend(ctx context.Context, root string, wanted recipe) (*spare, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	one := s.pop(root, wanted)
	if one == nil {
		one = s.pop(root, recipe{})
	}
	if one == nil {
		var err error
		if one, err = s.newSpare(ctx, root); err != nil {
			return nil, err
		}
	}
	s.lent++
	s.mostLent = max(s.mostLent, s.lent)
	return one, nil
}

func (s *Spares) pop(root string, wanted recipe) *spare {
	for i, one := range slices.Backward(s.free) {
		if filepath.Dir(one.tree.Path) == root && one.recipe.equals(wanted) {
			s.free = slices.Delete(s.free, i, i+1)
			return one
		}
	}
	return nil
}

func (s *Spares) newSpare(ctx context.Context, root string) (*spare, error) {
	if s.shelf == nil {
		shelf, err := s.store.NewShelf(ctx)
		if err != nil {
			return nil, err
		}
		s.shelf = shelf
	}
	var random [6]byte
	_, _ = rand.Read(random[:]) // It never fails.
	path := filepath.Join(root, run.QueueDir(random))
	one := &spare{tree: s.repo.Worktree(path), gitDir: gitDirOf(s.repo, path), shelf: s.shelf.Deeds()}
	return one, one.shelf.Add(path)
}

// takeBack offers other runs a spare that no run's record names any more. It may return another, for the caller to remove.
func (s *Spares) takeBack(one *spare) (surplus *spare) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.lent--
	s.free = append(s.free, one)
	if len(s.free) > s.mostLent {
		surplus = s.free[0]
		s.free = slices.Delete(s.free, 0, 1)
	}
	return surplus
}

// writeOff counts a lent worktree that will not come back.
func (s *Spares) writeOff() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.lent--
}

// Close removes the worktrees that no run has, even if ctx is cancelled. It comes after the queue's last run has ended.
func (s *Spares) Close(ctx context.Context) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.shelf == nil {
		return nil
	}
	var kept error
	for _, one := range s.free {
		notice, err := keepLateEdits(one)
		if err != nil {
			return err
		}
		kept = errors.Join(kept, notice)
	}
	s.shelf.Release()
	s.shelf = nil
	s.free = nil
	return errors.Join(kept, ClearSpares(context.WithoutCancel(ctx), s.repo, s.store))
}

// keepLateEdits is for a spare that no run will take again. The notice is an error, since there is no summary to put it in.
func keepLateEdits(one *spare) (notice, err error) {
	dir := one.tree.Path
	now, _ := stampsBelow(dir)
	names := one.lateEdits(now)
	if len(names) == 0 {
		return nil, nil
	}
	keptIn := LargeCopiesDir(filepath.Dir(dir), filepath.Base(dir))
	return fmt.Errorf("%s was written in %s after its run had ended, and is kept in %s", text.List(names), dir, keptIn), moveAll(dir, keptIn, names)
}

// ClearSpares removes the spares of queues that have ended or were killed.
func ClearSpares(ctx context.Context, repo git.Repo, stored store.Store) error {
	return stored.ClearShelves(ctx, func(deeds store.Deeds) error { return RemoveDeeded(ctx, repo, deeds) })
}
