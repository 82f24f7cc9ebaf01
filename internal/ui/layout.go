package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"twofold/internal/report/phrase"
)

// spaced joins the parts that have any lines, with an empty line between them.
func spaced(parts ...[]string) (lines []string) {
	for _, part := range parts {
		if len(part) > 0 && len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, part...)
	}
	return lines
}

// quoted sets untrusted prose behind a bar, so that no line of it can pass for Twofold's.
func quoted(prose string, width int) []string {
	lines := phrase.Wrap(prose, width-2)
	for i, line := range lines {
		lines[i] = faint.on("│ ") + line
	}
	return lines
}

func wrapped(s style, prose string, width int) []string {
	lines := phrase.Wrap(prose, width)
	for i, line := range lines {
		lines[i] = s.on(line)
	}
	return lines
}

func hardWrapped(line string, width int) []string {
	return strings.Split(ansi.Hardwrap(line, max(width, 2), true), "\n")
}
