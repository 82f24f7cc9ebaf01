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
	for i, old := range earlier {
		if old.Stage == stage && old.State == issue.FixUnreviewed {
			issues[i] = afterConfirmation(old, holding[old.ID])
		}
	}
	known, replaced := indexOf(earlier, stage), map[int]bool{}
	add := func(fresh issue.Issue) {
		fresh.ID = strconv.Itoa(len(issues) + 1)
		issues = append(issues, fresh)
	}
	for _, fresh := range raised {
		fresh.Stage = stage
		at, found, repeated := known.find(fresh)
		switch {
		case !found:
			add(fresh)
		case absorbs(earlier[at], fresh) && !replaced[at]:
			issues[at].Findings = slices.Concat(issues[at].Findings, fresh.Findings)
		case repeated && fresh.State == issue.Open && earlier[at].State == issue.Dismissed:
			fresh.State, fresh.Note = issue.NeedsDecision, "it is rated worse than issue "+earlier[at].ID+", which has the same title and was dismissed"
			add(fresh)
		case !fresh.State.Unsettled() || earlier[at].State == issue.Dismissed || repeated && holding[earlier[at].ID] && onlySharesTitle(earlier[at], fresh):
			add(fresh)
		case !repeated && (earlier[at].State == issue.Fixed || holding[earlier[at].ID]):
			// The fix worked and is now objected to. It stays on record, whatever a person decides.
			fresh.State, fresh.Note = issue.NeedsDecision, "this goes back on the fix of issue "+earlier[at].ID+": "+earlier[at].Title
			add(fresh)
		case !replaced[at]:
			old := earlier[at]
			old.Findings = issues[at].Findings // It may have absorbed some in this round.
			issues[at], replaced[at] = reopen(old, fresh), true
		default:
			if fresh.State == issue.Open && issues[at].State == issue.NeedsDecision {
				fresh.State, fresh.Note = issue.NeedsDecision, "it depends on the decision on issue "+issues[at].ID
			}
			add(fresh)
		}
	}
	return issues
}

// index holds the places of one stage's earlier issues.
type index struct{ byID, byFingerprint map[string]int }

func indexOf(earlier []issue.Issue, stage issue.Stage) index {
	known := index{byID: map[string]int{}, byFingerprint: map[string]int{}}
	for i, old := range earlier {
		if old.Stage != stage {
			continue
		}
		known.byID[old.ID] = i
		for _, finding := range old.Findings {
			known.byFingerprint[issue.Fingerprint(finding.Finding)] = i
		}
		if old.State != issue.Dismissed {
			continue
		}
		// Once an objection to a fix is dismissed, the next objection to that fix repeats it.
		for _, id := range links(old) {
			if at, ok := known.byID[id]; ok && earlier[at].State == issue.Fixed {
				known.byID[id] = i
			}
		}
	}
	return known
}

// find looks for the issue that fresh repeats word for word, or else for one that an examiner linked it to.
func (x index) find(fresh issue.Issue) (at int, found, repeated bool) {
	if at, found = x.byFingerprint[issue.Fingerprint(fresh.Finding)]; found {
		return at, true, true
	}
	for _, id := range links(fresh) {
		if at, found = x.byID[id]; found {
			break
		}
	}
	return at, found, false
}

func links(i issue.Issue) (ids []string) {
	for _, finding := range i.Findings {
		if finding.Verdict != nil {
			ids = append(ids, finding.Verdict.SameAs)
		}
	}
	return ids
}

// Reversed says that a person has chosen to go back on the fix of the issue with this id.
func Reversed(issues []issue.Issue, id string) bool {
	return slices.ContainsFunc(issues, func(i issue.Issue) bool {
		return i.ID != id && i.Decision != nil && i.State != issue.Dismissed && slices.Contains(links(i), id)
	})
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

// onlySharesTitle says that fresh is a second defect of old's kind in the same file.
func onlySharesTitle(old, fresh issue.Issue) bool {
	return fresh.Line != old.Line && fresh.Detail != old.Detail && !slices.Contains(links(fresh), old.ID)
}

// absorbs says that raising old again as fresh changes nothing.
// Neither a link nor a title can hide something worse under what a person dismissed.
func absorbs(old, fresh issue.Issue) bool {
	if old.State == issue.Dismissed {
		return fresh.Severity.Rank() <= old.Severity.Rank()
	}
	return old.State == fresh.State && !fresh.State.Unsettled()
}

// reopen puts a fresh account of an earlier issue under its id.
func reopen(old, fresh issue.Issue) issue.Issue {
	fresh.ID, fresh.Round, fresh.Tries, fresh.Edited, fresh.Decision = old.ID, old.Round, old.Tries, old.Edited, old.Decision
	fresh.Findings = slices.Concat(old.Findings, fresh.Findings)
	if fresh.Proof == nil {
		fresh.Proof = old.Proof
	}
	switch {
	case old.State == issue.Fixed:
		fresh.State, fresh.Note = issue.NeedsDecision, "it was raised again after both sides had confirmed its fix"
	case old.State == issue.FixUnreviewed && fresh.State == issue.Open:
		if old.Decision != nil {
			fresh.Fix = old.Fix // The second try is still the person's fix, whatever the sides now prefer.
		}
		return afterConfirmation(fresh, false)
	}
	return fresh
}

// RepeatsDismissed says that an examiner has linked a finding to a dismissed issue that will absorb it.
func RepeatsDismissed(earlier []issue.Issue, f issue.Finding) bool {
	return f.Verdict != nil && slices.ContainsFunc(earlier, func(old issue.Issue) bool {
		return old.ID == f.Verdict.SameAs && old.State == issue.Dismissed && absorbs(old, issue.Issue{Finding: f.Finding})
	})
}

// Dismissed returns the test for a finding that only repeats what a person has dismissed, which nobody is asked about again.
func Dismissed(earlier []issue.Issue, stage issue.Stage) func(issue.Finding) bool {
	known := indexOf(earlier, stage)
	return func(f issue.Finding) bool {
		at, found := known.byFingerprint[issue.Fingerprint(f.Finding)]
		return found && earlier[at].State == issue.Dismissed && absorbs(earlier[at], issue.Issue{Finding: f.Finding})
	}
}
