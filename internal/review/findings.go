package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/text"
	"twofold/internal/triage"
)

// collect numbers the findings by their place, so that an id does not tell which side raised it.
func (r *round) collect(opinions []opinion) (findings []*issue.Finding) {
	files := r.reviewedFiles()
	for _, one := range opinions {
		for _, found := range one.Findings {
			findings = append(findings, &issue.Finding{Round: r.number, Side: one.side, Focus: one.focus, Finding: files.place(found)})
		}
	}
	slices.SortStableFunc(findings, func(a, b *issue.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Title, b.Title))
	})
	earlier := len(r.recalled)
	for _, old := range r.opening.Issues() {
		earlier += len(old.Findings)
	}
	for i, finding := range findings {
		finding.ID = fmt.Sprintf("f%d", earlier+i+1)
	}
	if r.loop.FoldsCopies {
		triage.MarkCopies(findings)
	}
	return findings
}

// originals leaves out the copies, which nobody is asked about.
func originals(findings []*issue.Finding) []*issue.Finding {
	return where(findings, func(f issue.Finding) bool { return f.CopyOf == "" })
}

func where(findings []*issue.Finding, wanted func(issue.Finding) bool) []*issue.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f *issue.Finding) bool { return !wanted(*f) })
}

func valuesOf(findings []*issue.Finding) []issue.Finding {
	values := make([]issue.Finding, len(findings))
	for i, finding := range findings {
		values[i] = *finding
	}
	return values
}

// withCopies adds to each item what its copies say in other words, so that no account goes unread.
func (r *round) withCopies(items []protocol.Item) []protocol.Item {
	copies := map[string][]*issue.Finding{}
	for _, finding := range r.allFindings() {
		copies[finding.CopyOf] = append(copies[finding.CopyOf], finding)
	}
	for i, item := range items {
		for _, other := range copies[item.ID] {
			if !strings.Contains(items[i].Detail, other.Detail) {
				items[i].Detail += "\n\nAlso reported as: " + other.Detail
			}
		}
	}
	return items
}

// bareItem is a finding before anything was said about it.
func bareItem(f *issue.Finding) protocol.Item { return protocol.Item{ID: f.ID, Finding: f.Finding} }

// contestedItem is a finding with the verdict that it met.
func contestedItem(f *issue.Finding) protocol.Item {
	return protocol.Item{ID: f.ID, Finding: f.Finding, Verdict: f.Verdict}
}

// provedItem is a finding with the test that is to settle it.
func provedItem(f *issue.Finding) protocol.Item {
	return protocol.Item{ID: f.ID, Finding: f.Finding, Proof: &f.Proof.Evidence}
}

// issueItem is an issue as its fixer, and then the reviewers of the fix, see it.
func issueItem(i issue.Issue) protocol.Item {
	item := protocol.Item{ID: i.ID, Finding: i.Finding}
	item.Detail += otherPlaces(i)
	if i.Decision != nil {
		item.Instruction = i.Decision.Instruction
	}
	if testApplies(i) {
		item.Proof = &i.Proof.Evidence
	}
	return item
}

// maxOtherPlaces bounds what one issue adds to a prompt.
const maxOtherPlaces = 50

// otherPlaces tells of the findings that were linked to an issue from elsewhere, so that one loose link leaves none unfixed.
func otherPlaces(i issue.Issue) string {
	var places strings.Builder
	seen := []string{issue.Place(i.Finding)}
	for _, f := range i.Findings {
		withdrawn := f.Reply != nil && f.Reply.Stance == protocol.Withdraw
		place := issue.Place(f.Finding)
		if !withdrawn && !slices.Contains(seen, place) && len(seen) <= maxOtherPlaces {
			seen = append(seen, place)
			fmt.Fprintf(&places, "\n\nAlso reported at %s, as %q: %s", place, text.Line(f.Title, 200), text.Line(f.Detail, 500))
		}
	}
	return places.String()
}

// testApplies says whether an issue's fix must pass its proof. A person who asks for another fix has not agreed to the test.
func testApplies(i issue.Issue) bool {
	return i.Proof != nil && i.Proof.Valid && (i.Decision == nil || i.Decision.Action != issue.Instruct)
}

// itemsOf is never nil: agents are promised a list.
func itemsOf[T *issue.Finding | issue.Issue](all []T, item func(T) protocol.Item) []protocol.Item {
	items := make([]protocol.Item, len(all))
	for i, one := range all {
		items[i] = item(one)
	}
	return items
}
