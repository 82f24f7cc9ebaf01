package report

import (
	"fmt"
	"slices"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/text"
)

// The bounds on each piece of an issue's text.
const (
	// leastEvidence is what an issue keeps before others go to a further body.
	leastEvidence = 40
	// leastInFull is the least at which quoting every piece says more than quoting the evidence alone.
	leastInFull = 200
)

// reviewEntry writes one issue, with at most so many bytes of each piece of its text.
type reviewEntry func(proseBytes int) string

// Limits are what a review was narrowed to. It has none if it was of the whole change.
type Limits struct {
	Paths []string
	Focus []protocol.Focus
}

// ReviewBodies gives a review's body, and further ones only for what cannot fit in it even when shortened.
// The inline issues are counted, those inBody are told, and the earlier ones, which were posted before, get a line each.
func ReviewBodies(run result.Result, limits Limits, inline, inBody, earlier []issue.Issue, markerOf func(issue.Issue) forge.Marker) []string {
	var entries []reviewEntry
	for _, one := range inBody {
		entries = append(entries, issueEntry(run, one, markerOf(one)))
	}
	for _, one := range earlier {
		entries = append(entries, earlierEntry(run, one))
	}
	opening := reviewOpening(run, limits, len(inline), len(inBody), len(earlier))
	var bodies []string
	for {
		count := countThatFits(opening, entries)
		bodies = append(bodies, fittedReview(opening, entries[:count]))
		entries = entries[count:]
		if len(entries) == 0 {
			return bodies
		}
		opening = fmt.Sprintf("**Twofold's review of %s, part %d**\n", inlineMarkdown(shortCommit(run.Head)), len(bodies)+1)
	}
}

var markerLine = text.Pattern(`(?m)^<!-- twofold:([\w.:-]+) -->\r?$`)

// MarkersIn lists a body's markers in order, the leading one too. A marker is a line of its own, which no quoted text can be.
func MarkersIn(body string) []forge.Marker {
	return mapped(markerLine().FindAllStringSubmatch(body, -1), func(found []string) forge.Marker { return forge.Marker(found[1]) })
}

func reviewOpening(run result.Result, limits Limits, inline, inBody, earlier int) string {
	p := post{runID: run.ID, proseBytes: 200, listItems: 10}
	verdict := passedOrNot(run)
	if len(limits.Paths)+len(limits.Focus) > 0 {
		verdict += ", in a partial review"
	}
	p.block(strings.TrimSpace("**Twofold: " + inlineMarkdown(verdict) + ".** " + inlineMarkdown(p.line(run.Reason))))
	if run.Rounds == 0 {
		p.paragraph("No round of review was finished on commit " + shortCommit(run.Head) + ".")
	} else {
		p.paragraph("Commit " + shortCommit(run.Head) + " was reviewed by " + reviewersOf(run) + ".")
	}
	var counts []string
	if inline > 0 {
		counts = append(counts, text.Count(inline, "inline comment"))
	}
	if inBody > 0 {
		counts = append(counts, text.Count(inBody, "issue")+" below")
	}
	if earlier > 0 {
		counts = append(counts, text.Count(earlier, "earlier issue")+" still standing")
	}
	if len(counts) > 0 {
		p.paragraph(strings.Join(counts, ", ") + ".")
	}
	p.section("Only these paths were reviewed", mapped(limits.Paths, asCode))
	p.section("The reviewers looked only at", mapped(limits.Focus, func(focus protocol.Focus) string { return string(focus) }))
	failed := filtered(run.Checks, func(check result.Check) bool { return !check.Passed })
	p.section("Checks that fail", mapped(failed, func(check result.Check) string { return asCode(check.Command) }))
	p.gaps(run)
	return p.String()
}

func issueEntry(run result.Result, one issue.Issue, marker forge.Marker) reviewEntry {
	return func(proseBytes int) string {
		p := post{runID: run.ID, proseBytes: proseBytes}
		if proseBytes < leastInFull {
			p.issueInBrief(one)
		} else {
			p.block("---")
			p.block(p.placedTitle(one))
			p.issueInFull(one)
		}
		return marker.On(p.String())
	}
}

func earlierEntry(run result.Result, one issue.Issue) reviewEntry {
	return func(proseBytes int) string {
		p := post{runID: run.ID, proseBytes: proseBytes}
		p.block("Posted before, and still stands: " + p.placedTitle(one))
		return p.String()
	}
}

// countThatFits is how many of the first entries fit in one body at their shortest. It is never none of some.
func countThatFits(opening string, entries []reviewEntry) int {
	size := len(opening)
	for count, entry := range entries {
		size += len("\n") + len(entry(leastEvidence))
		if size > postBytes {
			return max(count, 1)
		}
	}
	return len(entries)
}

// fittedReview gives every entry the same room, and as much as there is.
func fittedReview(opening string, entries []reviewEntry) string {
	body := func(proseBytes int) string {
		written := mapped(entries, func(entry reviewEntry) string { return entry(proseBytes) })
		return strings.Join(slices.Insert(written, 0, opening), "\n")
	}
	fits := func(proseBytes int) bool {
		size := len(opening)
		for _, entry := range entries {
			size += len("\n") + len(entry(proseBytes))
			if size > postBytes {
				return false
			}
		}
		return true
	}
	return body(largestThatFits(leastEvidence, postBytes, fits))
}
