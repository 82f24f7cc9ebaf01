package report

import (
	"regexp"
	"slices"
	"strings"

	"twofold/internal/text"
)

// templateBytes leaves most of a body for what Twofold has to say.
const templateBytes = 24_000

// markdownLine is a line that a person wrote. It is prose unless it lies in a code block or an HTML comment.
type markdownLine struct {
	text    string
	isProse bool
}

// markdownLines adds a last line if that is needed to close a code block or a comment.
func markdownLines(markdown string) (lines []markdownLine) {
	var openFence *fence
	isInComment := false
	for line := range strings.SplitSeq(markdown, "\n") {
		opened, isFence := fenceOf(strings.TrimSuffix(line, "\r"))
		lines = append(lines, markdownLine{text: line, isProse: openFence == nil && !isInComment && !isFence})
		switch {
		case openFence != nil:
			if openFence.isClosedBy(line) {
				openFence = nil
			}
		case isInComment:
			isInComment = !strings.Contains(line, "-->")
		case isFence:
			openFence = &opened
		default:
			isInComment = strings.HasPrefix(strings.TrimSpace(line), "<!--") && !strings.Contains(line, "-->")
		}
	}
	if openFence != nil {
		lines = append(lines, markdownLine{text: openFence.indent + openFence.marks})
	}
	if isInComment {
		lines = append(lines, markdownLine{text: "-->"})
	}
	return lines
}

func joinLines(lines []markdownLine) string {
	return strings.Join(mapped(lines, func(line markdownLine) string { return line.text }), "\n")
}

var tickedBox = text.Pattern(`(?m)^([ \t>]*(?:[-*+]|\d+[.)])[ \t]+)\[[xX]\]`)

// templateLines is the template as it stands, but that it ticks no box, closes no issue and holds no marker.
func templateLines(template string) []markdownLine {
	template = tickedBox().ReplaceAllString(text.Printable(strings.TrimPrefix(template, "\uFEFF")), "$1[ ]")
	template = withoutMarkers(withoutClosing(template))
	if len(template) > templateBytes {
		template = template[:strings.LastIndex(template[:templateBytes], "\n")+1]
	}
	return markdownLines(strings.TrimSpace(template))
}

var (
	// A line that is all bold serves many templates as a heading.
	markedHeading = text.Pattern(`^(?: {0,3}#{1,6}[ \t]+(.*)|\*\*([^*]+)\*\*:?\s*)$`)
	underline     = text.Pattern(`^(?:={3,}|-{3,})\s*$`)
)

// headingAt gives the words of the heading that starts at a line, or nothing.
func headingAt(lines []markdownLine, at int) string {
	line := lines[at]
	if !line.isProse {
		return ""
	}
	if found := markedHeading().FindStringSubmatch(line.text); found != nil {
		return found[1] + found[2]
	}
	startsAParagraph := at == 0 || blank(lines[at-1].text)
	if startsAParagraph && at+1 < len(lines) && underline().MatchString(lines[at+1].text) && !strings.HasPrefix(line.text, "<") {
		return strings.TrimSpace(line.text)
	}
	return ""
}

// headingRules are tried in order, since "How was this change tested?" is about testing. Some headings take no part.
var headingRules = []struct {
	words func() *regexp.Regexp
	part  partName
}{
	{text.Pattern(`(?i)\b(check ?list|types?|kinds?|breaking|screenshots?|known|release|user.facing)\b`), ""},
	{text.Pattern(`(?i)\b(test(s|ed|ing)?|verif(y|ied|ication)|validation|qa)\b`), testingPart},
	{text.Pattern(`(?i)\b(summary|description|overview)\b`), summaryPart},
	{text.Pattern(`(?i)\b(issues?|tickets?|closes|fixes|resolves)\b`), issuePart},
	{text.Pattern(`(?i)\b(what|changes?|changed|describe|purpose)\b`), summaryPart},
}

func partUnder(heading string) partName {
	for _, rule := range headingRules {
		if rule.words().MatchString(heading) {
			return rule.part
		}
	}
	return ""
}

// templateSection is a heading with its text, and the part of Twofold's that follows it, if any does.
type templateSection struct {
	text string
	part partName
}

// templateSections gives each part to the first heading that it fits.
func templateSections(template string) (sections []templateSection) {
	lines := templateLines(template)
	start := 0
	for end := 1; end <= len(lines); end++ {
		if end < len(lines) && headingAt(lines, end) == "" {
			continue
		}
		part := partUnder(headingAt(lines, start))
		if hasPart(sections, part) {
			part = ""
		}
		sections = append(sections, templateSection{text: joinLines(lines[start:end]), part: part})
		start = end
	}
	return sections
}

func hasPart(sections []templateSection, part partName) bool {
	return slices.ContainsFunc(sections, func(section templateSection) bool { return section.part == part })
}
