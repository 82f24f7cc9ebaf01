package sample

import (
	"twofold/internal/issue"
	"twofold/internal/protocol"
)

func fixed() issue.Issue {
	found := protocol.Finding{
		Title: "The counts are never reset", Severity: protocol.Medium, File: "api/limit.go", Line: 42,
		Detail: "A key that reaches the limit is refused for ever.", Fix: "Clear the map each minute.", FixKind: protocol.Trivial,
	}
	verdict := protocol.Verdict{ID: "a", Stance: protocol.Confirm, Severity: protocol.Medium, FixAgreed: true, Reason: "Nothing deletes from seen."}
	return issue.Issue{
		ID: "1", Finding: found, State: issue.Fixed, Stage: issue.StageChange, Round: 1,
		Positions: []issue.Position{
			{Side: issue.First, Agent: "claude", Stance: protocol.Confirm, Severity: protocol.Medium, Fix: found.Fix, Reason: verdict.Reason},
			{Side: issue.Second, Agent: "codex", Stance: issue.Raise, Severity: protocol.Medium, Fix: found.Fix, Reason: found.Detail},
		},
		Findings: []issue.Finding{{ID: "a", Round: 1, Side: issue.Second, Focus: protocol.FocusAll, Finding: found, Verdict: &verdict}},
	}
}

func race() issue.Issue {
	found := protocol.Finding{
		Title: "Allow writes to a map from several goroutines", Severity: protocol.High, File: "api/limit.go", Line: 41,
		Detail: "Each request has its own goroutine, so two at once write to seen together and the server crashes.",
		Fix:    "Guard seen with a mutex.", FixKind: protocol.Trivial,
	}
	verdict := protocol.Verdict{ID: "b", Stance: protocol.Refute, Severity: protocol.Minor, Reason: "The only caller, api/queue.go:18, takes requests from one channel in one goroutine."}
	reply := protocol.Reply{ID: "b", Stance: protocol.Maintain, Reason: "The health route skips the queue."}
	proof := issue.Proof{Valid: true, Summary: "The new test failed twice.", Evidence: protocol.Evidence{
		Files:  []string{"api/limit_test.go"},
		Test:   "diff --git a/api/limit_test.go b/api/limit_test.go\n@@ -0,0 +1,3 @@\n+func TestAllowAtOnce(t *testing.T) {\n+\thammer(t, \"/health\")\n+}\n",
		Output: "fatal error: concurrent map writes",
	}}
	return issue.Issue{
		ID: "2", Finding: found, State: issue.NeedsDecision, Note: "the sides do not agree that it is a problem",
		Stage: issue.StageChange, Round: 2, Proof: &proof,
		Positions: []issue.Position{
			{Side: issue.First, Agent: "claude", Stance: protocol.Maintain, Severity: protocol.High, Fix: found.Fix, Reason: found.Detail + "\n\nIn reply: " + reply.Reason},
			{Side: issue.Second, Agent: "codex", Stance: protocol.Refute, Severity: protocol.Minor, Reason: verdict.Reason},
		},
		Findings: []issue.Finding{{ID: "b", Round: 2, Side: issue.First, Focus: protocol.FocusSecurity, Finding: found, Verdict: &verdict, Reply: &reply, Proof: &proof}},
	}
}

func unanswered() issue.Issue {
	found := protocol.Finding{
		Title: "No test reaches the limit", Severity: protocol.Medium, File: "api/limit_test.go",
		Detail: "Every test sends one request.", Fix: "Send 101.", FixKind: protocol.Trivial,
	}
	return issue.Issue{
		ID: "3", Finding: found, State: issue.NeedsDecision, Note: "the other side gave no usable verdict", Stage: issue.StageChange, Round: 2,
		Positions: []issue.Position{
			{Side: issue.First, Agent: "claude", Stance: issue.Raise, Severity: protocol.Medium, Fix: found.Fix, Reason: found.Detail},
			{Side: issue.Second, Agent: "codex", Stance: issue.Silent},
		},
		Findings: []issue.Finding{{ID: "c", Round: 2, Side: issue.First, Focus: protocol.FocusTests, Finding: found}},
	}
}
