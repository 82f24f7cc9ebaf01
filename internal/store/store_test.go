package store_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var commit = git.ID(strings.Repeat("1", 40))

// begin stores a running review, later than any before it, and keeps its lock.
func begin(t *testing.T, s store.Store, id, checkout string) *store.Owner {
	t.Helper()
	earlier, _ := s.IDs()
	order := run.ReviewOrder{Target: run.Target{Snapshot: commit}, Scope: run.Scope{From: commit}, Base: commit}
	started, err := run.OfReview(order).After(
		run.Configured{Config: config.Default()},
		run.Started{ID: id, At: time.Unix(int64(len(earlier)), 0), Checkout: checkout, WorktreeRoot: "/worktrees", CacheDir: "/cache"},
	)
	ok(t, err)
	owner := own(t, s, id)
	ok(t, owner.Create(started))
	return owner
}

func own(t *testing.T, s store.Store, id string) *store.Owner {
	t.Helper()
	owner, err := s.Own(t.Context(), id)
	ok(t, err)
	t.Cleanup(owner.Release)
	return owner
}

func load(t *testing.T, s store.Store) run.Run {
	t.Helper()
	loaded, err := s.Load("a1")
	ok(t, err)
	return loaded
}

func TestNewIDIsFitForABranchAndAPath(t *testing.T) {
	for title, words := range map[string]string{"": "", "../Fix: the `..lock` bug, and much more": "-fix-the-lock-bug-and", "日本語": ""} {
		if id := store.NewID(title); !regexp.MustCompile(`^[0-9a-f]{6}` + words + `$`).MatchString(id) {
			t.Errorf("%q gave %q", title, id)
		}
	}
}

func TestARunIsRunningOnlyWhileItIsOwned(t *testing.T) {
	s := store.In(t.TempDir())
	owner := begin(t, s, "a1", "/here")
	_, err := s.Own(t.Context(), "a1")
	if _, owned := errors.AsType[*store.OwnedError](err); !owned || !strings.Contains(err.Error(), "still running") {
		t.Errorf("a second owner got %v", err)
	}
	if got := load(t, s).Outcome(); got != result.Running || !s.LiveBeside("b2") || s.LiveBeside("a1") {
		t.Errorf("an owned run is %s, or is not the only live one", got)
	}
	owner.Release()
	if got := load(t, s).Outcome(); got != result.Interrupted || s.LiveBeside("b2") {
		t.Errorf("a released run is %s, or is still live", got)
	}
	next := own(t, s, "a1")
	ok(t, next.Read())
	if got := next.Run().Outcome(); got != result.Interrupted {
		t.Errorf("the next owner finds it %s", got)
	}
}

func TestARefusedChangeStoresNothing(t *testing.T) {
	s := store.In(t.TempDir())
	owner := begin(t, s, "a1", "/here")
	err := owner.Apply(run.Noted{Line: "too soon"}, run.Passed{})
	if err == nil || owner.Run().HasNote("too soon") || load(t, s).HasNote("too soon") {
		t.Errorf("got %v and the notes %v", err, owner.Run().Result().Notes)
	}
}

func TestTheNextWriteHasWhatAFailedOneLost(t *testing.T) {
	s := store.In(t.TempDir())
	owner := begin(t, s, "a1", "/here")
	state := filepath.Join(owner.Dir(), "state.json")
	ok(t, os.Remove(state))
	ok(t, os.Mkdir(state, 0o700)) // No file can be renamed over it.
	if owner.Apply(run.Noted{Line: "first"}) == nil {
		t.Error("the failed write was not reported")
	}
	ok(t, os.Remove(state))
	ok(t, owner.Apply(run.Noted{Line: "second"}))
	if got := load(t, s).Result().Notes; !slices.Equal(got, []string{"first", "second"}) {
		t.Errorf("got %v", got)
	}
}

func TestChangesFromManyGoroutinesAreAllStored(t *testing.T) {
	s := store.In(t.TempDir())
	owner := begin(t, s, "a1", "/here")
	errs := make([]error, 8)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() { errs[i] = owner.Apply(run.Noted{Line: fmt.Sprint(i)}) })
	}
	group.Wait()
	ok(t, errors.Join(errs...))
	if got := load(t, s).Result().Notes; len(got) != len(errs) {
		t.Errorf("got %v", got)
	}
}

func TestUnreadableStateNamesItsCure(t *testing.T) {
	s := store.In(t.TempDir())
	owner := begin(t, s, "a1", "/here")
	ok(t, owner.Apply(run.Noted{Line: "earlier"}))
	ok(t, owner.Apply(run.Noted{Line: "later"}))
	state := filepath.Join(owner.Dir(), "state.json")
	for content, cure := range map[string]string{
		"":                   "state.previous.json",
		`{"version":1,"id":`: "state.previous.json",
		`{"version":1,"id":"b2","worktrees":[{}]}`:   "state.previous.json",
		`{"version":1,"id":"a1","worktrees":[null]}`: "state.previous.json",
		`{"version":99,"id":7}`:                      "upgrade",
	} {
		ok(t, os.WriteFile(state, []byte(content), 0o600))
		if _, err := s.Load("a1"); err == nil || !strings.Contains(fault.From(err).Cure, cure) {
			t.Fatalf("%q: got %v", content, err)
		}
		if entries, err := s.All(func(run.Run) bool { return false }); err != nil || len(entries) != 1 || entries[0].Result().Error == nil {
			t.Errorf("%q is listed as %+v, %v", content, entries, err)
		}
	}
	ok(t, os.Rename(filepath.Join(owner.Dir(), "state.previous.json"), state))
	if got := load(t, s).Result().Notes; !slices.Equal(got, []string{"earlier"}) {
		t.Errorf("the previous state has the notes %v", got)
	}
}

func TestFind(t *testing.T) {
	s := store.In(t.TempDir())
	failed := run.Ended{Cause: errors.New("broken")}
	clean := []run.Change{run.Detected{}, run.RoundBegan{}, run.RoundEnded{}, run.Passed{}, run.Delivered{}, run.CleanedUp{}, run.Ended{}}
	there := t.TempDir()
	ok(t, os.Mkdir(filepath.Join(there, ".git"), 0o700))
	ok(t, begin(t, s, "aa1", "/here").Apply(failed))
	ok(t, begin(t, s, "ab2", "/here").Apply(clean...))
	ok(t, begin(t, s, "cc3", there).Apply(failed))
	ok(t, begin(t, s, "dd5", "/moved").Apply(run.Ended{Cause: &run.Stop{Outcome: result.MaxRounds}}))
	ok(t, begin(t, s, "dd6", "/here").Apply(clean...))
	ok(t, begin(t, s, "cc4", "/here").Delete())
	for _, c := range []struct {
		prefix  string
		applies result.Outcome
		want    string
	}{
		{"", result.Failed, "aa1"}, {"", result.Budget, "dd6"}, {"", result.MaxRounds, "dd5"}, {"c", "", "cc3"}, {"twofold/AB", "", "ab2"},
	} {
		found, err := s.Find(c.prefix, "/here", func(r run.Run) bool { return r.Outcome() == c.applies })
		ok(t, err)
		if found.ID() != c.want {
			t.Errorf("%+v: got %s", c, found.ID())
		}
	}
	for prefix, want := range map[string]string{"a": "could be aa1, ab2", "../runs/aa1": "there is no run"} {
		if _, err := s.Find(prefix, "/here", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", prefix, err)
		}
	}
}

func TestOnlyAWholeReceiptFinishesACall(t *testing.T) {
	call := store.In(t.TempDir()).CallDir("a1", "qa-1")
	ok(t, call.Finish(store.Receipt{Answer: json.RawMessage(`{"a":1}`)}))
	if receipt, err := call.Receipt(); err != nil || string(receipt.Answer) != `{"a":1}` {
		t.Errorf("got %+v, %v", receipt, err)
	}
	ok(t, os.Truncate(call.File(store.AnswerFile), 10))
	if receipt, err := call.Receipt(); receipt != nil || err != nil {
		t.Errorf("got %+v, %v", receipt, err)
	}
}

func TestLogKeepsItsBeginningAndEnd(t *testing.T) {
	call := store.In(t.TempDir()).CallDir("a1", "qa-1")
	log, err := call.Begin("shared ", "own")
	ok(t, err)
	fmt.Fprint(log, "first", strings.Repeat("x", 8<<20))
	fmt.Fprint(log, "last")
	log.Close()
	kept, logErr := os.ReadFile(call.File(store.OutputFile))
	prompt, promptErr := os.ReadFile(call.File(store.PromptFile))
	ok(t, errors.Join(logErr, promptErr))
	if len(kept) > 2<<20 || !bytes.HasPrefix(kept, []byte("first")) || !bytes.HasSuffix(kept, []byte("last")) || !bytes.Contains(kept, []byte("bytes cut")) || string(prompt) != "shared own" {
		t.Errorf("got a log of %d bytes and the prompt %q", len(kept), prompt)
	}
}
