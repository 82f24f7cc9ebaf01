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
	dismissals := DismissalsIn(earlier, stage)
	replaced := map[int]bool{}
	add := func(fresh issue.Issue) {
		fresh.ID = strconv.Itoa(len(issues) + 1)
		issues = append(issues, fresh)
	}
	for _, fresh := range raised {
		fresh.Stage = stage
		at, found, repeated := dismissals.known.find(fresh)
		switch {
		case !found:
			add(fresh)
		case earlier[at].State == issue.Dismissed && !dismissals.cover(fresh):
			add(besideDismissed(earlier[at], fresh, !repeated))
		case earlier[at].State == issue.Dismissed, sameAndSettled(earlier[at], fresh) && !replaced[at]:
			issues[at].Findings = slices.Concat(issues[at].Findings, fresh.Findings)
		case !fresh.State.Unsettled() || repeated && holding[earlier[at].ID] && onlySharesTitle(earlier[at], fresh):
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
type index struct {
	byID, byFingerprint map[string]int
	byWording           map[wording]int
}

func indexOf(earlier []issue.Issue, stage issue.Stage) index {
	known := index{byID: map[string]int{}, byFingerprint: map[string]int{}, byWording: map[wording]int{}}
	for i, old := range earlier {
		if old.Stage != stage {
			continue
		}
		known.byID[old.ID] = i
		for _, finding := range old.Findings {
			known.byFingerprint[issue.Fingerprint(finding.Finding)] = i
			known.byWording[wordingOf(finding.Finding)] = i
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

// find looks for the issue that fresh repeats, in all its words or in its title, or else for one that an examiner linked it to.
func (x index) find(fresh issue.Issue) (at int, found, repeated bool) {
	if at, found = x.byWording[wordingOf(fresh.Finding)]; found {
		return at, true, true
	}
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

// sameAndSettled says that raising old again as fresh changes nothing.
func sameAndSettled(old, fresh issue.Issue) bool {
	return old.State == fresh.State && !fresh.State.Unsettled()
}

// besideDismissed keeps an issue that may be the dismissed one from being fixed unasked.
// One that only shares its title, and that no examiner took for it, is like any other.
func besideDismissed(dismissed, fresh issue.Issue, foundByLink bool) issue.Issue {
	linked := foundByLink || slices.Contains(links(fresh), dismissed.ID)
	worse := fresh.Severity.Rank() > dismissed.Severity.Rank()
	switch {
	case !fresh.State.Unsettled():
	case worse && issue.Fingerprint(fresh.Finding) == issue.Fingerprint(dismissed.Finding):
		fresh.State = issue.NeedsDecision
		fresh.Note = "it is rated worse than issue " + dismissed.ID + ", which has the same title and was dismissed"
	case linked && !worse:
		fresh.State = issue.NeedsDecision
		fresh.Note = "one side takes it for issue " + dismissed.ID + ", which was dismissed, and the other does not"
	}
	return fresh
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
