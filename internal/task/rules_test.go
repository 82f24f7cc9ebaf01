package task

import (
	"testing"

	"twofold/internal/git"
	"twofold/internal/protocol"
)

func TestMostAtOnce(t *testing.T) {
	after := func(id string, others ...string) protocol.Subtask { return protocol.Subtask{ID: id, DependsOn: others} }
	for name, test := range map[string]struct {
		plan []protocol.Subtask
		want int
	}{
		"one":               {[]protocol.Subtask{after("a")}, 1},
		"independent":       {[]protocol.Subtask{after("a"), after("b"), after("c")}, 3},
		"a chain, reversed": {[]protocol.Subtask{after("c", "b"), after("b", "a"), after("a")}, 1},
		"a fork":            {[]protocol.Subtask{after("a"), after("b", "a"), after("c", "a")}, 2},
	} {
		if got := mostAtOnce(test.plan); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}

func TestOnlyAnUnplannedNewFileMayBeACheckOutput(t *testing.T) {
	planned := []string{"new.go", "src"}
	for name, test := range map[string]struct {
		change git.Change
		want   bool
	}{
		"edited":              {git.Change{Path: "old.go", OldPath: "old.go", Old: "1", New: "2"}, true},
		"planned":             {git.Change{Path: "new.go", OldPath: "new.go", New: "2"}, true},
		"unplanned":           {git.Change{Path: "report.xml", OldPath: "report.xml", New: "2"}, false},
		"in a planned folder": {git.Change{Path: "src/a.gen", OldPath: "src/a.gen", New: "2"}, false},
		"taken for a rename":  {git.Change{Path: "old.bak", OldPath: "old.go", Old: "1", New: "1"}, false},
	} {
		if got := addsOnly(planned, []git.Change{test.change}); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
