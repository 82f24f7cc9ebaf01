package pulls

import (
	"fmt"
	"strconv"
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/forgetest"
)

func TestAQueueOfIssuesOpensAPullRequestForEach(t *testing.T) {
	onForge(t, "gitea", func(s team) {
		numbers := []int{
			s.project.OpenIssue(forgetest.Writer, "Add a greeting", "It should say hello."),
			s.project.OpenIssue(forgetest.Writer, "Add a farewell", "It should say goodbye."),
		}
		args := []string{"--deliver", "pr", "--planner", "never", "--issue", strconv.Itoa(numbers[0]), strconv.Itoa(numbers[1])}
		s.refused("99", append(append([]string{"queue"}, args...), "99")...)

		runs := s.Queue(result.ExitOK, args...)
		for i, number := range numbers {
			s.want("the body", s.pull(runs[i].PR.Number).Body, fmt.Sprint("Closes #", number))
		}
		before := s.calls()
		if again := s.Queue(result.ExitOK, args...); s.calls() != before || again[1].PR.Number != runs[1].PR.Number {
			s.t.Errorf("the same command made %d more calls, and gave %+v", s.calls()-before, again)
		}
	})
}
