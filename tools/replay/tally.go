package main

import (
	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// tally sums up the commits of one part, or of all.
type tally struct {
	Part       string         `json:"part"`
	Bugs       bugTally       `json:"bugs"`
	Ordinary   ordinaryTally  `json:"ordinary"`
	JudgeUsage protocol.Usage `json:"judge_usage"`
}

// coverage says what the figures rest on. A commit counts in none that it has failed to give.
type coverage struct {
	Commits  int `json:"commits"`
	Reviewed int `json:"reviewed"`
	Judged   int `json:"judged"`
	Failed   int `json:"failed"`
	// Effort is the sum over the reviewed commits.
	Effort effort `json:"effort"`
}

// bugTally gives each judged commit one fate.
type bugTally struct {
	coverage
	Raised    int `json:"raised"`
	OnlyNoted int `json:"only_noted"`
	Withdrawn int `json:"withdrawn"`
	Missed    int `json:"missed"`
}

type ordinaryTally struct {
	coverage
	// These are of the reviewed commits.
	ToFix          int `json:"to_fix"`
	Questions      int `json:"questions"`
	ChangedCommits int `json:"changed_commits"`
	StoppedCommits int `json:"stopped_commits"`
	// These are of the judged commits' issues that would be fixed or asked.
	JudgedIssues           int `json:"judged_issues"`
	WorthIt                int `json:"worth_it"`
	TradeOffsFixedUnasked  int `json:"trade_offs_fixed_unasked"`
	MissingTestsAboveMinor int `json:"missing_tests_above_minor"`
}

func tallyOf(name string, rows []row) tally {
	t := tally{Part: name}
	for _, r := range rows {
		t.JudgeUsage = t.JudgeUsage.Plus(r.JudgeUsage)
		if r.Kind == kindBug {
			t.Bugs.add(r)
		} else {
			t.Ordinary.add(r)
		}
	}
	return t
}

func (c *coverage) add(r row) {
	c.Commits++
	if r.Error != nil {
		c.Failed++
	}
	if r.Status == statusReviewFailed {
		return
	}
	c.Reviewed++
	if r.Status == statusJudged {
		c.Judged++
	}
	c.Effort.Findings += r.Effort.Findings
	c.Effort.Issues += r.Effort.Issues
	c.Effort.Calls += r.Effort.Calls
	c.Effort.PromptBytes += r.Effort.PromptBytes
	c.Effort.Usage = c.Effort.Usage.Plus(r.Effort.Usage)
}

func (t *bugTally) add(r row) {
	t.coverage.add(r)
	switch r.Bug {
	case fateRaised:
		t.Raised++
	case fateNoted:
		t.OnlyNoted++
	case fateWithdrawn:
		t.Withdrawn++
	case fateMissed:
		t.Missed++
	}
}

func (t *ordinaryTally) add(r row) {
	t.coverage.add(r)
	toFix := r.count(issue.Open)
	t.ToFix += toFix
	if toFix > 0 {
		t.ChangedCommits++
	}
	questions := r.count(issue.NeedsDecision)
	t.Questions += questions
	if questions > 0 {
		t.StoppedCommits++
	}
	if r.Status != statusJudged {
		return
	}
	for _, one := range r.Issues {
		if isFixedOrAsked(one.State) {
			t.addJudged(one)
		}
	}
}

func (t *ordinaryTally) addJudged(one ratedIssue) {
	t.JudgedIssues++
	if one.Verdict.WorthIt {
		t.WorthIt++
	}
	if one.Verdict.TradeOff && one.State == issue.Open {
		t.TradeOffsFixedUnasked++
	}
	if one.Verdict.OnlyMissingTest && one.Severity != protocol.Minor {
		t.MissingTestsAboveMinor++
	}
}
