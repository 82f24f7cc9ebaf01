package store_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"twofold/internal/event"
	"twofold/internal/issue"
	"twofold/internal/store"
)

func eventsPath(owner *store.Owner) string { return filepath.Join(owner.Dir(), "events.jsonl") }

// logged gives each line of the event log as its type and its event, or "unreadable".
func logged(t *testing.T, owner *store.Owner) (lines []string) {
	t.Helper()
	raw, err := os.ReadFile(eventsPath(owner))
	ok(t, err)
	for line := range strings.Lines(string(raw)) {
		var entry struct {
			At    time.Time       `json:"at"`
			Type  string          `json:"type"`
			Event json.RawMessage `json:"event"`
		}
		if json.Unmarshal([]byte(line), &entry) != nil || entry.At.IsZero() {
			lines = append(lines, "unreadable")
			continue
		}
		lines = append(lines, entry.Type+" "+string(entry.Event))
	}
	return lines
}

func TestEveryEventIsShownAndAllButProgressIsStored(t *testing.T) {
	owner := begin(t, store.In(t.TempDir()), "a1", "/here")
	var shown []event.Event
	owner.Watch(func(happened event.Event) { shown = append(shown, happened) })
	events := []event.Event{event.Began{Job: "qa-1"}, event.Progressed{Job: "qa-1"}, event.Noted{Text: "two\nlines"}, event.Ended{Job: "qa-1"}}
	for _, happened := range events {
		owner.Emit(happened)
	}
	if !slices.Equal(shown, events) {
		t.Errorf("shown: %v", shown)
	}
	want := []string{`began {"job":"qa-1"}`, `noted {"text":"two\nlines"}`, `ended {"job":"qa-1"}`}
	if got := logged(t, owner); !slices.Equal(got, want) {
		t.Errorf("stored: %q", got)
	}
}

func TestAnIssueIsLoggedWithoutItsFindingsButShownWhole(t *testing.T) {
	owner := begin(t, store.In(t.TempDir()), "a1", "/here")
	var shown issue.Issue
	owner.Watch(func(happened event.Event) { shown = happened.(event.Settled).Issue })
	owner.Emit(event.Settled{Issue: issue.Issue{ID: "7", Findings: []issue.Finding{{ID: "f1"}}}})
	line := logged(t, owner)[0]
	if !strings.Contains(line, `"id":"7"`) || strings.Contains(line, "f1") || len(shown.Findings) != 1 {
		t.Errorf("stored %s, and showed %+v", line, shown)
	}
}

func TestALineThatAKillCutOffCostsOnlyThatLine(t *testing.T) {
	for cutBytes, second := range map[int64]string{0: `noted {"text":"second"}`, 5: "unreadable"} {
		s := store.In(t.TempDir())
		killed := begin(t, s, "a1", "/here")
		killed.Say("first")
		killed.Say("second")
		killed.Release()
		info, err := os.Stat(eventsPath(killed))
		ok(t, err)
		ok(t, os.Truncate(eventsPath(killed), info.Size()-cutBytes))
		next := own(t, s, "a1")
		next.Say("third")
		if got := logged(t, next); !slices.Equal(got, []string{`noted {"text":"first"}`, second, `noted {"text":"third"}`}) {
			t.Errorf("with %d bytes cut: %q", cutBytes, got)
		}
	}
}

func TestEventsAreShownEvenIfTheLogCannotBeWritten(t *testing.T) {
	owner := begin(t, store.In(t.TempDir()), "a1", "/here")
	ok(t, os.Mkdir(eventsPath(owner), 0o700))
	shown := 0
	owner.Watch(func(event.Event) { shown++ })
	owner.Say("hello")
	if shown != 1 {
		t.Errorf("shown %d times", shown)
	}
}

func TestANoteIsMadeOnceEvenAcrossOwners(t *testing.T) {
	s := store.In(t.TempDir())
	first := begin(t, s, "a1", "/here")
	first.Note("no checks")
	first.Note("no checks")
	first.Say("in passing")
	first.Release()
	second := own(t, s, "a1")
	ok(t, second.Read())
	second.Note("no checks")
	second.Warn("look here")
	want := []string{`noted {"text":"no checks"}`, `noted {"text":"in passing"}`, `noted {"text":"look here","warning":true}`}
	if got := logged(t, second); !slices.Equal(got, want) {
		t.Errorf("the log has %q", got)
	}
	if got := load(t, s).Result().Notes; !slices.Equal(got, []string{"no checks", "look here"}) {
		t.Errorf("the summary has %q", got)
	}
}

func TestANoteFromManyGoroutinesIsShownOnce(t *testing.T) {
	const notes = 20
	owner := begin(t, store.In(t.TempDir()), "a1", "/here")
	var shown atomic.Int32
	owner.Watch(func(event.Event) { shown.Add(1) })
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range notes {
				owner.Note(fmt.Sprint("note ", i))
			}
		})
	}
	group.Wait()
	if shown.Load() != notes {
		t.Errorf("%d notes were shown %d times", notes, shown.Load())
	}
}
