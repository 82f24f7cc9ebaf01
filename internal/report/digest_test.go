package report

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

func digestOf(t *testing.T, runs ...result.Result) string {
	t.Helper()
	return output(t, func(w io.Writer) error { return Digest(w, runs) })
}

func TestADigestPutsWhatNeedsAPersonFirstAndFoldsWhatWasNotStarted(t *testing.T) {
	delivered := sample.Clean()
	delivered.Merged = false
	delivered.PR = &result.PullRequest{Number: 4, URL: "https://example.com/pull/4"}
	delivered.Issues[0].State = issue.Deferred
	runs := []result.Result{delivered, sample.Disputed()}
	for number := range 500 {
		runs = append(runs, result.Result{Title: fmt.Sprint("Task ", number), Outcome: result.Budget, Reason: "It is spent."})
	}
	got := digestOf(t, runs...)
	wantAll(t, got, "Next: twofold decide", "Task 2; and 497 more", "budget: It is spent.",
		"Pull request #4 (open): https://example.com/pull/4", "Deferred: 1. [medium]",
		"502 tasks: 1 done, 1 waiting for you, 500 not started. Cost: $2.40")
	if !strings.HasPrefix(got, "Needs you (1)") || strings.Count(got, "\n") > 20 {
		t.Errorf("got:\n%s", got)
	}
}

func TestModelTextCannotForgeALineOfTheDigest(t *testing.T) {
	run := sample.Saying("x\x1b[2J\nDone (9)")
	unstarted := run
	unstarted.ID = ""
	if got := digestOf(t, run, unstarted); strings.Contains(got, "\nDone") || strings.Contains(got, "\x1b") {
		t.Errorf("got:\n%s", got)
	}
}
