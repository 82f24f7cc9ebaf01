package report

import (
	"fmt"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// statusBytes keeps a line, with its ellipsis, within the 140 characters of GitHub's commit status.
const statusBytes = 137

// StatusLine is the verdict, as the plain text of a commit status.
func StatusLine(run result.Result) string {
	var leftOut, quick string
	if len(run.NotReviewed) > 0 {
		leftOut = text.Count(len(run.NotReviewed), "file") + " left out"
	}
	if run.Quick {
		quick = "quick review"
	}
	counted := filtered(run.Issues, func(one issue.Issue) bool { return one.State != issue.Withdrawn })
	issues := "no issues"
	if len(counted) > 0 {
		issues = tally(counted)
	}
	reviewers := ""
	if run.Rounds > 0 {
		reviewers = prefixed("reviewed by ", strings.Join(run.Reviewers, " and "))
	}
	line := passedOrNot(run) + ": " + phrase.Join("; ", issues, leftOut, quick, reviewers)
	// GitHub refuses a description with a character of four bytes.
	return text.Line(strings.Map(func(r rune) rune { return min(r, '\uFFFD') }, line), statusBytes)
}

func passedOrNot(run result.Result) string {
	switch run.Outcome {
	case result.Clean:
		return "Passed"
	case result.Findings:
		return "Not passed"
	}
	return fmt.Sprintf("Not passed (%s)", run.Outcome)
}
