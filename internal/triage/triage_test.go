package triage_test

import (
	"testing"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/triage"
)

// raised is a finding that the other side confirms in every respect, until a change says otherwise.
func raised(id string, side issue.Side, severity protocol.Severity, changes ...change) issue.Finding {
	finding := issue.Finding{
		ID: id, Side: side,
		Finding: protocol.Finding{Title: "title " + id, File: "a.go", Severity: severity, Fix: "fix " + id, FixKind: protocol.Trivial},
		Verdict: &protocol.Verdict{ID: id, Stance: protocol.Confirm, Severity: severity, FixAgreed: true},
	}
	for _, apply := range changes {
		apply(&finding)
	}
	return finding
}

type change func(*issue.Finding)

func unexamined(f *issue.Finding)      { f.Verdict = nil }
func refuted(f *issue.Finding)         { f.Verdict.Stance = protocol.Refute }
func unsure(f *issue.Finding)          { f.Verdict.Stance = protocol.Unsure }
func tradeoff(f *issue.Finding)        { f.FixKind = protocol.Tradeoff }
func rated(s protocol.Severity) change { return func(f *issue.Finding) { f.Verdict.Severity = s } }
func sameAs(id string) change          { return func(f *issue.Finding) { f.Verdict.SameAs = id } }
func otherFix(fix string) change {
	return func(f *issue.Finding) { f.Verdict.FixAgreed, f.Verdict.Fix = false, fix }
}
func replied(stance protocol.Stance) change {
	return func(f *issue.Finding) {
		triage.RecordReplies([]*issue.Finding{f}, []protocol.Reply{{ID: f.ID, Stance: stance}})
	}
}

func TestEveryRowOfTheTable(t *testing.T) {
	const high, medium, minor = protocol.High, protocol.Medium, protocol.Minor
	withdraw, accept := replied(protocol.Withdraw), replied(protocol.Accept)
	one := func(severity protocol.Severity, changes ...change) []issue.Finding {
		return []issue.Finding{raised("a", issue.First, severity, changes...)}
	}
	twin := func(severity protocol.Severity, changes ...change) []issue.Finding {
		return append(one(high), raised("b", issue.Second, severity, append(changes, sameAs("a"))...))
	}
	for name, c := range map[string]struct {
		findings []issue.Finding
		fixMinor bool
		state    issue.State
		fix      string
	}{
		"withdrawn":                      {findings: one(high, refuted, withdraw), state: issue.Withdrawn},
		"no verdict":                     {findings: one(high, unexamined), state: issue.NeedsDecision},
		"no verdict on a minor one":      {findings: one(minor, unexamined), state: issue.NeedsDecision},
		"minor":                          {findings: one(minor), state: issue.Informational},
		"minor and refuted":              {findings: one(minor, refuted), state: issue.Informational},
		"minor with fix_minor":           {findings: one(minor), fixMinor: true, state: issue.Open, fix: "fix a"},
		"minor, fix_minor, refuted":      {findings: one(minor, refuted), fixMinor: true, state: issue.Informational},
		"minor to one side only":         {findings: one(minor, rated(high)), state: issue.NeedsDecision},
		"accepted as minor":              {findings: one(high, rated(minor), accept), state: issue.Informational},
		"agreed":                         {findings: one(high), state: issue.Open, fix: "fix a"},
		"severity accepted":              {findings: one(high, rated(medium), accept), state: issue.Open, fix: "fix a"},
		"other fix accepted":             {findings: one(high, otherFix("better"), accept), state: issue.Open, fix: "better"},
		"no fix to accept":               {findings: one(high, otherFix(""), accept), state: issue.NeedsDecision},
		"a refutation is not acceptable": {findings: one(high, refuted, rated(minor), accept), state: issue.NeedsDecision},
		"unsure":                         {findings: one(high, unsure), state: issue.NeedsDecision},
		"severities differ":              {findings: one(high, rated(medium), replied(protocol.Maintain)), state: issue.NeedsDecision},
		"fixes differ":                   {findings: one(high, otherFix("better")), state: issue.NeedsDecision},
		"trade-off":                      {findings: one(high, tradeoff), state: issue.NeedsDecision},
		"both found it":                  {findings: twin(medium), state: issue.Open, fix: "fix a"},
		"the twin is refuted":            {findings: twin(medium, refuted), state: issue.NeedsDecision},
		"the twin is withdrawn":          {findings: twin(protocol.Critical, refuted, withdraw), state: issue.Open, fix: "fix a"},
	} {
		issues := triage.Triage(c.findings, triage.Rules{FixMinor: c.fixMinor})
		if len(issues) != 1 || issues[0].State != c.state || c.fix != "" && issues[0].Fix != c.fix || len(issues[0].Positions) != 2 {
			t.Errorf("%s: want one %s issue with fix %q, got %+v", name, c.state, c.fix, issues)
		}
	}
}

func TestWhatIsOwedAReplyOrAProof(t *testing.T) {
	for name, c := range map[string]struct {
		finding             issue.Finding
		contested, provable bool
	}{
		"agreed":         {finding: raised("a", issue.First, protocol.High)},
		"no verdict":     {finding: raised("a", issue.First, protocol.High, unexamined)},
		"minor, refuted": {finding: raised("a", issue.First, protocol.Minor, refuted)},
		"rated higher":   {finding: raised("a", issue.First, protocol.Minor, rated(protocol.High)), contested: true},
		"medium":         {finding: raised("a", issue.First, protocol.Medium, refuted), contested: true},
		"high":           {finding: raised("a", issue.First, protocol.High, refuted), contested: true, provable: true},
		"withdrawn":      {finding: raised("a", issue.First, protocol.High, refuted, replied(protocol.Withdraw)), contested: true},
	} {
		provable := len(triage.Disputes([]issue.Finding{c.finding}, triage.Rules{})) == 1
		if contested := triage.Contested(c.finding); contested != c.contested || provable != c.provable {
			t.Errorf("%s: contested %t, provable %t", name, contested, provable)
		}
	}
}

func TestAFixHoldsOnlyIfBothSidesSaySo(t *testing.T) {
	type checks = []protocol.FixCheck
	yes, no := protocol.FixCheck{ID: "1", Holds: true}, protocol.FixCheck{ID: "1"}
	for name, c := range map[string]struct {
		first []checks
		holds bool
	}{
		"one of the team":      {[]checks{{yes}, {}}, true},
		"silence":              {[]checks{{}}, false},
		"one reviewer objects": {[]checks{{yes}, {no}}, false},
		"said twice":           {[]checks{{yes, yes}}, false},
		"another id":           {[]checks{{{ID: "2", Holds: true}}}, false},
	} {
		if got := triage.Holding([2][]checks{c.first, {{yes}}}); got["1"] != c.holds || got["2"] {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestDecide(t *testing.T) {
	take := func(side issue.Side) issue.Decision { return issue.Decision{Action: issue.Take, Side: side} }
	for name, c := range map[string]struct {
		dispute  change
		decision issue.Decision
		// state is empty for a decision that is refused.
		state issue.State
		fix   string
	}{
		"take the raiser":    {refuted, take(issue.First), issue.Open, "fix a"},
		"take the refuter":   {refuted, take(issue.Second), issue.Dismissed, "fix a"},
		"take the other fix": {otherFix("better"), take(issue.Second), issue.Open, "better"},
		"take silence":       {unexamined, take(issue.Second), "", ""},
		"dismiss":            {tradeoff, issue.Decision{Action: issue.Dismiss}, issue.Dismissed, "fix a"},
		"instruct":           {refuted, issue.Decision{Action: issue.Instruct, Instruction: "so"}, issue.Open, "fix a"},
		"instruct nothing":   {refuted, issue.Decision{Action: issue.Instruct, Instruction: " "}, "", ""},
	} {
		open := triage.Triage([]issue.Finding{raised("a", issue.First, protocol.High, c.dispute)}, triage.Rules{})[0]
		got, err := triage.Decide(open, c.decision)
		if (err != nil) != (c.state == "") || err == nil && (got.State != c.state || got.Fix != c.fix) {
			t.Errorf("%s: got %s, %q, %v", name, got.State, got.Fix, err)
		}
	}
	if _, err := triage.Decide(issue.Issue{State: issue.Fixed}, issue.Decision{Action: issue.Dismiss}); err == nil {
		t.Error("a fixed issue was dismissed")
	}
}
