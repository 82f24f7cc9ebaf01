package triage

import (
	"slices"

	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// LinkRepeats ties each fresh finding that repeats one of an earlier review to it, unless its examiner has tied it elsewhere.
func LinkRepeats(recalled []issue.Finding, fresh []*issue.Finding) {
	known := indexOf(asIssues(recalled), "")
	for _, finding := range fresh {
		at, how := known.find(issue.Issue{Finding: finding.Finding})
		if how == repeats && finding.Verdict != nil && finding.Verdict.SameAs == "" {
			finding.Verdict = linkedTo(*finding.Verdict, recalled[at].ID)
		}
	}
}

func asIssues(findings []issue.Finding) []issue.Issue {
	issues := make([]issue.Issue, len(findings))
	for i := range findings {
		issues[i].Findings = findings[i : i+1]
	}
	return issues
}

func linkedTo(verdict protocol.Verdict, id string) *protocol.Verdict {
	verdict.SameAs = id
	return &verdict
}

// Cure marks as fixed each issue of an earlier review that both sides say is gone, and that nobody has raised again.
// holding has the id of one of its findings.
func Cure(raised []issue.Issue, holding map[string]bool, rules Rules) []issue.Issue {
	for i, one := range raised {
		isGone := slices.ContainsFunc(one.Findings, func(f issue.Finding) bool { return holding[f.ID] })
		if isGone && rules.onlyRecalls(one) {
			raised[i].State = issue.Fixed
			raised[i].Note = "both sides say that it is gone"
		}
	}
	return raised
}

// onlyRecalls says that an issue comes from an earlier review, and that nobody has raised it again.
func (r Rules) onlyRecalls(one issue.Issue) bool {
	isRecalled := func(f issue.Finding) bool { return r.Recalled[f.ID] }
	return slices.ContainsFunc(one.Findings, isRecalled) &&
		!slices.ContainsFunc(one.Findings, func(f issue.Finding) bool { return !isRecalled(f) && !withdrawn(f) })
}
