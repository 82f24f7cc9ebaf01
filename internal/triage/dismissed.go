package triage

import (
	"slices"

	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// Dismissals are the issues of one stage that a person has dismissed.
//
// A finding ends under one of them only if it has the very same words, or if an examiner takes it for that issue
// and its author does not object. Any other finding gets an issue of its own, however alike it looks.
type Dismissals struct {
	earlier []issue.Issue
	known   index
}

// DismissalsIn finds them among a run's issues.
func DismissalsIn(earlier []issue.Issue, stage issue.Stage) Dismissals {
	return Dismissals{earlier: earlier, known: indexOf(earlier, stage)}
}

// Repeated says that the finding is a dismissed one word for word. Nobody is asked to argue over it again.
func (d Dismissals) Repeated(f issue.Finding) bool {
	at, found := d.known.byWording[wordingOf(f.Finding)]
	return found && d.couldCover(at, f)
}

// TakenFor returns the dismissed issue that an examiner takes the finding for. Its author is owed a reply.
func (d Dismissals) TakenFor(f issue.Finding) (dismissed issue.Issue, taken bool) {
	if f.Verdict == nil || d.Repeated(f) {
		return dismissed, false
	}
	at, found := d.known.byID[f.Verdict.SameAs]
	if !found || !d.couldCover(at, f) {
		return dismissed, false
	}
	return d.earlier[at], true
}

// couldCover is false for a finding that is rated worse than what the person saw.
func (d Dismissals) couldCover(at int, f issue.Finding) bool {
	old := d.earlier[at]
	return old.State == issue.Dismissed && f.Severity.Max(examinerSeverity(f)).Rank() <= old.Severity.Rank()
}

// cover says that every finding of a fresh issue may end under a dismissed one.
func (d Dismissals) cover(fresh issue.Issue) bool {
	return !slices.ContainsFunc(fresh.Findings, func(f issue.Finding) bool {
		_, taken := d.TakenFor(f)
		conceded := taken && f.Reply != nil && f.Reply.Stance != protocol.Maintain
		return !d.Repeated(f) && !conceded && !withdrawn(f)
	})
}
