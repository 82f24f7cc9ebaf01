package store_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"twofold/internal/config"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/store"
)

// testdata/format1 holds runs as format version 1 stored them. Never regenerate it: every release must open it.
func format1(t *testing.T) store.Store {
	s := store.Store{Dir: t.TempDir()}
	ok(t, os.CopyFS(s.Dir, os.DirFS("testdata/format1")))
	return s
}

func TestRunsOfFormat1OpenWhole(t *testing.T) {
	s := format1(t)
	for id, want := range map[string]struct {
		outcome result.Outcome
		usd     float64
		next    string
	}{
		"6c91a0-build-the-thing":     {result.Clean, 3.5, ""},
		"82d0f7-build-another-thing": {result.NeedsDecision, 1.75, "twofold decide 82d0f7-build-another-thing"},
	} {
		loaded, err := s.Load(id)
		ok(t, err)
		if got := loaded.Result(); got.Outcome != want.outcome || got.Usage.USD != want.usd || got.Next != want.next {
			t.Errorf("%s: got %s, $%g, %q, want %+v", id, got.Outcome, got.Usage.USD, got.Next, want)
		}
		stored, err := os.ReadFile(filepath.Join(s.RunDir(id), "state.json"))
		ok(t, err)
		again, err := loaded.Encode()
		ok(t, err)
		kept := leaves(t, again)
		for path, value := range leaves(t, stored) {
			if kept[path] != value {
				t.Errorf("%s: %s was %s, and is now %q", id, path, value, kept[path])
			}
		}
		for _, call := range loaded.Calls() {
			receipt, err := s.CallDir(id, call.Key).Receipt()
			if err != nil || receipt == nil || receipt.Usage != (protocol.Usage{USD: 0.25, Tokens: 1000}) || len(receipt.Answer) == 0 {
				t.Errorf("%s: the answer of %s is %+v, %v", id, call.Key, receipt, err)
			}
		}
	}
}

func TestWhatTheFirstReleaseDidNotListIsFilledIn(t *testing.T) {
	loaded, err := format1(t).Load("82d0f7-build-another-thing")
	ok(t, err)
	decision := protocol.Decision{Issue: "1", Title: "No bound", Place: "cache.go", Fix: "fix for No bound"}
	if got := loaded.Decisions(); !slices.Equal(got, []protocol.Decision{decision}) {
		t.Errorf("the decisions are %+v", got)
	}
	if got := loaded.Loop(issue.StageChange).Reviewers; !slices.Equal(got, [][2]config.Seat{{"a", "b"}}) {
		t.Errorf("the reviewers are %v", got)
	}
}

// leaves flattens JSON into its plain values, by their paths.
func leaves(t *testing.T, raw json.RawMessage) map[string]string {
	var list []json.RawMessage
	children := map[string]json.RawMessage{}
	switch raw[0] {
	case '{':
		ok(t, json.Unmarshal(raw, &children))
	case '[':
		ok(t, json.Unmarshal(raw, &list))
	default:
		return map[string]string{"": string(raw)}
	}
	for i, child := range list {
		children[strconv.Itoa(i)] = child
	}
	all := map[string]string{}
	for name, child := range children {
		for path, value := range leaves(t, child) {
			all["/"+name+path] = value
		}
	}
	return all
}
