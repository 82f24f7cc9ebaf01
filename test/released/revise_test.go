package released

import (
	"slices"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/result"
)

const revision = "Log each request"

// checkRevising asks for more in place of the state's next command, and sees that through.
func (s storedRun) checkRevising(t *testing.T, one state) {
	one.script = `subtask = [{ id = "more" }]`
	s.clearTheWay(t, one)
	outcome := result.Clean
	if one.ends == result.Findings {
		outcome = one.ends // Nobody has asked for their fix.
	}
	flags := one.next[1:]
	ended := s.Twofold(outcome, slices.Concat([]string{"revise", s.result.ID, revision}, flags)...)
	if ended.Kind == result.KindTask && !ended.Merged {
		s.Twofold(result.Clean, "merge")
	}

	isMade := func(one issue.Issue) bool { return one.Title == revision && one.State == issue.Fixed }
	if ended.Kind == result.KindTask {
		checkHolds(t, "the merge commit", s.Git("log", "-1", "--format=%B", "main"), revision)
	} else if !slices.ContainsFunc(ended.Issues, isMade) {
		t.Errorf("the revision was not made: %+v", ended.Issues)
	}
	if !s.result.Merged {
		s.checkIssuesKept(t, ended)
	}
	s.checkNothingLeft(t)
}
