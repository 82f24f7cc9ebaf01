package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// titleBytes leaves room under Gitea's 255 characters for the mark of a draft.
const titleBytes = 200

var draftMark = text.Pattern(`(?i)^(?:(?:wip:|\[wip\]|draft:) *)+`)

// PullTitle is the plain title of a task's pull request. Only a user's own can refer to an issue or mention anyone.
func PullTitle(run result.Result) string {
	title := text.Line(withoutLocalPaths(run.Title, run.ID), len(run.Title)*3)
	title = draftMark().ReplaceAllString(title, "")
	if run.Issue != 0 {
		title = withoutMarkers(inertInACommit(title))
	}
	if len(title) > titleBytes {
		kept := strings.TrimSuffix(text.Head(title, titleBytes), "…")
		title = strings.TrimRight(kept, "0123456789") + "…" // Half of #123 is another issue.
	}
	return cmp.Or(title, "Twofold run "+run.ID)
}

// PullBody describes a task's change, within the repository's template if there is one.
// It says that the change has passed only if the outcome is clean.
func PullBody(run result.Result, template string) string {
	sections := templateSections(template)
	return fittedPull(run, func(parts pullParts) string {
		pieces := []string{parts.marked(warningPart)}
		for _, section := range sections {
			pieces = append(pieces, strings.TrimSpace(section.text))
			if section.part != "" {
				pieces = append(pieces, parts.marked(section.part))
			}
		}
		for _, name := range partsInOrder {
			if name != warningPart && !hasPart(sections, name) {
				pieces = append(pieces, parts.marked(name))
			}
		}
		return phrase.Join("\n\n", pieces...) + "\n"
	})
}

// UpdatedPullBody writes Twofold's parts anew, and adds those whose markers are gone.
// What people wrote is never cut: if it leaves no room for even the shortest parts, the body stays as it is.
func UpdatedPullBody(run result.Result, current string) string {
	updated := fittedPull(run, func(parts pullParts) string {
		body := current
		for _, name := range partsInOrder {
			body = parts.putIn(body, name)
		}
		return body
	})
	if len(updated) > postBytes {
		return current
	}
	return updated
}

// IsPullOf says that a body holds a part that this run wrote.
func IsPullOf(runID, body string) bool {
	return slices.ContainsFunc(partsInOrder, func(name partName) bool {
		begin, end := partMarkers(runID, name)
		return lastLine(body, begin) >= 0 || lastLine(body, end) >= 0
	})
}

// partName names a stretch of a pull request's body that is Twofold's. It is in the markers, so it may never change.
type partName string

const (
	warningPart partName = "warning"
	summaryPart partName = "summary"
	issuePart   partName = "issue"
	testingPart partName = "testing"
	detailsPart partName = "details"
)

var partsInOrder = []partName{warningPart, summaryPart, issuePart, testingPart, detailsPart}

func partMarkers(runID string, name partName) (begin, end string) {
	const form = "<!-- twofold:%s %s %s -->"
	id := url.PathEscape(runID)
	return fmt.Sprintf(form, "begin", id, name), fmt.Sprintf(form, "end", id, name)
}

// pullParts is all that Twofold says in one body.
type pullParts struct {
	runID string
	texts map[partName]string
}

// marked has the markers even of an empty part, so that a later revision finds its place.
func (p pullParts) marked(name partName) string {
	begin, end := partMarkers(p.runID, name)
	return phrase.Join("\n\n", begin, strings.TrimSpace(p.texts[name]), end)
}

func (p pullParts) putIn(body string, name partName) string {
	part := p.marked(name)
	lineEnd := "\n"
	if strings.Contains(body, "\r\n") {
		lineEnd = "\r\n"
		part = strings.ReplaceAll(part, "\n", lineEnd)
	}
	begin, end := partMarkers(p.runID, name)
	to := lastLine(body, end)
	from := lastLine(body[:max(to, 0)], begin)
	// Around a marker that has lost its partner, nobody can tell whose text is whose.
	isWhole := from >= 0 && lastLine(body[from:to], end) < 0
	switch {
	case isWhole:
		return body[:from] + part + body[to+len(end):]
	case p.texts[name] == "":
		return body
	case name == warningPart:
		return part + lineEnd + lineEnd + body
	}
	return joinLines(markdownLines(body)) + lineEnd + lineEnd + part
}

// lastLine finds the last line that starts with a marker, or gives -1. A quotation of it starts otherwise.
func lastLine(body, marker string) int { return strings.LastIndex("\n"+body, "\n"+marker) }

// fittedPull shortens the parts until the body that is made of them fits.
func fittedPull(run result.Result, assemble func(pullParts) string) string {
	var body string
	for _, room := range []struct{ proseBytes, listItems int }{{2000, 50}, {600, 30}, {300, 10}, {100, 3}, {shortestLine, 0}} {
		body = assemble(partsOf(run, room.proseBytes, room.listItems))
		if len(body) <= postBytes {
			break
		}
	}
	return body
}
