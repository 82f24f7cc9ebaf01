package store_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/store"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// begin stores a run, later than any before it, and keeps its lock.
func begin(t *testing.T, s store.Store, id, checkout string, outcome result.Outcome) (*store.Owner, *store.Run) {
	t.Helper()
	earlier, _ := s.IDs()
	owner, err := s.Own(t.Context(), id)
	ok(t, err)
	t.Cleanup(owner.Release)
	run := &store.Run{
		Version: store.Version, ID: id, Checkout: checkout, Outcome: outcome,
		Started: time.Unix(int64(len(earlier)), 0), Worktrees: []*store.Worktree{{Name: id}},
	}
	ok(t, owner.Save(run))
	return owner, run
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
	owner, _ := begin(t, s, "a1", "/here", result.Running)
	if _, err := s.Own(t.Context(), "a1"); err == nil || !strings.Contains(err.Error(), "still running") {
		t.Errorf("a second owner got %v", err)
	}
	for _, want := range []result.Outcome{result.Running, result.Interrupted} {
		if run, err := s.Load("a1"); err != nil || run.Outcome != want {
			t.Errorf("want %s, got %+v, %v", want, run, err)
		}
		owner.Release()
	}
}

func TestUnreadableStateNamesItsCure(t *testing.T) {
	s := store.In(t.TempDir())
	owner, run := begin(t, s, "a1", "/here", result.Failed)
	run.Title = "later"
	ok(t, owner.Save(run))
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
		if entries, err := s.All(func(*store.Run) bool { return false }); err != nil || len(entries) != 1 || entries[0].Result().Error == nil {
			t.Errorf("%q is listed as %+v, %v", content, entries, err)
		}
	}
	ok(t, os.Rename(filepath.Join(owner.Dir(), "state.previous.json"), state))
	if run, err := s.Load("a1"); err != nil || run.Title != "" {
		t.Errorf("the previous state is %+v, %v", run, err)
	}
}

func TestFind(t *testing.T) {
	s := store.In(t.TempDir())
	begin(t, s, "aa1", "/here", result.Failed)
	begin(t, s, "ab2", "/here", result.Clean)
	there := t.TempDir()
	ok(t, os.Mkdir(filepath.Join(there, ".git"), 0o700))
	begin(t, s, "cc3", there, result.Failed)
	begin(t, s, "dd5", "/moved", result.MaxRounds)
	begin(t, s, "dd6", "/here", result.Clean)
	deleted, _ := begin(t, s, "cc4", "/here", result.Failed)
	ok(t, deleted.Delete())
	for _, c := range []struct {
		prefix  string
		applies result.Outcome
		want    string
	}{
		{"", result.Failed, "aa1"}, {"", result.Budget, "dd6"}, {"", result.MaxRounds, "dd5"}, {"c", "", "cc3"}, {"twofold/AB", "", "ab2"},
		{"a", "", "could be aa1, ab2"}, {"../runs/aa1", "", "there is no run"},
	} {
		run, err := s.Find(c.prefix, "/here", func(run *store.Run) bool { return run.Outcome == c.applies })
		if err == nil && run.ID != c.want || err != nil && (len(c.want) == 3 || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %+v, %v", c, run, err)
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

func TestResultHasItsListsEvenWhenEmpty(t *testing.T) {
	run := store.Run{ID: "a1", Outcome: result.Interrupted, Worktrees: []*store.Worktree{{}}}
	encoded, err := json.Marshal(run.Result())
	ok(t, err)
	for _, want := range []string{`"issues":[]`, `"not_reviewed":[]`, `"merged":false`, `"next":"twofold resume a1"`} {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("no %s in %s", want, encoded)
		}
	}
}
