package report

import (
	"io"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

func inEveryLayout(t *testing.T, run result.Result) []string {
	t.Helper()
	return []string{summaryOf(t, run), written(t, Text, run, Details{}), written(t, Markdown, run, Details{}), written(t, HTML, run, Details{})}
}

func listed(t *testing.T, run result.Result) string {
	t.Helper()
	return output(t, func(w io.Writer) error { return List(w, []result.Result{run}, sample.Start) })
}

func blockedRun(message string) result.Result {
	return result.Result{
		ID: "r1", Outcome: result.Failed, Reason: "The run failed.", Next: "twofold resume r1",
		Subtasks: []result.Subtask{{ID: "api", Question: "Euros\nor dollars"}},
		Error:    fault.New(fault.Blocked, message, "or put it in the worktree"),
	}
}

func TestACodersQuestionReadsAsAQuestion(t *testing.T) {
	run := blockedRun("the coder is blocked: Euros or dollars")
	for _, got := range inEveryLayout(t, run) {
		wantAll(t, got, "needs your answer", "The coder of api asks", "or dollars", "twofold revise r1", "in the worktree")
		wantNone(t, got, "Error", "The run failed", "verdict bad")
	}
	wantAll(t, written(t, Text, run, Details{}), "failed, until it is answered")
	wantAll(t, listed(t, run), "failed, needs an answer")
}

func TestAQuestionHidesNoOtherCodersFailure(t *testing.T) {
	for _, got := range inEveryLayout(t, blockedRun("another coder changed nothing")) {
		wantAll(t, got, "or dollars", "another coder changed nothing")
	}
}

func TestAPlanThatWaitsNamesItsFileAndTheChoices(t *testing.T) {
	run := result.Result{ID: "r1", Outcome: result.NeedsDecision, PlanFile: "/runs/r1/plan.md", PlanQuestions: []string{"Which currency"}}
	for _, got := range inEveryLayout(t, run) {
		wantAll(t, got, "plan.md", "Which currency", "twofold approve r1", "twofold revise r1 TEXT", "twofold discard r1")
	}
	wantAll(t, listed(t, run), "plan to approve")
}
