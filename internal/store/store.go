// Package store keeps runs under the repository's git directory: their state, their locks and their calls.
package store

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

const (
	stateFile    = "state.json"
	previousFile = "state.previous.json"
)

// Store is Twofold's directory in one repository.
type Store struct{ Dir string }

// In returns the store of the repository with this common git directory.
func In(commonDir string) Store { return Store{Dir: filepath.Join(commonDir, "twofold")} }

// RunDir is where a run's files are.
func (s Store) RunDir(id string) string { return filepath.Join(s.Dir, "runs", id) }

// NewID makes an id that begins at random, so that a short prefix is unique, and ends in words from the title.
func NewID(title string) string {
	random := make([]byte, 3)
	_, _ = rand.Read(random) // It never fails.
	id := hex.EncodeToString(random)
	for _, word := range strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		if len(id)+len(word) > 26 {
			break
		}
		id += "-" + word
	}
	return id
}

// IDs lists the runs that have a directory.
func (s Store) IDs() ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(s.Dir, "runs"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []string
	for _, entry := range entries {
		if entry.IsDir() {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

// Load reads a run. One whose owner has died is interrupted, whatever it last wrote.
// The error is fs.ErrNotExist for a run that never saved anything.
func (s Store) Load(id string) (*Run, error) {
	live := s.live(id)
	run, err := s.read(id)
	if err == nil && !live && !s.live(id) {
		run.markOwnerless()
	}
	return run, err
}

func (r *Run) markOwnerless() {
	if r.Outcome == result.Running {
		r.Outcome, r.Reason = result.Interrupted, "Twofold was ended before the run was."
	}
}

func (s Store) read(id string) (*Run, error) {
	path := filepath.Join(s.RunDir(id), stateFile)
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var run Run
	err = json.Unmarshal(raw, &run)
	if run.Version > Version {
		return nil, fault.New(fault.State,
			fmt.Sprintf("run %s was stored by a newer Twofold (format version %d; this one reads %d)", id, run.Version, Version), "upgrade Twofold")
	}
	if err == nil && (run.Version < 1 || run.ID != id || len(run.Worktrees) == 0 || slices.Contains(run.Worktrees, nil) || slices.Contains(run.Calls, nil)) {
		err = errors.New("it is not this run's state")
	}
	if err != nil {
		return nil, fault.New(fault.State,
			fmt.Sprintf("the state of run %s is damaged (%s: %v); its branch twofold/%s is untouched", id, path, err, id),
			fmt.Sprintf("go back to the last good state with `cp %s %s`, or `twofold discard %s`",
				text.ShellWord(filepath.Join(s.RunDir(id), previousFile)), text.ShellWord(path), id))
	}
	return &run, nil
}

func (s Store) lock(id string) *flock.Flock {
	return flock.New(filepath.Join(s.RunDir(id), "lock"), flock.SetPermissions(safefile.FileMode))
}

func (s Store) live(id string) bool {
	lock := s.lock(id)
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

// LiveBeside says whether some process owns a run other than this one.
func (s Store) LiveBeside(id string) bool {
	ids, err := s.IDs()
	return err != nil || slices.ContainsFunc(ids, func(other string) bool { return other != id && s.live(other) })
}

// LockMerges waits for this repository's other runs to finish merging.
func (s Store) LockMerges(ctx context.Context) (unlock func(), err error) {
	return safefile.Lock(ctx, filepath.Join(s.Dir, "merge.lock"))
}

// Owner is the one process that may change a run.
type Owner struct {
	store Store
	id    string
	lock  *flock.Flock
}

// Own takes a run's lock, making its directory if need be, and refuses if another process has it.
func (s Store) Own(ctx context.Context, id string) (*Owner, error) {
	if err := os.MkdirAll(s.RunDir(id), safefile.DirMode); err != nil {
		return nil, err
	}
	// A `list` holds the lock for an instant, to see whether the run is live.
	brief, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	lock := s.lock(id)
	if _, err := lock.TryLockContext(brief, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Usage, "run "+id+" is still running in another process", "wait for it to end, or stop it with Ctrl-C")
	} else if err != nil {
		return nil, err
	}
	return &Owner{store: s, id: id, lock: lock}, nil
}

// Dir is the run's directory.
func (o *Owner) Dir() string { return o.store.RunDir(o.id) }

// Read reads the run as its last owner left it.
func (o *Owner) Read() (*Run, error) {
	run, err := o.store.read(o.id)
	if err == nil {
		run.markOwnerless()
	}
	return run, err
}

// Save replaces the state atomically, and keeps the one before it.
func (o *Owner) Save(run *Run) error {
	run.Updated = time.Now()
	encoded, err := json.Marshal(run)
	if err != nil {
		return err
	}
	path, previous := filepath.Join(o.Dir(), stateFile), filepath.Join(o.Dir(), previousFile)
	// The previous state is a courtesy: there is none at first, and some file systems have no links.
	_ = os.Remove(previous)
	_ = os.Link(path, previous)
	return safefile.Write(path, encoded)
}

// Delete removes everything that is stored of the run, the state first so that no half of it is ever read.
func (o *Owner) Delete() error {
	if err := os.Remove(filepath.Join(o.Dir(), stateFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(o.Dir())
}

// Release gives the run up.
func (o *Owner) Release() { _ = o.lock.Unlock() }
