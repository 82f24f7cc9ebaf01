package triage

import (
	"slices"

	"twofold/internal/issue"
)

// MarkCopies finds the plain copies: the findings of one side that have the same title, file and line, and come from different reviewers.
// A reviewer's second finding is a copy only if it says the very same. The most severe stands for them all.
func MarkCopies(findings []*issue.Finding) {
	type sideSpot struct {
		side issue.Side
		spot
	}
	groups := map[sideSpot][]*issue.Finding{}
	for _, finding := range slices.SortedFunc(slices.Values(findings), func(a, b *issue.Finding) int { return mostSevereFirst(*a, *b) }) {
		at := sideSpot{side: finding.Side, spot: spotOf(finding.Finding)}
		groups[at] = append(groups[at], finding)
	}
	for _, group := range groups {
		tellsApart := holdsTwoDefects(group)
		originals := map[string]string{}
		for _, finding := range group {
			account := ""
			if tellsApart {
				account = finding.Detail
			}
			finding.CopyOf = originals[account]
			if finding.CopyOf == "" {
				originals[account] = finding.ID
			}
		}
	}
}

// holdsTwoDefects says that some reviewer gives two accounts under one title and place.
func holdsTwoDefects(group []*issue.Finding) bool {
	details := map[string]string{}
	for _, finding := range group {
		if earlier, spoke := details[string(finding.Focus)]; spoke && earlier != finding.Detail {
			return true
		}
		details[string(finding.Focus)] = finding.Detail
	}
	return false
}

// ShareWithCopies gives each copy all that was said about its original.
func ShareWithCopies(findings []issue.Finding) {
	byID := make(map[string]issue.Finding, len(findings))
	for _, finding := range findings {
		byID[finding.ID] = finding
	}
	for i, finding := range findings {
		if original, isCopy := byID[finding.CopyOf]; isCopy {
			findings[i].Verdict = original.Verdict
			findings[i].Reply = original.Reply
			findings[i].Proof = original.Proof
		}
	}
}
