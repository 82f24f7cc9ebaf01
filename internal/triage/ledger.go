package triage

import (
	"cmp"
	"slices"
	"strconv"

	"twofold/internal/issue"
)

// maxTries is how often one issue is fixed before it goes to a person.
const maxTries = 2

// Carry brings a run's issues up to date after a round of one stage. It settles the fixes that the round
// looked at, and gives each raised issue either a new id or that of the earlier issue that it repeats.
func Carry(earlier, raised []issue.Issue, stage issue.Stage, holding map[string]bool, rules Rules) []issue.Issue {
	l := &ledger{rules: rules, earlier: earlier, issues: slices.Clone(earlier), holding: holding, dismissals: DismissalsIn(earlier, stage), reopened: map[int]bool{}}
	for i, old := range earlier {
		if old.Stage == stage && old.State == issue.FixUnreviewed {
			l.issues[i] = afterConfirmation(old, holding[old.ID])
		}
	}
	for _, fresh := range raised {
		fresh.Stage = stage
		l.enter(fresh)
	}
	return l.issues
}

// ledger is a run's issues while a round is entered. An issue has the same place in earlier and in issues.
type ledger struct {
	earlier, issues []issue.Issue
	rules           Rules
	// holding has the ids of the fixes that the round confirmed.
	holding    map[string]bool
	dismissals Dismissals
	reopened   map[int]bool
}

func (l *ledger) enter(fresh issue.Issue) {
	at, how := l.dismissals.known.find(fresh)
	if how == unrelated {
		l.add(fresh)
		return
	}
	old := l.earlier[at]
	switch {
	case old.State == issue.Dismissed && l.rules.onlyRecalls(fresh) && !slices.Contains(links(fresh), old.ID):
		l.add(fresh) // It stood beside that one when a person dismissed it, however alike they are.
	case old.State == issue.Dismissed && how != sharesTitle && l.dismissals.cover(fresh):
		l.absorb(at, fresh)
	case old.State == issue.Dismissed:
		l.add(l.besideDismissed(old, fresh, how))
	case how == sharesTitle:
		l.add(fresh)
	case sameAndSettled(old, fresh) && !l.reopened[at]:
		l.absorb(at, fresh)
	case !fresh.State.Unsettled():
		l.add(fresh)
	case how == linked && (old.State == issue.Fixed || l.holding[old.ID]):
		// The fix worked and is now objected to. It stays on record, whatever a person decides.
		l.add(l.rules.dispute(fresh, "this goes back on the fix of issue "+old.ID+": "+old.Title))
	case !l.reopened[at]:
		old.Findings = l.issues[at].Findings // It may have absorbed some in this round.
		l.issues[at] = reopen(old, fresh)
		l.reopened[at] = true
	case fresh.State == issue.Open && l.issues[at].State == issue.NeedsDecision:
		l.add(asQuestion(fresh, "it depends on the decision on issue "+old.ID))
	default:
		l.add(fresh)
	}
}

func (l *ledger) add(fresh issue.Issue) {
	fresh.ID = strconv.Itoa(len(l.issues) + 1)
	l.issues = append(l.issues, fresh)
}

func (l *ledger) absorb(at int, fresh issue.Issue) {
	l.issues[at].Findings = slices.Concat(l.issues[at].Findings, fresh.Findings)
}

// besideDismissed keeps an issue that may be the dismissed one from being fixed unasked.
// One that only has its title, and that no examiner took for it, is like any other.
func (l *ledger) besideDismissed(dismissed, fresh issue.Issue, how likeness) issue.Issue {
	takenForIt := how == linked || slices.Contains(links(fresh), dismissed.ID) || slices.ContainsFunc(fresh.Findings, l.dismissals.Repeated)
	worse := fresh.Severity.Rank() > dismissed.Severity.Rank()
	switch {
	case !fresh.State.Unsettled():
		return fresh
	case worse && issue.Fingerprint(fresh.Finding) == issue.Fingerprint(dismissed.Finding):
		return l.rules.dispute(fresh, "it is rated worse than issue "+dismissed.ID+", which has the same title and was dismissed")
	case takenForIt && !worse:
		return l.rules.dispute(fresh, "one side takes it for issue "+dismissed.ID+", which was dismissed, and the other does not")
	}
	return fresh
}

func asQuestion(one issue.Issue, why string) issue.Issue {
	one.State = issue.NeedsDecision
	one.Note = why
	return one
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
		fixed.State = issue.Fixed
		fixed.Note = ""
	case fixed.Tries < maxTries:
		fixed.State = issue.Open
		fixed.Note = "the reviewers did not confirm the first fix"
	default:
		return asQuestion(fixed, "it was fixed twice, and the reviewers confirmed neither fix")
	}
	return fixed
}

// sameAndSettled says that raising old again as fresh changes nothing.
func sameAndSettled(old, fresh issue.Issue) bool {
	return old.State == fresh.State && !fresh.State.Unsettled()
}

// reopen puts a fresh account of an earlier issue under its id.
func reopen(old, fresh issue.Issue) issue.Issue {
	fresh.ID = old.ID
	fresh.Round = old.Round
	fresh.Tries = old.Tries
	fresh.Edited = old.Edited
	fresh.Decision = old.Decision
	fresh.Findings = slices.Concat(old.Findings, fresh.Findings)
	fresh.Proof = cmp.Or(fresh.Proof, old.Proof)
	if old.State == issue.Fixed {
		return asQuestion(fresh, "it was raised again after both sides had confirmed its fix")
	}
	if fresh.State != issue.Open {
		return fresh
	}
	if old.Decision != nil {
		fresh.Fix = old.Fix // It is still the person's fix, whatever the sides now prefer.
	}
	if old.State == issue.FixUnreviewed {
		return afterConfirmation(fresh, false)
	}
	return fresh
}
