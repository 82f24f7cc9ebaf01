package report

import (
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
	"twofold/internal/text"
)

// IssueComment is the comment on an issue's line, whose text is given.
func IssueComment(one issue.Issue, line string) string {
	suggested, isExact := suggestion(one, line)
	return withinAPost(func(p *post) {
		p.block(p.issueTitle(one))
		p.issueInFull(one)
		if isExact {
			p.block("```suggestion", suggested, "```")
		}
	})
}

func (p *post) issueTitle(one issue.Issue) string {
	return "**" + inlineMarkdown(p.line(string(one.Severity))) + ":** " + inlineMarkdown(p.line(one.Title))
}

const longestPlace = 400

// placedTitle is issueTitle for where no line is being commented on.
func (p *post) placedTitle(one issue.Issue) string {
	if blank(one.File) {
		return p.issueTitle(one)
	}
	place := text.Line(withoutLocalPaths(text.Head(issue.Place(one.Finding), longestPlace+longestPath), p.runID), longestPlace)
	return p.issueTitle(one) + " (" + codeSpan(place) + ")"
}

// issueInFull has the evidence, the fix and any proof. Each side is quoted only where they differ.
func (p *post) issueInFull(one issue.Issue) {
	if isDisputed(one) {
		p.dispute(one)
	} else {
		p.prose("", one.Detail)
		p.prose("Fix", one.Fix)
		p.prose("It rests on what the repository does not show", one.Outside)
		p.paragraph(stances(one))
	}
	if proof := one.Proof; proof != nil && !proof.Untried {
		p.label(phrase.Proof(*proof))
		p.prose("", proof.Summary)
		if proof.Valid {
			p.code("diff", p.shortened(proof.Test))
		}
	}
}

func (p *post) dispute(one issue.Issue) {
	detail, fix := unsaid(one)
	p.prose("", detail)
	p.prose("Fix", fix)
	if one.State.IsQuestion() {
		p.paragraph(phrase.Join(": ", "A person has to decide", p.line(one.Note)))
	}
	for _, position := range voices(one) {
		p.label(text.Line(phrase.Voice(position), 200))
		p.prose("", position.Reason)
		p.prose("", prefixed("Fix: ", fixOnItsOwnLine(phrase.FixOf(one, position))))
	}
}

// fixOnItsOwnLine keeps a label from sharing a line with the fence or the list that a fix starts with.
func fixOnItsOwnLine(fix string) string {
	firstLine, _, _ := strings.Cut(fix, "\n")
	_, isFence := fenceOf(firstLine)
	if isFence || listItem().MatchString(firstLine) {
		return "\n" + fix
	}
	return fix
}

// issueInBrief has who stands where, and the start of the evidence.
func (p *post) issueInBrief(one issue.Issue) {
	evidence := one.Detail
	if blank(evidence) {
		evidence = one.Fix
	}
	lines := []string{p.placedTitle(one) + "  ", escapeLineStart(inlineMarkdown(stances(one)))}
	if start := p.shortened(evidence); start != "" {
		lines = append(lines, "> "+escapeLineStart(inlineMarkdown(start)))
	}
	p.block(lines...)
}

// stances is both positions in one line, without their reasons.
func stances(one issue.Issue) string {
	positions := voices(one)
	return strings.Join(mapped(positions, func(position issue.Position) string {
		speaker := position.Agent
		if speaker == "" || positions[0].Agent == positions[1].Agent {
			speaker = phrase.Speaker(position)
		}
		if position.Severity == one.Severity {
			position.Severity = "" // The title has said it.
		}
		return text.Line(speaker+" "+phrase.Stance(position), 100)
	}), "; ")
}

// isDisputed says that a side doubts the issue, or that only a person can settle it.
func isDisputed(one issue.Issue) bool {
	doubting := filtered(voices(one), func(p issue.Position) bool {
		return p.Drops() || p.Stance == protocol.Unsure || p.Stance == issue.Silent
	})
	return one.State.IsQuestion() || len(doubting) > 0
}
