// Package sample holds made-up runs for the tests of the reports and the screens.
package sample

import (
	"time"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

// Start is when every sample run began.
var Start = time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC)

// Diff is the change that Disputed made.
const Diff = `diff --git a/api/limit.go b/api/limit.go
index 1111111..2222222 100644
--- a/api/limit.go
+++ b/api/limit.go
@@ -40,3 +40,4 @@ type Limiter struct {
 func (l *Limiter) Allow(key string) bool {
-	return true
+	l.seen[key]++
+	return l.seen[key] <= l.max
 }
`

// Disputed is a task that stopped with one issue fixed and two questions open.
func Disputed() result.Result {
	return result.Result{
		Version: result.Version, ID: "rate-limit-4f2a", Kind: result.KindTask, Outcome: result.NeedsDecision,
		Reason: "The reviewers disagree on 2 issues.", Type: protocol.TypeCode,
		Title: "Add a rate limit to the API", Task: "Add a rate limit to the API\n\nAllow 100 requests a minute for each key.",
		Branch: "twofold/rate-limit-4f2a", Into: "main", Worktree: "/state/twofold/rate-limit-4f2a",
		Base: "1a2b3c4d5e6f1a2b3c4d5e6f", Head: "9f8e7d6c5b4a9f8e7d6c5b4a", Rounds: 2, Reviewers: []string{"claude:opus", "codex"},
		NotReviewed: []string{"docs/flow.png"}, NotReviewedWhy: map[string]string{"docs/flow.png": "binary"},
		Usage: protocol.Usage{USD: 1.2, Tokens: 150000, UnpricedTokens: 60000}, Next: "twofold decide rate-limit-4f2a",
		Issues: []issue.Issue{fixed(), race(), unanswered()},
		Subtasks: []result.Subtask{
			{ID: "limiter", Description: "Count requests by key.", Commit: "5c4b3a2f1e0d5c4b", Summary: "Added Limiter.", Unplanned: []string{"go.sum"}},
		},
		Checks: []result.Check{
			{Command: "go test ./...", Passed: true},
			{Command: "make lint", RedBefore: true, Output: "old.go:3: unused variable"},
		},
		QA:    &protocol.QAAnswer{Status: protocol.Pass, Issues: []string{}, Summary: "Request 101 gets status 429."},
		Notes: []string{"The agents did not see 1 uncommitted file: notes.txt"},
		Calls: calls(), Started: Start, Updated: Start.Add(6 * time.Minute),
	}
}

// Clean is Disputed as it would be had nothing gone amiss.
func Clean() result.Result {
	run := Disputed()
	run.Outcome, run.Reason, run.Merged, run.Worktree, run.Next = result.Clean, "Both reviewers signed off.", true, "", ""
	run.Issues, run.Checks, run.Notes, run.Subtasks = run.Issues[:1], run.Checks[:1], nil, nil
	run.NotReviewed, run.NotReviewedWhy = []string{}, nil
	return run
}

// Questions are the open questions of Disputed. The second side is silent on the second.
func Questions() []result.Question {
	code := result.Excerpt{FirstLine: 40, Lines: []string{
		"func (l *Limiter) Allow(key string) bool {", "\tl.seen[key]++", "\treturn l.seen[key] <= l.max", "}",
	}}
	return []result.Question{{Issue: race(), Code: code}, {Issue: unanswered()}}
}

func calls() []result.Call {
	call := func(role protocol.Role, label, agent string, from, to time.Duration, usage protocol.Usage) result.Call {
		return result.Call{Key: label, Role: role, Label: label, Agent: agent, Started: Start.Add(from * time.Second), Ended: Start.Add(to * time.Second), Usage: usage}
	}
	return []result.Call{
		call(protocol.RoleCode, "code limiter", "claude:sonnet", 0, 95, protocol.Usage{USD: 0.3, Tokens: 30000}),
		call(protocol.RoleReview, "review security", "claude:opus", 100, 190, protocol.Usage{USD: 0.7, Tokens: 45000}),
		call(protocol.RoleReview, "review all", "codex", 100, 240, protocol.Usage{Tokens: 60000, UnpricedTokens: 60000}),
		call(protocol.RoleFix, "fix", "claude:sonnet", 245, 300, protocol.Usage{USD: 0.2, Tokens: 15000}),
	}
}
