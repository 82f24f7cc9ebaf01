package review

import (
	"context"
	"slices"

	"twofold/internal/change"
	"twofold/internal/issue"
	"twofold/internal/triage"
)

// isRecalling says that this first round builds on an earlier review.
func (m *material) isRecalling() bool { return m.opening.Recalled().Commit != "" }

// recall narrows the change to what is new since an earlier review, and takes over that one's findings.
// The whole change is read instead if that is less, or if git no longer has what was reviewed.
func (m *material) recall(ctx context.Context, span change.Span) {
	earlier := m.opening.Recalled()
	edits, err := change.LoadWithinSince(ctx, m.dir, span, earlier.Commit)
	if err == nil && edits.Size() <= m.whole.Size() {
		m.delta = true
		m.change = edits
		m.loop.NewPackages = earlier.Packages
	}
	m.recalled = movedBy(edits, earlier.Findings)
	for _, one := range triage.Triage(valuesOf(m.recalled), m.opening.TriageRules()) {
		// Until the round ends, the issue goes by the id of a finding.
		one.ID = one.Findings[0].ID
		mayHaveChanged := slices.ContainsFunc(one.Findings, func(f issue.Finding) bool { return slices.Contains(earlier.Doubted, f.ID) })
		switch {
		case one.State == issue.Withdrawn:
		case mayHaveChanged:
			m.toConfirm = append(m.toConfirm, one)
		default:
			m.standing = append(m.standing, one)
		}
	}
}

// movedBy gives each finding the place that its line has after some edits.
func movedBy(edits change.Change, findings []issue.Finding) (moved []*issue.Finding) {
	sections := map[string]change.Section{}
	for _, section := range edits.Sections {
		sections[section.OldFile()] = section
	}
	for _, finding := range findings {
		if section, isEdited := sections[finding.File]; isEdited {
			finding.File = section.File
			finding.Line = section.Moved(finding.Line)
		}
		moved = append(moved, &finding)
	}
	return moved
}
