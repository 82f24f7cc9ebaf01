package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"twofold/internal/protocol"
	"twofold/internal/text"
)

// style is a set of SGR parameters. The colours are the terminal's own, so they suit any background.
type style string

const (
	bold     style = "1"
	faint    style = "2"
	reversed style = "7"
	red      style = "31"
	green    style = "32"
	yellow   style = "33"
	cyan     style = "36"
	accent   style = "1;36"
)

func (s style) on(line string) string {
	if line == "" {
		return ""
	}
	return "\x1b[" + string(s) + "m" + line + "\x1b[m"
}

func severityStyle(severity protocol.Severity) style {
	switch severity {
	case protocol.Critical, protocol.High:
		return red
	case protocol.Medium:
		return yellow
	}
	return faint
}

// safe makes untrusted text one printable line.
func safe(s string) string { return text.Line(s, 500) }

// fit cuts a line to at most width cells.
func fit(line string, width int) string { return ansi.Truncate(line, max(width, 0), "…") }

// pad makes a line exactly width cells.
func pad(line string, width int) string {
	line = fit(line, width)
	return line + strings.Repeat(" ", max(width-ansi.StringWidth(line), 0))
}

// spread puts right at the right edge, and gives left what remains.
func spread(left, right string, width int) string {
	return fit(pad(left, width-ansi.StringWidth(right)-1)+" "+right, width)
}
