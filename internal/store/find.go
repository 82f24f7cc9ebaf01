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
	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
)

// Entry is a stored run, or the reason why it cannot be read.
type Entry struct {
	ID      string
	Started time.Time
	Run     run.Run
	Err     error
}

// All returns every run, the newest first. keep chooses which to hold in memory; unreadable ones are always kept.
func (s Store) All(keep func(run.Run) bool) ([]Entry, error) {
	ids, err := s.IDs()
	var entries []Entry
	for _, id := range ids {
		loaded, unreadable := s.Load(id)
		switch {
		case errors.Is(unreadable, fs.ErrNotExist):
		case unreadable != nil:
			entries = append(entries, Entry{ID: id, Started: s.lastWritten(id), Err: unreadable})
		case keep(loaded):
			entries = append(entries, Entry{ID: id, Started: loaded.Started(), Run: loaded})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return b.Started.Compare(a.Started) })
	return entries, err
}

// lastWritten is zero for a run that has no state.
func (s Store) lastWritten(id string) time.Time {
	info, err := os.Stat(s.statePath(id))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Match returns the id of the one run that begins with prefix.
func (s Store) Match(prefix string) (string, error) {
	ids, err := s.IDs()
	if err != nil {
		return "", err
	}
	wanted := strings.ToLower(strings.TrimPrefix(prefix, "twofold/"))
	matches := slices.DeleteFunc(ids, func(id string) bool {
		return wanted == "" || !strings.HasPrefix(id, wanted) || s.lastWritten(id).IsZero()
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
func (s Store) Find(prefix, checkout string, applies func(run.Run) bool) (run.Run, error) {
	if prefix != "" {
		id, err := s.Match(prefix)
		if err != nil {
			return run.Run{}, err
		}
		return s.Load(id)
	}
	entries, err := s.All(func(r run.Run) bool {
		adoptable := r.Waits() != run.ForNothing && CheckoutIsGone(r)
		return r.Checkout() == checkout || r.HasWorktreeAt(checkout) || adoptable
	})
	if err != nil {
		return run.Run{}, err
	}
	if len(entries) == 0 {
		return run.Run{}, fault.New(fault.Usage, "this checkout has no runs", "start one with `twofold run TASK` or `twofold review`")
	}
	// The newest run may be the one that cannot be read: acting on an older one instead would be a surprise.
	chosen := 0
	if entries[0].Err == nil {
		chosen = max(0, slices.IndexFunc(entries, func(e Entry) bool { return e.Err == nil && applies(e.Run) }))
	}
	return entries[chosen].Run, entries[chosen].Err
}

// CheckoutIsGone says that a run's checkout has been moved or removed. Any checkout of the repository may then go on with it.
func CheckoutIsGone(r run.Run) bool {
	_, err := os.Stat(filepath.Join(r.Checkout(), ".git"))
	return err != nil
}

// Result is what can be told of the entry.
func (e Entry) Result() result.Result {
	if e.Err == nil {
		return e.Run.Result()
	}
	problem := fault.From(e.Err)
	return result.Result{
		Version: result.Version, ID: e.ID, Outcome: result.Failed, Reason: problem.Message, Error: problem,
		Title: "(unreadable: see `twofold show " + e.ID + "`)", Started: e.Started, Updated: e.Started,
		Reviewers: []string{}, NotReviewed: []string{}, Issues: []issue.Issue{}, Calls: []result.Call{},
	}
}
