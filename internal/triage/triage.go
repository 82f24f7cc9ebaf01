package triage

import (
	"cmp"
	"slices"

	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// Rules are the settings that triage depends on.
type Rules struct {
	FixMinor bool
	// AskFrom is the least severity at which a dispute or a trade-off stops a run. Empty is medium.
	AskFrom protocol.Severity
	// Agents names the two sides in positions.
	Agents [2]string
	// Earlier has the ids of earlier rounds' issues. Findings that are linked to the same one belong together.
	Earlier []string
	// Recalled has the ids of the findings that come from an earlier review.
	Recalled map[string]bool
}

// asksLess says that the user has raised ask_from.
func (r Rules) asksLess() bool { return r.AskFrom.Rank() > protocol.Medium.Rank() }

// dispute leaves an issue on which no fix is agreed to a person: now, or when they get to it.
func (r Rules) dispute(one issue.Issue, why string) issue.Issue {
	one = asQuestion(one, why)
	if r.asksLess() && one.Severity.Rank() < r.AskFrom.Rank() {
		one.State = issue.Deferred
	}
	return one
}

// Triage groups one round's findings into issues, most severe first and as yet without ids.
// An issue that is to be fixed without asking is open.
func Triage(findings []issue.Finding, rules Rules) []issue.Issue {
	findings = slices.SortedFunc(slices.Values(findings), mostSevereFirst)
	var issues []issue.Issue
	for _, group := range linkedGroups(findings, rules.Earlier) {
		issues = append(issues, judge(group, rules))
	}
	slices.SortStableFunc(issues, func(a, b issue.Issue) int { return b.Severity.Rank() - a.Severity.Rank() })
	return issues
}

// Disputes returns, for each issue that is worth a test, its refuted findings. The first is the one to be proved.
func Disputes(findings []issue.Finding, rules Rules) (disputes [][]issue.Finding) {
	for _, group := range linkedGroups(slices.SortedFunc(slices.Values(findings), mostSevereFirst), rules.Earlier) {
		group = slices.DeleteFunc(group, func(f issue.Finding) bool { return !refuted(f) || withdrawn(f) })
		if len(group) > 0 && group[0].Severity.Rank() >= protocol.High.Rank() {
			disputes = append(disputes, group)
		}
	}
	return disputes
}

// mostSevereFirst puts an original before its copies, and breaks other ties by content, so that neither order nor side decides anything.
func mostSevereFirst(a, b issue.Finding) int {
	return cmp.Or(
		raiserSeverity(b).Rank()-raiserSeverity(a).Rank(), cmp.Compare(a.CopyOf, b.CopyOf),
		cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Title, b.Title),
		cmp.Compare(a.Detail, b.Detail), cmp.Compare(a.Fix, b.Fix), cmp.Compare(a.ID, b.ID),
	)
}

// linkedGroups splits findings into the connected groups of their copies and same_as links, keeping their order.
func linkedGroups(findings []issue.Finding, earlier []string) [][]issue.Finding {
	index := make(map[string]int, len(findings))
	parent := make([]int, len(findings))
	for i, finding := range findings {
		index[finding.ID] = i
		parent[i] = i
	}
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	join := func(a, b int) {
		a = root(a)
		b = root(b)
		parent[max(a, b)] = min(a, b)
	}
	type verbatim struct {
		spot
		detail string
	}
	firstSaid := map[verbatim]int{}
	for i, finding := range findings {
		// Both sides may have said the very same.
		words := verbatim{spot: spotOf(finding.Finding), detail: finding.Detail}
		if twin, isSaid := firstSaid[words]; isSaid {
			join(i, twin)
		}
		firstSaid[words] = i
		if original, isCopy := index[finding.CopyOf]; isCopy {
			join(i, original)
		}
		if finding.Verdict == nil {
			continue
		}
		if twin, ok := index[finding.Verdict.SameAs]; ok {
			join(i, twin)
		} else if slices.Contains(earlier, finding.Verdict.SameAs) {
			index[finding.Verdict.SameAs] = i
		}
	}
	groups := make([][]issue.Finding, len(findings))
	for i, finding := range findings {
		groups[root(i)] = append(groups[root(i)], finding)
	}
	return slices.DeleteFunc(groups, func(group []issue.Finding) bool { return group == nil })
}

func judge(group []issue.Finding, rules Rules) issue.Issue {
	standing := slices.DeleteFunc(slices.Clone(group), withdrawn)
	judged := issue.Issue{Findings: group, Round: group[0].Round}
	if len(standing) == 0 {
		judged.Finding = group[0].Finding
		judged.State = issue.Withdrawn
		judged.Positions = positions(group, rules)
		return judged
	}
	judged.Finding = standing[0].Finding
	judged.Positions = positions(standing, rules)
	severities := sideSeverities(standing)
	judged.Severity = severities[0].Max(severities[1])
	for _, finding := range standing {
		if finding.Proof != nil && (judged.Proof == nil || finding.Proof.Valid && !judged.Proof.Valid) {
			judged.Proof = finding.Proof
		}
	}

	fix, objection := agreement(standing, severities[0] == severities[1] || rules.asksLess())
	switch {
	case slices.ContainsFunc(standing, func(f issue.Finding) bool { return f.Verdict == nil }):
		return asQuestion(judged, "the other side gave no usable verdict")
	case judged.Severity == protocol.Minor && (!rules.FixMinor || objection != ""):
		judged.State = issue.Informational
	case objection == "":
		judged.State = issue.Open
		judged.Fix = fix.Fix
		judged.FixKind = fix.FixKind
	default:
		return rules.dispute(judged, objection)
	}
	return judged
}

// sideSeverities gives each side's highest rating after replies.
func sideSeverities(findings []issue.Finding) (severities [2]protocol.Severity) {
	for _, finding := range findings {
		raiser := finding.Side.Index()
		examiner := finding.Side.Other().Index()
		severities[raiser] = severities[raiser].Max(raiserSeverity(finding))
		severities[examiner] = severities[examiner].Max(examinerSeverity(finding))
	}
	return severities
}

// agreement returns the finding with the fix that both sides stand behind, or says what they do not agree on.
func agreement(findings []issue.Finding, severityIsSettled bool) (fix protocol.Finding, objection string) {
	switch {
	case slices.ContainsFunc(findings, func(f issue.Finding) bool { return !confirmed(f) }):
		return fix, "the sides do not agree that it is a problem"
	case !severityIsSettled:
		return fix, "the sides do not agree on how severe it is"
	case slices.ContainsFunc(findings, func(f issue.Finding) bool { return f.FixKind == protocol.Tradeoff }):
		return fix, "the fix is a trade-off"
	}
	for _, finding := range findings {
		// The verdict on a copy was about its original's fix.
		if agreed, ok := agreedFix(finding); ok && finding.CopyOf == "" {
			fix = finding.Finding
			fix.Fix = agreed
			return fix, ""
		}
	}
	return fix, "the sides do not agree on the fix"
}
