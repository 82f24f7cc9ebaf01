// Package store keeps runs under the repository's git directory: their state, their locks, their events and their calls.
package store

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"twofold/internal/fault"
	"twofold/internal/run"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

const (
	stateFile    = "state.json"
	previousFile = "state.previous.json"
	maxIDBytes   = 26
)

// Store is Twofold's directory in one repository.
type Store struct{ Dir string }

// In returns the store of the repository with this common git directory.
func In(commonDir string) Store { return Store{Dir: filepath.Join(commonDir, "twofold")} }

// RunDir is where a run's files are.
func (s Store) RunDir(id string) string { return filepath.Join(s.Dir, "runs", id) }

func (s Store) statePath(id string) string { return filepath.Join(s.RunDir(id), stateFile) }

// NewID makes an id that begins at random, so that a short prefix is unique, and ends in words from the title.
func NewID(title string) string {
	random := make([]byte, 3)
	_, _ = rand.Read(random) // It never fails.
	id := hex.EncodeToString(random)
	separates := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	for _, word := range strings.FieldsFunc(strings.ToLower(title), separates) {
		if len(id)+len(word) > maxIDBytes {
			break
		}
		id += "-" + word
	}
	return id
}

// IsIDFor says that NewID could have made the id from this title.
func IsIDFor(id, title string) bool {
	_, words, _ := strings.Cut(id, "-")
	_, expected, _ := strings.Cut(NewID(title), "-")
	return words == expected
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
func (s Store) Load(id string) (run.Run, error) {
	wasOwned := s.IsOwned(id)
	loaded, err := s.read(id)
	if err != nil || wasOwned || s.IsOwned(id) {
		return loaded, err
	}
	return loaded.After(run.OwnerGone{})
}

func (s Store) read(id string) (run.Run, error) {
	path := s.statePath(id)
	raw, err := os.ReadFile(path)
	if err != nil {
		return run.Run{}, err
	}
	decoded, err := run.Decode(id, raw)
	if _, newer := errors.AsType[*run.NewerError](err); newer {
		return decoded, fault.New(fault.State, fmt.Sprintf("run %s was stored by a newer Twofold (%v)", id, err), "upgrade Twofold")
	}
	if err != nil {
		previous := filepath.Join(s.RunDir(id), previousFile)
		return decoded, fault.New(fault.State,
			fmt.Sprintf("the state of run %s is damaged (%s: %v); its branch %s is untouched", id, path, err, run.BranchOf(id)),
			fmt.Sprintf("go back to the last good state with `cp %s %s`, or `twofold discard %s`", text.ShellWord(previous), text.ShellWord(path), id))
	}
	return decoded, nil
}

func (s Store) lock(id string) *flock.Flock {
	return flock.New(filepath.Join(s.RunDir(id), "lock"), flock.SetPermissions(safefile.FileMode))
}

// IsOwned says that some process has the run.
func (s Store) IsOwned(id string) bool {
	lock := s.lock(id)
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

// LiveBeside says whether some process owns a run other than this one.
func (s Store) LiveBeside(id string) bool {
	ids, err := s.IDs()
	return err != nil || slices.ContainsFunc(ids, func(other string) bool { return other != id && s.IsOwned(other) })
}

// LockMerges waits for this repository's other runs to finish merging.
func (s Store) LockMerges(ctx context.Context) (unlock func(), err error) {
	return safefile.Lock(ctx, filepath.Join(s.Dir, "merge.lock"))
}
