package triage_test

import (
	"slices"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/triage"
)

func TestAskFrom(t *testing.T) {
	const high, medium, minor = protocol.High, protocol.Medium, protocol.Minor
	const asked, deferred, open = issue.NeedsDecision, issue.Deferred, issue.Open
	for name, c := range map[string]struct {
		severity protocol.Severity
		changes  []change
		// want has the state when asking from medium, high and critical.
		want [3]issue.State
	}{
		"agreed":                   {medium, nil, [3]issue.State{open, open, open}},
		"a medium dispute":         {medium, []change{refuted}, [3]issue.State{asked, deferred, deferred}},
		"a high dispute":           {high, []change{refuted}, [3]issue.State{asked, asked, deferred}},
		"a critical dispute":       {protocol.Critical, []change{unsure}, [3]issue.State{asked, asked, asked}},
		"a trade-off":              {medium, []change{tradeoff}, [3]issue.State{asked, deferred, deferred}},
		"high for one side":        {medium, []change{tradeoff, rated(high)}, [3]issue.State{asked, asked, deferred}},
		"two fixes":                {medium, []change{otherFix("other")}, [3]issue.State{asked, deferred, deferred}},
		"only the severity":        {medium, []change{rated(minor)}, [3]issue.State{asked, open, open}},
		"only the severity, high":  {high, []change{rated(medium)}, [3]issue.State{asked, open, open}},
		"no verdict is no dispute": {medium, []change{unexamined}, [3]issue.State{asked, asked, asked}},
		"minor":                    {minor, []change{refuted}, [3]issue.State{issue.Informational, issue.Informational, issue.Informational}},
	} {
		for i, least := range []protocol.Severity{medium, high, protocol.Critical} {
			got := triage.Triage([]issue.Finding{raised("a", issue.First, c.severity, c.changes...)}, triage.Rules{AskFrom: least})[0]
			if got.State != c.want[i] || len(got.Positions) != 2 {
				t.Errorf("%s, asking from %s: it is %s, want %s", name, least, got.State, c.want[i])
			}
		}
	}
}

func TestWhatIsAPlainCopy(t *testing.T) {
	by := func(focus protocol.Focus) change { return func(f *issue.Finding) { f.Focus = focus } }
	saying := func(detail string) change { return func(f *issue.Finding) { f.Detail = detail } }
	for name, c := range map[string]struct {
		second []change
		want   []string
	}{
		"another reviewer's":          {[]change{by("tests"), saying("in other words")}, []string{"", "a"}},
		"in another letter case":      {[]change{by("tests"), func(f *issue.Finding) { f.Title = "a  LEAK" }}, []string{"", "a"}},
		"a more severe one":           {[]change{by("tests"), func(f *issue.Finding) { f.Severity = protocol.High }}, []string{"b", ""}},
		"the same reviewer, verbatim": {nil, []string{"", "a"}},
		"the same reviewer's second":  {[]change{saying("another cause")}, []string{"", ""}},
		"on another line":             {[]change{by("tests"), func(f *issue.Finding) { f.Line = 9 }}, []string{"", ""}},
		"with another title":          {[]change{by("tests"), func(f *issue.Finding) { f.Title = "A second leak" }}, []string{"", ""}},
		"the other side's":            {[]change{by("all"), func(f *issue.Finding) { f.Side = issue.Second }}, []string{"", ""}},
	} {
		titled := func(f *issue.Finding) { f.Title = "A leak" }
		a := raised("a", issue.First, protocol.Medium, titled)
		b := raised("b", issue.First, protocol.Medium, append([]change{titled}, c.second...)...)
		triage.MarkCopies([]*issue.Finding{&a, &b})
		if got := []string{a.CopyOf, b.CopyOf}; !slices.Equal(got, c.want) {
			t.Errorf("%s: they are copies of %q", name, got)
		}
	}
}

func TestACopySharesItsOriginalsFateAndNotItsFix(t *testing.T) {
	copied := raised("a", issue.First, protocol.High, unexamined, func(f *issue.Finding) { f.CopyOf = "b" })
	findings := []issue.Finding{copied, raised("b", issue.First, protocol.High)}
	triage.ShareWithCopies(findings)
	got := triage.Triage(findings, triage.Rules{})
	if len(got) != 1 || got[0].State != issue.Open || got[0].Fix != "fix b" || len(got[0].Findings) != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestAnEarlierIssueIsCuredOnlyIfNobodyRaisesItAgain(t *testing.T) {
	recalled := []issue.Finding{raised("f1", issue.First, protocol.High)}
	again := raised("f2", issue.Second, protocol.High, func(f *issue.Finding) { f.Title = "title f1" })
	triage.LinkRepeats(recalled, []*issue.Finding{&again})
	for name, c := range map[string]struct {
		fresh []issue.Finding
		holds bool
		want  issue.State
	}{
		"gone":         {nil, true, issue.Fixed},
		"still there":  {nil, false, issue.Open},
		"raised again": {[]issue.Finding{again}, true, issue.Open},
	} {
		got := triage.Cure(triage.Triage(slices.Concat(recalled, c.fresh), triage.Rules{}), map[string]bool{"f1": c.holds}, triage.Rules{Recalled: map[string]bool{"f1": true}})
		if len(got) != 1 || got[0].State != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestBothSidesSayingTheVerySameIsOneIssue(t *testing.T) {
	same := func(f *issue.Finding) { f.Title = "A leak" }
	findings := []issue.Finding{raised("a", issue.First, protocol.High, same), raised("b", issue.Second, protocol.High, same)}
	if got := triage.Triage(findings, triage.Rules{}); len(got) != 1 || got[0].State != issue.Open {
		t.Errorf("got %+v", got)
	}
}
