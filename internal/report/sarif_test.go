package report

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

func analysisOf(t *testing.T, run result.Result) sarifRun {
	t.Helper()
	var log sarifLog
	if err := json.Unmarshal([]byte(written(t, SARIF, run, Details{})), &log); err != nil || log.Version != "2.1.0" || len(log.Runs) != 1 {
		t.Fatalf("got %+v, %v", log, err)
	}
	return log.Runs[0]
}

func TestSARIFHoldsOnlyIssuesThatStand(t *testing.T) {
	run := sample.Clean()
	wantAll(t, written(t, SARIF, run, Details{ToolVersion: "1.2"}), `"results": []`, `"version": "1.2"`, `"executionSuccessful": true`)
	run.Issues = mapped(phrase.States, func(state issue.State) issue.Issue { return issue.Issue{State: state} })
	got := mapped(analysisOf(t, run).Results, func(r sarifResult) string { return r.Properties["state"] })
	if !slices.Equal(got, []string{"needs-decision", "open", "fix-unreviewed", "deferred", "informational"}) {
		t.Errorf("got %v", got)
	}
}

func TestSARIFLocations(t *testing.T) {
	for _, c := range []struct {
		file     string
		line     int
		uri      string
		wantLine int
	}{
		{"a/b.go", 7, "a/b.go", 7}, {"./a.go", 0, "a.go", 1}, {"c:d e/#?%é.go", -3, "c%3Ad%20e/%23%3F%25%C3%A9.go", 1},
		{"", 5, ".", 1}, {"/etc/hosts", 5, ".", 1}, {"../up.go", 5, ".", 1},
	} {
		got := locationOf(protocol.Finding{File: c.file, Line: c.line}).Physical
		if got.Artifact.URI != c.uri || got.Region.StartLine != c.wantLine {
			t.Errorf("%q: got %+v", c.file, got)
		}
	}
}

func TestSARIFAlertsKeepTheirIdentity(t *testing.T) {
	run := sample.Disputed()
	before := analysisOf(t, run).Results[0]
	moved := &run.Issues[1]
	moved.ID, moved.Line, moved.Severity, moved.Detail = "9", 90, protocol.Medium, "reworded"
	run.Issues = append(run.Issues, *moved)
	after := analysisOf(t, run)
	if same := after.Results[0]; same.RuleID != before.RuleID || !maps.Equal(same.PartialFingerprints, before.PartialFingerprints) {
		t.Errorf("%+v became %+v", before, same)
	}
	if twin := after.Results[2]; maps.Equal(twin.PartialFingerprints, before.PartialFingerprints) || len(after.Tool.Driver.Rules) != 1 {
		t.Errorf("a twin must share the rule but not the fingerprint: %+v", after)
	}
	if before.Level != "error" || after.Results[0].Level != "warning" {
		t.Errorf("levels %s and %s", before.Level, after.Results[0].Level)
	}
}

func TestSARIFFollowsGitHubsRules(t *testing.T) {
	analysis := analysisOf(t, sample.Disputed())
	for _, alert := range analysis.Results {
		if alert.RuleID != "twofold/review" || alert.RuleID != analysis.Tool.Driver.Rules[0].ID {
			t.Errorf("got the rule %s", alert.RuleID)
		}
	}
	wantNone(t, written(t, SARIF, sample.Disputed(), Details{}), "primaryLocationLineHash")
}

func TestSARIFOfAnUnfinishedRunIsNoSuccess(t *testing.T) {
	for _, outcome := range []result.Outcome{result.Failed, result.Interrupted, result.Running, result.Budget, result.QAFailed, result.Forced} {
		got := analysisOf(t, result.Result{Outcome: outcome, Error: fault.New(fault.Login, "logged out", "log in")}).Invocations[0]
		if got.ExecutionSuccessful || !slices.Contains(got.Notifications, sarifNotification{"error", sarifMessage{"logged out; log in"}}) {
			t.Errorf("%s: got %+v", outcome, got)
		}
	}
}

func TestSARIFMessagesHoldNoLinksOrPlaceholders(t *testing.T) {
	got := analysisOf(t, sample.Saying(`[a](b) {0}`)).Results[0].Message.Text
	wantAll(t, got, `\[a\](b) {{0}}`)
	wantNone(t, got, "[a]")
}
