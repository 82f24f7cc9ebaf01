package triage

import (
	"slices"

	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// likeness says what ties a fresh issue to an earlier one.
type likeness int

const (
	unrelated likeness = iota
	// sharesTitle is a second defect of the same kind in the same file: the line and the words differ, and nobody linked the two.
	sharesTitle
	// linked is an examiner's word that they belong together.
	linked
	// repeats has the same title and file, and also the same words, the same line or a link.
	repeats
)

// index holds the places of one stage's earlier issues.
type index struct {
	byID, byFingerprint map[string]int
	byWording           map[wording]int
	bySpot              map[spot]int
}

// wording leaves out the line, which every edit moves.
type wording struct{ fingerprint, detail string }

func wordingOf(f protocol.Finding) wording {
	return wording{fingerprint: issue.Fingerprint(f), detail: f.Detail}
}

// spot leaves out the detail, which a model words anew each time.
type spot struct {
	fingerprint string
	line        int
}

func spotOf(f protocol.Finding) spot { return spot{fingerprint: issue.Fingerprint(f), line: f.Line} }

func indexOf(earlier []issue.Issue, stage issue.Stage) index {
	known := index{byID: map[string]int{}, byFingerprint: map[string]int{}, byWording: map[wording]int{}, bySpot: map[spot]int{}}
	for i, old := range earlier {
		if old.Stage != stage {
			continue
		}
		known.byID[old.ID] = i
		for _, finding := range old.Findings {
			known.byFingerprint[issue.Fingerprint(finding.Finding)] = i
			known.byWording[wordingOf(finding.Finding)] = i
			known.bySpot[spotOf(finding.Finding)] = i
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

// find returns the place of the earlier issue that fresh is most like.
func (x index) find(fresh issue.Issue) (int, likeness) {
	if at, found := x.byWording[wordingOf(fresh.Finding)]; found {
		return at, repeats
	}
	namesake, hasNamesake := x.byFingerprint[issue.Fingerprint(fresh.Finding)]
	targets := x.targetsOf(fresh)
	if hasNamesake && slices.Contains(targets, namesake) {
		return namesake, repeats
	}
	if at, found := x.bySpot[spotOf(fresh.Finding)]; found {
		return at, repeats
	}
	if len(targets) > 0 {
		return targets[0], linked
	}
	if hasNamesake {
		return namesake, sharesTitle
	}
	return 0, unrelated
}

// targetsOf lists the earlier issues that fresh is linked to: by their ids, or through a finding that has their very words.
func (x index) targetsOf(fresh issue.Issue) (places []int) {
	for _, id := range links(fresh) {
		if at, found := x.byID[id]; found {
			places = append(places, at)
		}
	}
	for _, finding := range fresh.Findings {
		if at, found := x.byWording[wordingOf(finding.Finding)]; found && !withdrawn(finding) {
			places = append(places, at)
		}
	}
	return places
}

func links(i issue.Issue) (ids []string) {
	for _, finding := range i.Findings {
		if finding.Verdict != nil {
			ids = append(ids, finding.Verdict.SameAs)
		}
	}
	return ids
}
