package main

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"twofold/internal/config"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

// measuredRow takes a review of two calls, and two findings an issue, through its judgement.
func measuredRow(k kind, p part, judgeErr error, issues ...ratedIssue) row {
	finished := review{promptBytes: 1000}
	finished.Calls = make([]result.Call, 2)
	finished.Usage = protocol.Usage{USD: 1, Tokens: 10}
	verdicts := map[string]verdict{}
	for index, one := range issues {
		id := strconv.Itoa(index)
		raised := issue.Issue{ID: id, State: one.State, Finding: protocol.Finding{Severity: one.Severity}, Findings: make([]issue.Finding, 2)}
		finished.Issues = append(finished.Issues, raised)
		verdicts[id] = one.Verdict
	}
	return reviewedRow(commit{Kind: k, Part: p}, finished).withJudgement(judgement{verdicts: verdicts}, judgeErr)
}

func TestBugGoesByItsFurthestMatch(t *testing.T) {
	for want, cases := range map[fate][][]issue.State{
		fateRaised:    {{issue.Open}, {issue.Withdrawn, issue.NeedsDecision, issue.Informational}},
		fateNoted:     {{"deferred"}, {issue.Informational, issue.Withdrawn}, {issue.Withdrawn, issue.Informational}},
		fateWithdrawn: {{issue.Withdrawn}},
		fateMissed:    {{}},
	} {
		for _, states := range cases {
			issues := []ratedIssue{{State: issue.Open}}
			for _, state := range states {
				issues = append(issues, ratedIssue{State: state, Verdict: verdict{SameBug: true}})
			}
			if got := measuredRow(kindBug, partTune, nil, issues...).Bug; got != want {
				t.Errorf("matches in %v: got %s, want %s", states, got, want)
			}
		}
	}
}

func TestOrdinaryTally(t *testing.T) {
	failure := errors.New("no answer")
	measured := newReport([]row{
		measuredRow(kindOrdinary, partTune, nil,
			ratedIssue{State: issue.Open, Severity: protocol.High, Verdict: verdict{WorthIt: true, TradeOff: true}},
			ratedIssue{State: issue.Open, Severity: protocol.Medium, Verdict: verdict{OnlyMissingTest: true}},
			ratedIssue{State: issue.Open, Severity: protocol.Minor, Verdict: verdict{OnlyMissingTest: true}},
			ratedIssue{State: issue.Informational}),
		measuredRow(kindOrdinary, partTune, nil, ratedIssue{State: issue.NeedsDecision, Verdict: verdict{WorthIt: true, TradeOff: true}}),
		measuredRow(kindOrdinary, partHeldOut, nil, ratedIssue{State: "deferred"}),
		measuredRow(kindOrdinary, partHeldOut, failure, ratedIssue{State: issue.Open}),
		unreviewedRow(commit{Kind: kindOrdinary, Part: partHeldOut}, failure),
	})
	want := ordinaryTally{
		coverage: coverage{
			Commits: 5, Reviewed: 4, Judged: 3, Failed: 2,
			Effort: effort{Findings: 14, Issues: 7, Calls: 8, PromptBytes: 4000, Usage: protocol.Usage{USD: 4, Tokens: 40}},
		},
		ToFix: 4, Questions: 1, ChangedCommits: 2, StoppedCommits: 1,
		JudgedIssues: 4, WorthIt: 2, TradeOffsFixedUnasked: 1, MissingTestsAboveMinor: 1,
	}
	if measured.All.Ordinary != want {
		t.Errorf("got  %+v\nwant %+v", measured.All.Ordinary, want)
	}
	if heldOut := measured.Parts[1]; heldOut.Part != "held-out" || heldOut.Ordinary.Commits != 3 || heldOut.Ordinary.JudgedIssues != 0 {
		t.Errorf("held-out: %+v", heldOut)
	}
}

func TestFailedBugIsNeitherRaisedNorMissed(t *testing.T) {
	failure := errors.New("no answer")
	measured := newReport([]row{
		measuredRow(kindBug, partTune, nil, ratedIssue{State: issue.Open, Verdict: verdict{SameBug: true}}),
		measuredRow(kindBug, partTune, nil),
		measuredRow(kindBug, partTune, failure, ratedIssue{State: issue.Open}),
		unreviewedRow(commit{Kind: kindBug, Part: partTune}, failure),
	})
	if measured.All.Bugs.Missed != 1 || measured.failure() == nil {
		t.Errorf("got %+v and the failure %v", measured.All.Bugs, measured.failure())
	}
	measured.Reviewers = []config.Seat{"a", "b"}
	var table strings.Builder
	if err := printTables(&table, measured); err != nil {
		t.Fatal(err)
	}
	requireText(t, "the table", table.String(), []string{"4, 2 FAILED", "1 of 2 (50%)", "review-failed: no answer", "judge-failed: no answer"}, nil)
}
