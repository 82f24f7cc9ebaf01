package store_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/store"
)

// testdata/format1 holds runs as format version 1 stored them. Never regenerate it: every release must open it.
func TestRunsOfFormat1OpenWhole(t *testing.T) {
	s := store.Store{Dir: t.TempDir()}
	ok(t, os.CopyFS(s.Dir, os.DirFS("testdata/format1")))
	for id, want := range map[string]struct {
		outcome result.Outcome
		usd     float64
		next    string
	}{
		"6c91a0-build-the-thing":     {result.Clean, 3.5, ""},
		"82d0f7-build-another-thing": {result.NeedsDecision, 1.75, "twofold decide 82d0f7-build-another-thing"},
	} {
		run, err := s.Load(id)
		ok(t, err)
		if told := run.Result(); told.Outcome != want.outcome || told.Usage.USD != want.usd || told.Next != want.next {
			t.Errorf("%s: got %s, $%g, %q, want %+v", id, told.Outcome, told.Usage.USD, told.Next, want)
		}
		stored, err := os.ReadFile(filepath.Join(s.RunDir(id), "state.json"))
		ok(t, err)
		again, err := json.Marshal(run)
		ok(t, err)
		kept := leaves(t, again)
		for path, value := range leaves(t, stored) {
			if kept[path] != value {
				t.Errorf("%s: %s was %s, and is now %q", id, path, value, kept[path])
			}
		}
		for _, call := range run.Calls {
			receipt, err := s.CallDir(id, call.Key).Receipt()
			if err != nil || receipt == nil || receipt.Usage != (protocol.Usage{USD: 0.25, Tokens: 1000}) || len(receipt.Answer) == 0 {
				t.Errorf("%s: the answer of %s is %+v, %v", id, call.Key, receipt, err)
			}
		}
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
