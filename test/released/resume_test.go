package released

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/result"
)

// checkGoingOn takes the run to its end, as its user would.
func (s storedRun) checkGoingOn(t *testing.T, one state) {
	s.clearTheWay(t, one)
	ended := s.Twofold(cmp.Or(one.ends, result.Clean), slices.Concat(one.next, []string{s.result.ID})...)

	s.checkCalls(t, one.calls, ended)
	s.checkIssuesKept(t, ended)
	if ended.Kind == result.KindTask && !ended.Merged {
		t.Error("the task was not merged")
	}
	for name, text := range one.delivered {
		checkHolds(t, name, s.Read(name), text)
	}
	s.checkNothingLeft(t)
}

// clearTheWay does what the run is waiting for.
func (s storedRun) clearTheWay(t *testing.T, one state) {
	s.Script(agentScript(one.script, one.rules))
	s.Write("../calls.log", "")
	if one.mend != nil {
		one.mend(t, s.World)
	}
	if one.decide != nil {
		s.stdout(t, append([]string{"decide"}, one.decide...)...)
	}
}

func (s storedRun) checkCalls(t *testing.T, want []string, ended result.Result) {
	made := strings.FieldsFunc(s.Read("../calls.log"), func(r rune) bool { return r == '\n' })
	slices.Sort(made)
	want = slices.Sorted(slices.Values(want))
	if !slices.Equal(made, want) {
		t.Errorf("the further calls are %q, want %q", made, want)
	}
	if total := s.result.Usage.USD + callPrice*float64(len(want)); ended.Usage.USD != total {
		t.Errorf("the run has cost $%.2f, want $%.2f", ended.Usage.USD, total)
	}
	for _, before := range s.result.Calls {
		finished := s.callFile(before.Key, "answer.json") != ""
		untouched := slices.ContainsFunc(ended.Calls, func(after result.Call) bool {
			return after.Key == before.Key && after.Started.Equal(before.Started) && after.Usage == before.Usage
		})
		if finished && !untouched {
			t.Errorf("the finished call %s was repeated or forgotten: %+v", before.Key, ended.Calls)
		}
	}
}

func (s storedRun) checkIssuesKept(t *testing.T, ended result.Result) {
	for _, before := range s.result.Issues {
		kept := slices.ContainsFunc(ended.Issues, func(after issue.Issue) bool { return after.ID == before.ID && after.Title == before.Title })
		if !kept {
			t.Errorf("issue %s, %q, is gone: %+v", before.ID, before.Title, ended.Issues)
		}
	}
}

func (s storedRun) checkNothingLeft(t *testing.T) {
	if branches := s.Git("branch", "--list", "twofold/*"); branches != "" {
		t.Errorf("branches are left: %s", branches)
	}
	worktrees, err := os.ReadDir(filepath.Join(s.Work, worktreeRoot))
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	if len(worktrees) > 0 {
		t.Errorf("worktrees are left: %v", worktrees)
	}
}
