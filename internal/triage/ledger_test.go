package triage_test

import (
	"slices"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/triage"
)

func TestCarry(t *testing.T) {
	again := raised("a", issue.Second, protocol.Medium)
	reworded := again
	reworded.Detail = "another call"
	elsewhere := reworded
	elsewhere.Line += 40
	linked := func(severity protocol.Severity) *issue.Finding {
		return new(raised("b", issue.Second, severity, sameAs("1")))
	}
	answered := func(stance protocol.Stance) *issue.Finding {
		return new(raised("b", issue.Second, protocol.Medium, sameAs("1"), replied(stance)))
	}
	for name, c := range map[string]struct {
		state issue.State
		tries int
		holds bool
		fresh *issue.Finding
		want  []issue.State
	}{
		"a fix holds":               {issue.FixUnreviewed, 1, true, nil, []issue.State{issue.Fixed}},
		"a fix gets one more try":   {issue.FixUnreviewed, 1, false, nil, []issue.State{issue.Open}},
		"but only one":              {issue.FixUnreviewed, 2, false, nil, []issue.State{issue.NeedsDecision}},
		"raised again, so not held": {issue.FixUnreviewed, 1, true, &again, []issue.State{issue.Open}},
		"a second of its kind":      {issue.FixUnreviewed, 1, true, &elsewhere, []issue.State{issue.Fixed, issue.Open}},
		"beside a fix that failed":  {issue.FixUnreviewed, 1, false, &elsewhere, []issue.State{issue.Open, issue.Open}},
		"beside an old fix":         {issue.Fixed, 1, false, &elsewhere, []issue.State{issue.Fixed, issue.Open}},
		"beside one withdrawn":      {issue.Withdrawn, 0, false, &elsewhere, []issue.State{issue.Withdrawn, issue.Open}},
		"reworded at the same line": {issue.Fixed, 1, false, &reworded, []issue.State{issue.NeedsDecision}},
		"a reversal":                {issue.FixUnreviewed, 1, true, linked(protocol.Medium), []issue.State{issue.Fixed, issue.NeedsDecision}},
		"a late reversal":           {issue.Fixed, 1, false, linked(protocol.Medium), []issue.State{issue.Fixed, issue.NeedsDecision}},
		"back after its fix":        {issue.Fixed, 1, false, &again, []issue.State{issue.NeedsDecision}},
		"dismissed stays dismissed": {issue.Dismissed, 0, false, &again, []issue.State{issue.Dismissed}},
		"a title hides nothing":     {issue.Dismissed, 0, false, &elsewhere, []issue.State{issue.Dismissed, issue.Open}},
		"a link is only a claim":    {issue.Dismissed, 0, false, answered(protocol.Maintain), []issue.State{issue.Dismissed, issue.NeedsDecision}},
		"that its author accepts":   {issue.Dismissed, 0, false, answered(protocol.Accept), []issue.State{issue.Dismissed}},
		"or yields to":              {issue.Dismissed, 0, false, answered(protocol.Withdraw), []issue.State{issue.Dismissed}},
		"but hides nothing worse":   {issue.Dismissed, 0, false, linked(protocol.Critical), []issue.State{issue.Dismissed, issue.Open}},
	} {
		earlier := triage.Carry(nil, triage.Triage([]issue.Finding{raised("a", issue.First, protocol.Medium)}, triage.Rules{}), issue.StageChange, nil, triage.Rules{})
		earlier[0].State, earlier[0].Tries = c.state, c.tries
		var fresh []issue.Issue
		if c.fresh != nil {
			fresh = triage.Triage([]issue.Finding{*c.fresh}, triage.Rules{})
		}
		var got []issue.State
		for _, carried := range triage.Carry(earlier, fresh, issue.StageChange, map[string]bool{"1": c.holds}, triage.Rules{}) {
			got = append(got, carried.State)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestNoAccountOfAReversalIsFixedUnasked(t *testing.T) {
	earlier := triage.Carry(nil, triage.Triage([]issue.Finding{raised("a", issue.First, protocol.High)}, triage.Rules{}), issue.StageChange, nil, triage.Rules{})
	earlier[0].State = issue.Fixed
	repeat, reversal := raised("a", issue.First, protocol.High), raised("b", issue.Second, protocol.Medium, sameAs("1"))
	fresh := triage.Triage([]issue.Finding{repeat, reversal}, triage.Rules{Earlier: []string{"1"}})
	carried := triage.Carry(earlier, fresh, issue.StageChange, nil, triage.Rules{})
	if len(carried) != 2 || carried[0].State != issue.NeedsDecision || carried[1].State != issue.NeedsDecision {
		t.Errorf("got %+v, want two questions", carried)
	}
}

// onlyIssue is a run's issues after a round that raised one finding.
func onlyIssue(finding issue.Finding, state issue.State) []issue.Issue {
	issues := triage.Carry(nil, triage.Triage([]issue.Finding{finding}, triage.Rules{}), issue.StageChange, nil, triage.Rules{})
	issues[0].State = state
	return issues
}

func TestADismissedFindingIsNotFixedThroughItsTwin(t *testing.T) {
	// The title decides which of the two leads their issue.
	for _, twinName := range []string{"a", "z"} {
		dismissed := raised("m", issue.First, protocol.High)
		twin := raised(twinName, issue.Second, protocol.High, sameAs("m"))
		fresh := triage.Triage([]issue.Finding{dismissed, twin}, triage.Rules{})
		carried := triage.Carry(onlyIssue(dismissed, issue.Dismissed), fresh, issue.StageChange, nil, triage.Rules{})
		if len(carried) != 2 || carried[1].State != issue.NeedsDecision {
			t.Errorf("beside %s: got %+v, want a question", twinName, carried)
		}
	}
}

func TestATitleDoesNotHideALinkToADismissedIssue(t *testing.T) {
	namesake := raised("a", issue.First, protocol.High)
	dismissed := triage.Triage([]issue.Finding{raised("b", issue.First, protocol.High)}, triage.Rules{})
	earlier := triage.Carry(onlyIssue(namesake, issue.FixUnreviewed), dismissed, issue.StageChange, nil, triage.Rules{})
	earlier[0].State = issue.FixUnreviewed
	earlier[1].State = issue.Dismissed
	later := raised("a", issue.Second, protocol.High, sameAs("2"), replied(protocol.Maintain))
	later.Line += 40
	later.Detail = "another call"
	carried := triage.Carry(earlier, triage.Triage([]issue.Finding{later}, triage.Rules{}), issue.StageChange, map[string]bool{"1": true}, triage.Rules{})
	if len(carried) != 3 || carried[2].State != issue.NeedsDecision {
		t.Errorf("got %+v, want a question", carried)
	}
}

func TestAChosenFixOutlastsARoundThatRaisesItsIssueAgain(t *testing.T) {
	finding := raised("a", issue.First, protocol.High)
	earlier := onlyIssue(finding, issue.Open)
	earlier[0].Decision = &issue.Decision{Action: issue.Take, Side: issue.Second}
	earlier[0].Fix = "the chosen one"
	carried := triage.Carry(earlier, triage.Triage([]issue.Finding{finding}, triage.Rules{}), issue.StageChange, nil, triage.Rules{})
	if len(carried) != 1 || carried[0].Fix != "the chosen one" {
		t.Errorf("got %+v", carried)
	}
}

func TestTakingASideThatOnlyRejectsTheFix(t *testing.T) {
	disputed := issue.Issue{State: issue.NeedsDecision, Finding: protocol.Finding{Fix: "drop the table"}, Positions: []issue.Position{
		{Side: issue.First, Stance: protocol.Confirm, Reason: "that loses data"}, {Side: issue.Second, Stance: protocol.Maintain, Fix: "drop the table"},
	}}
	decided, err := triage.Decide(disputed, issue.Decision{Action: issue.Take, Side: issue.First})
	if want := "Find another fix than this one, which was rejected: drop the table\n\nThe reviewer said: that loses data"; err != nil || decided.Fix != want {
		t.Errorf("got %q, %v", decided.Fix, err)
	}
}
