package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/text"
)

// Entry is a stored run, or the reason why it cannot be read.
type Entry struct {
	ID      string
	Started time.Time
	Run     *Run
	Err     error
}

// All returns every run, the newest first. keep chooses which to hold in memory; unreadable ones are always kept.
func (s Store) All(keep func(*Run) bool) ([]Entry, error) {
	ids, err := s.IDs()
	var entries []Entry
	for _, id := range ids {
		entry := Entry{ID: id}
		switch entry.Run, entry.Err = s.Load(id); {
		case errors.Is(entry.Err, fs.ErrNotExist), entry.Err == nil && !keep(entry.Run):
			continue
		case entry.Err == nil:
			entry.Started = entry.Run.Started
		default:
			if info, err := os.Stat(filepath.Join(s.RunDir(id), stateFile)); err == nil {
				entry.Started = info.ModTime()
			}
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return b.Started.Compare(a.Started) })
	return entries, err
}

// Match returns the id of the one run that begins with prefix.
func (s Store) Match(prefix string) (string, error) {
	ids, err := s.IDs()
	if err != nil {
		return "", err
	}
	wanted := strings.ToLower(strings.TrimPrefix(prefix, "twofold/"))
	matches := slices.DeleteFunc(ids, func(id string) bool {
		_, unsaved := os.Stat(filepath.Join(s.RunDir(id), stateFile))
		return wanted == "" || !strings.HasPrefix(id, wanted) || unsaved != nil
	})
	switch len(matches) {
	case 0:
		return "", fault.New(fault.Usage, fmt.Sprintf("there is no run %q in this repository", prefix), "`twofold list` shows the runs")
	case 1:
		return matches[0], nil
	}
	return "", fault.New(fault.Usage, fmt.Sprintf("%q could be %s", prefix, text.List(matches)), "type more of the id")
}

// Find returns the run that prefix names. Without one it returns the checkout's newest run
// that the command applies to, or failing that its newest.
func (s Store) Find(prefix, checkout string, applies func(*Run) bool) (*Run, error) {
	if prefix != "" {
		id, err := s.Match(prefix)
		if err != nil {
			return nil, err
		}
		return s.Load(id)
	}
	entries, err := s.All(func(run *Run) bool {
		return run.Checkout == checkout || run.HasWorktree(checkout) || (!run.Outcome.Finished() || run.AwaitsMerge()) && run.Homeless()
	})
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, fault.New(fault.Usage, "this checkout has no runs", "start one with `twofold run TASK` or `twofold review`")
	}
	// The newest run may be the one that cannot be read: acting on an older one instead would be a surprise.
	chosen := 0
	if entries[0].Err == nil {
		chosen = max(0, slices.IndexFunc(entries, func(e Entry) bool { return e.Err == nil && applies(e.Run) }))
	}
	return entries[chosen].Run, entries[chosen].Err
}

// Result is what can be told of the entry.
func (e Entry) Result() result.Result {
	if e.Err == nil {
		return e.Run.Result()
	}
	unreadable := (&Run{ID: e.ID, Outcome: result.Failed, Started: e.Started, Updated: e.Started, Worktrees: []*Worktree{{}}}).Result()
	unreadable.Error, unreadable.Next = fault.From(e.Err), ""
	unreadable.Title, unreadable.Reason = "(unreadable: see `twofold show "+e.ID+"`)", unreadable.Error.Message
	return unreadable
}
