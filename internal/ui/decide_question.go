package ui

import (
	"fmt"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
)

// sideBySideFrom is the narrowest screen on which two columns still read well.
const sideBySideFrom = 72

// questionLines lays out one question for a screen of the given width.
func questionLines(q result.Question, width int) []string {
	lines := slices.Concat(wrapped(bold, q.Title, width), wrapped(faint, whyAsked(q.Issue), width))
	if q.Proof != nil {
		// The proof itself comes last, where it may be out of sight.
		lines = append(lines, wrapped(yellow, phrase.Join(": ", phrase.Proof(*q.Proof), q.Proof.Summary), width)...)
	}
	return spaced(lines, codeLines(q, width), detailLines(q.Issue, width), positionLines(q.Issue, width), proofLines(q.Proof, width))
}

func whyAsked(i issue.Issue) string {
	switch {
	case i.Note != "":
		return "Asked because " + i.Note
	case i.State == issue.Open:
		return "Still open: it waits for a fix"
	}
	return ""
}

func codeLines(q result.Question, width int) []string {
	var lines []string
	for _, line := range phrase.Code(q) {
		if strings.HasPrefix(line, ">") {
			for _, piece := range hardWrapped(line, width) {
				lines = append(lines, bold.on(piece))
			}
		} else {
			lines = append(lines, faint.on(fit(line, width)))
		}
	}
	return lines
}

func detailLines(i issue.Issue, width int) []string {
	if slices.ContainsFunc(i.Positions, func(p issue.Position) bool { return strings.Contains(p.Reason, i.Detail) }) {
		return nil
	}
	return phrase.Wrap(i.Detail, width)
}

func positionLines(i issue.Issue, width int) []string {
	if width < sideBySideFrom {
		return slices.Concat(positionColumn(i, issue.First, width), []string{""}, positionColumn(i, issue.Second, width))
	}
	column := (width - 3) / 2
	left := positionColumn(i, issue.First, column)
	right := positionColumn(i, issue.Second, column)
	lines := make([]string, max(len(left), len(right)))
	left = append(left, make([]string, len(lines)-len(left))...)
	right = append(right, make([]string, len(lines)-len(right))...)
	for row := range lines {
		lines[row] = pad(left[row], column) + faint.on(" │ ") + right[row]
	}
	return lines
}

func positionColumn(i issue.Issue, side issue.Side, width int) []string {
	position := i.Position(side)
	lines := wrapped(accent, phrase.Voice(position), width)
	if !position.Undecided() {
		lines = append(lines, wrapped(cyan, fmt.Sprintf("Press %d to %s", side.Index()+1, phrase.Effect(position)), width)...)
	}
	lines = append(lines, phrase.Wrap(position.Reason, width)...)
	if fix := phrase.FixOf(i, position); fix != "" {
		lines = slices.Concat(lines, []string{"", bold.on("Fix")}, phrase.Wrap(fix, width))
	}
	return lines
}

func proofLines(proof *issue.Proof, width int) []string {
	if proof == nil {
		return nil
	}
	var lines []string
	for _, part := range [][2]string{{"The test", proof.Test}, {"What the checks printed", proof.Output}} {
		title := part[0]
		content := phrase.Lines(part[1])
		if len(content) > 0 {
			lines = append(lines, wrapped(bold, title, width)...)
		}
		for _, line := range content {
			for _, piece := range hardWrapped(line, width-2) {
				lines = append(lines, faint.on("│ ")+piece)
			}
		}
	}
	return lines
}
