package ui

import (
	"context"

	"twofold/internal/issue"
	"twofold/internal/result"
)

// Decide puts the questions to a person, and calls record with each decision as it is made.
// It returns when each was answered or left for later, or the person quits; Ctrl-C gives context.Canceled.
func Decide(ctx context.Context, t Terminal, questions []result.Question, record func(issueID string, decision issue.Decision) error) error {
	if len(questions) == 0 {
		return nil
	}
	return newDecisionScreen(questions, record, t.size()).open(ctx, t)
}
