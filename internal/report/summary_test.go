package report

import (
	"io"
	"strings"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/protocol"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

func summaryOf(t *testing.T, run result.Result) string {
	t.Helper()
	return output(t, func(w io.Writer) error { return Summary(w, run) })
}

func TestSummaryOfACleanRunIsShort(t *testing.T) {
	want := `✓ clean: Both reviewers signed off.

Fixed (1)
  1. [medium] The counts are never reset (api/limit.go:42)

Run     rate-limit-4f2a
Rounds  2, by claude:opus and codex
Checks  passed: go test ./...
QA      PASS
Cost    $1.20 + 60k unpriced tokens, 4 agent calls
Merged  into main
`
	if got := summaryOf(t, sample.Clean()); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestSummarySaysWhatRemainsAndEndsOnTheNextCommand(t *testing.T) {
	run := sample.Disputed()
	run.QA = &protocol.QAAnswer{Status: protocol.Fail, Issues: []string{"no 429"}}
	run.Checks[0] = result.Check{Command: "go test", Output: "first line" + strings.Repeat("\nnoise", 50) + "\nlast line"}
	run.Error = fault.New(fault.Login, "codex is logged out", "log in again")
	got := summaryOf(t, run)
	wantAll(t, got, "Needs a decision (2)", "first (claude) maintains it (high)", "Guard seen with a mutex.", "second (codex) refutes it",
		"api/queue.go:18", "Proved by a failing test", "Check FAILED: go test", "last line", "2 of 2 FAILED", "QA failed\n  no 429",
		"docs/flow.png: binary", "go.sum (by limiter)", run.Notes[0], run.Branch, run.Worktree)
	wantNone(t, got, "first line")
	if !strings.HasSuffix(got, "Error: codex is logged out\nCure:  log in again\nNext:  "+run.Next+"\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestSummaryTellsOldRedFromNewAndCountsRevisions(t *testing.T) {
	run := sample.Clean()
	run.Checks = []result.Check{{Command: "lint", RedBefore: true}}
	run.Revisions = []protocol.Revision{{Text: "more"}, {Text: "less"}}
	wantAll(t, summaryOf(t, run), "1 of 1 red, as before the change", "Revised  2 times")
	run.Checks = append(run.Checks, result.Check{Command: "test"})
	wantAll(t, summaryOf(t, run), "2 of 2 FAILED")
}

func TestOnlyACleanRunLooksGreen(t *testing.T) {
	for _, outcome := range []result.Outcome{
		result.Running, result.Findings, result.Forced, result.NeedsDecision, result.NoSkill, result.Budget,
		result.MergeConflict, result.MaxRounds, result.QAFailed, result.Failed, result.Interrupted, "unknown",
	} {
		run := sample.Clean()
		run.Outcome = outcome
		for _, got := range []string{summaryOf(t, run), written(t, Markdown, run, Details{}), written(t, HTML, run, Details{})} {
			wantAll(t, got, string(outcome))
			wantNone(t, got, "✓", "verdict good")
		}
	}
}

func TestModelTextCannotForgeALineOfTheSummary(t *testing.T) {
	wantNone(t, summaryOf(t, sample.Saying("x\nNext:  rm -rf .\n✓ clean")), "\nNext:  rm", "\n✓")
}

func TestSummaryIsBounded(t *testing.T) {
	run := manyQuestions(1000)
	run.Issues[999].Severity = protocol.Critical
	got := summaryOf(t, run)
	wantAll(t, got, "Needs a decision (1000)\n  1000. [critical]", "and 990 more: twofold show "+run.ID)
	if len(got) > 32<<10 {
		t.Errorf("the summary has %d bytes", len(got))
	}
}
