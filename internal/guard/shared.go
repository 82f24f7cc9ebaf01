package guard

import (
	"bytes"
	"compress/flate"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"twofold/internal/safefile"
)

// A holder is a file that stays locked while a guarded call runs. It also takes git's trace.
// holderKind is the start of the file's name.
type holderKind string

const (
	around holderKind = "around-"
	beside holderKind = "beside-"
)

func (k holderKind) matches(path string) bool {
	return strings.HasPrefix(filepath.Base(path), string(k))
}

func (k holderKind) among(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !k.matches(path) })
}

func newHolder(dir string, kind holderKind) *flock.Flock {
	return flock.New(filepath.Join(dir, string(kind)+rand.Text()), flock.SetPermissions(safefile.FileMode))
}

// shared is what the guarded calls of all processes have in common.
type shared struct {
	baselineFile string
	baseline     baseline
	// live and ended are the holders' files. One has ended when its call returned or its process died.
	live, ended []string
}

func load(dir string) (*shared, error) {
	state := &shared{baselineFile: filepath.Join(dir, "baseline")}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !around.matches(path) && !beside.matches(path) {
			continue
		}
		probe := flock.New(path)
		free, err := probe.TryLock()
		_ = probe.Close()
		switch {
		case err != nil:
			return nil, err
		case free:
			state.ended = append(state.ended, path)
		default:
			state.live = append(state.live, path)
		}
	}
	encoded, err := os.ReadFile(state.baselineFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// A baseline that a power cut has damaged counts as none.
	if err := gob.NewDecoder(flate.NewReader(bytes.NewReader(encoded))).Decode(&state.baseline); err != nil {
		state.baseline = nil
	}
	return state, nil
}

func (s *shared) hasLive(kind holderKind) bool { return slices.ContainsFunc(s.live, kind.matches) }

func (s *shared) release(holder *flock.Flock) {
	_ = holder.Unlock()
	s.live = slices.DeleteFunc(s.live, func(path string) bool { return path == holder.Path() })
	s.ended = append(s.ended, holder.Path())
}

// save replaces the baseline, or removes it if next is empty. It does not wait for the disk, which would slow every call.
func (s *shared) save(next baseline) error {
	if maps.EqualFunc(s.baseline, next, place.equal) {
		return nil
	}
	s.baseline = next
	if len(next) == 0 {
		return os.Remove(s.baselineFile)
	}
	var encoded bytes.Buffer
	packer, _ := flate.NewWriter(&encoded, flate.BestSpeed) // git's sample hooks alone are larger than a run's state.
	if err := errors.Join(gob.NewEncoder(packer).Encode(next), packer.Close()); err != nil {
		return err
	}
	draft := s.baselineFile + ".new"
	if err := os.WriteFile(draft, encoded.Bytes(), safefile.FileMode); err != nil {
		return err
	}
	return os.Rename(draft, s.baselineFile)
}
