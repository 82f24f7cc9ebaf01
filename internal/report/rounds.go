package report

import (
	"fmt"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
)

// Round is one round of review, once triage is done.
type Round struct {
	Number int
	Head   string
	// Reviewers are the seats: AGENT or AGENT:MODEL.
	Reviewers [2]string
	Team      []protocol.Focus
	// Issues is the run's whole ledger for this stage. Findings carry their round.
	Issues []issue.Issue
}

// RoundFiles gives the two sides' reviews and the combined review, by file name.
func RoundFiles(round Round) map[string]string {
	names := round.sideNames()
	name := func(stem string) string { return fmt.Sprintf("%s-round-%d.md", stem, round.Number) }
	return map[string]string{
		name("review-" + names[0]): round.teamReview(),
		name("review-" + names[1]): round.secondReview(),
		name("combined-review"):    round.combinedReview(),
	}
}

// sideNames gives the agents' names, unless they would not make two distinct, plain file names.
func (r Round) sideNames() (names [2]string) {
	for side, seat := range r.Reviewers {
		names[side], _, _ = strings.Cut(seat, ":")
	}
	odd := func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("-_.", r) }
	if strings.EqualFold(names[0], names[1]) || slices.Contains(names[:], "") || strings.ContainsFunc(names[0]+names[1], odd) {
		return [2]string{string(issue.First), string(issue.Second)}
	}
	return names
}

func (r Round) begin(title string) *markdownPage {
	var p markdownPage
	p.heading(1, fmt.Sprintf("%s, round %d", title, r.Number))
	p.facts([]fact{{"Commit", r.Head}})
	return &p
}

func (r Round) findings(side issue.Side) []issue.Finding {
	var found []issue.Finding
	for _, raised := range r.Issues {
		found = append(found, filtered(raised.Findings, func(f issue.Finding) bool { return f.Round == r.Number && f.Side == side })...)
	}
	slices.SortStableFunc(found, func(a, b issue.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	return found
}

func (r Round) teamReview() string {
	p, findings, areas := r.begin("Review by "+r.Reviewers[0]), r.findings(issue.First), slices.Clone(r.Team)
	for _, finding := range findings {
		if !slices.Contains(areas, finding.Focus) {
			areas = append(areas, finding.Focus)
		}
	}
	for _, area := range areas {
		tellFindings(p, string(area), filtered(findings, func(f issue.Finding) bool { return f.Focus == area }))
	}
	return p.String()
}

func (r Round) secondReview() string {
	p, findings := r.begin("Review by "+r.Reviewers[1]), r.findings(issue.Second)
	for _, severity := range slices.Backward(protocol.Severities) {
		tellFindings(p, string(severity), filtered(findings, func(f issue.Finding) bool { return f.Severity == severity }))
	}
	return p.String()
}

func tellFindings(p page, title string, findings []issue.Finding) {
	p.heading(2, strings.ToUpper(title[:min(len(title), 1)])+title[min(len(title), 1):])
	if len(findings) == 0 {
		p.paragraph("No findings.")
	}
	for _, f := range findings {
		p.heading(3, phrase.Finding(f.Finding))
		p.quote("", phrase.Join("\n\n", f.Detail, prefixed("Fix: ", f.Fix)))
		if v := f.Verdict; v != nil {
			stance := phrase.Stance(issue.Position{Stance: v.Stance, Severity: v.Severity})
			p.quote("The other side "+stance, phrase.Join("\n\n", v.Reason, prefixed("Fix: ", v.Fix)))
		}
		if f.Reply != nil {
			p.quote("In reply, this side "+phrase.Stance(issue.Position{Stance: f.Reply.Stance}), f.Reply.Reason)
		}
		tellProof(p, f.Proof)
	}
}

func (r Round) combinedReview() string {
	p := r.begin("Combined review")
	raisedNow := func(i issue.Issue) bool {
		return slices.ContainsFunc(i.Findings, func(f issue.Finding) bool { return f.Round == r.Number })
	}
	current := filtered(r.Issues, func(i issue.Issue) bool { return raisedNow(i) || i.State.Unsettled() })
	section := func(title string, issues []issue.Issue, write func([]issue.Issue)) {
		p.heading(2, title)
		if len(issues) == 0 {
			p.paragraph("None.")
		}
		write(issues)
	}
	briefly := func(issues []issue.Issue) { p.list(mapped(issues, phrase.Issue)) }
	inFull := func(issues []issue.Issue) {
		for _, raised := range issues {
			tellIssue(p, raised)
		}
	}
	section("Agreements", filtered(current, agreed), briefly)
	section("Disagreements", filtered(current, func(i issue.Issue) bool { return !agreed(i) }), briefly)
	section("Triage", current, func(issues []issue.Issue) {
		p.table([]string{"Issue", "Severity", "Title", "Place", r.Reviewers[0], r.Reviewers[1], "State"}, mapped(issues, triageRow))
	})
	section("Auto-fix", inState(current, issue.Open, issue.FixUnreviewed, issue.Fixed), inFull)
	section("Needs decision", inState(current, issue.NeedsDecision), inFull)
	if deferred := inState(current, issue.Deferred); len(deferred) > 0 {
		section("Deferred", deferred, inFull)
	}
	section("Informational", inState(current, issue.Informational), inFull)
	tellList(p, "Fixes confirmed so far", mapped(inState(r.Issues, issue.Fixed), phrase.Issue))
	return p.String()
}

func triageRow(i issue.Issue) []string {
	return []string{
		i.ID, string(i.Severity), i.Title, issue.Place(i.Finding),
		phrase.Stance(i.Position(issue.First)), phrase.Stance(i.Position(issue.Second)), string(i.State),
	}
}

// agreed says that both sides hold the issue to be real and equally severe, and that no question is left.
func agreed(i issue.Issue) bool {
	a, b := i.Position(issue.First), i.Position(issue.Second)
	doubts := func(p issue.Position) bool {
		return p.Drops() || p.Stance == protocol.Unsure || p.Stance == issue.Silent
	}
	return !i.State.IsQuestion() && !doubts(a) && !doubts(b) && a.Severity == b.Severity
}
