package triage

import (
	"slices"
	"strconv"

	"twofold/internal/issue"
)

// maxTries is how often one issue is fixed before it goes to a person.
const maxTries = 2

// Carry brings a run's issues up to date after a round of one stage. It settles the fixes that the round
// looked at, and gives each raised issue either a new id or that of the earlier issue that it repeats.
func Carry(earlier, raised []issue.Issue, stage issue.Stage, holding map[string]bool) []issue.Issue {
	issues := slices.Clone(earlier)
	byID, byFingerprint := map[string]int{}, map[string]int{}
	for i, old := range earlier {
		if old.Stage != stage {
			continue
		}
		byID[old.ID] = i
		for _, finding := range old.Findings {
			byFingerprint[issue.Fingerprint(finding.Finding)] = i
		}
		if old.State == issue.FixUnreviewed {
			issues[i] = afterConfirmation(old, holding[old.ID])
		}
	}
	replaced := map[int]bool{}
	for _, fresh := range raised {
		fresh.Stage = stage
		at, repeated := byFingerprint[issue.Fingerprint(fresh.Finding)]
		found := repeated
		for _, finding := range fresh.Findings {
			if !found && finding.Verdict != nil {
				at, found = byID[finding.Verdict.SameAs]
			}
		}
		switch {
		case found && absorbs(earlier[at], fresh, repeated) && !replaced[at]:
			issues[at].Findings = slices.Concat(issues[at].Findings, fresh.Findings)
		case found && fresh.State.Unsettled() && earlier[at].State != issue.Dismissed && !replaced[at]:
			old := earlier[at]
			old.Findings = issues[at].Findings // It may have absorbed some in this round.
			issues[at], replaced[at] = reopen(old, fresh, repeated || !holding[old.ID]), true
		default:
			fresh.ID = strconv.Itoa(len(issues) + 1)
			issues = append(issues, fresh)
		}
	}
	return issues
}

func afterConfirmation(fixed issue.Issue, holds bool) issue.Issue {
	switch {
	case holds:
		fixed.State, fixed.Note = issue.Fixed, ""
	case fixed.Tries < maxTries:
		fixed.State, fixed.Note = issue.Open, "the reviewers did not confirm the first fix"
	default:
		fixed.State, fixed.Note = issue.NeedsDecision, "it was fixed twice, and the reviewers confirmed neither fix"
	}
	return fixed
}

// absorbs says that raising old again as fresh changes nothing. A link alone, which is one model's word,
// cannot hide something worse under what a person dismissed.
func absorbs(old, fresh issue.Issue, repeated bool) bool {
	if old.State == issue.Dismissed {
		return repeated || fresh.Severity.Rank() <= old.Severity.Rank()
	}
	return old.State == fresh.State && !fresh.State.Unsettled()
}

// reopen puts a fresh account of an earlier issue under its id. stillThere tells a fix that fell short
// from one that worked and is now objected to.
func reopen(old, fresh issue.Issue, stillThere bool) issue.Issue {
	fresh.ID, fresh.Round, fresh.Tries, fresh.Decision = old.ID, old.Round, old.Tries, old.Decision
	fresh.Findings = slices.Concat(old.Findings, fresh.Findings)
	if fresh.Proof == nil {
		fresh.Proof = old.Proof
	}
	switch {
	case old.State == issue.Fixed || old.State == issue.FixUnreviewed && !stillThere:
		fresh.State, fresh.Note = issue.NeedsDecision, "this goes back on an earlier fix: "+old.Title
	case old.State == issue.FixUnreviewed && fresh.State == issue.Open:
		return afterConfirmation(fresh, false)
	}
	return fresh
}

// Dismissed returns the fingerprints of what a person has dismissed, which nobody is asked about again.
func Dismissed(issues []issue.Issue, stage issue.Stage) map[string]bool {
	dismissed := map[string]bool{}
	for _, settled := range issues {
		if settled.Stage == stage && settled.State == issue.Dismissed {
			for _, finding := range settled.Findings {
				dismissed[issue.Fingerprint(finding.Finding)] = true
			}
		}
	}
	return dismissed
}
