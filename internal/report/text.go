package report

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"twofold/internal/report/phrase"
)

// textWidth is where quoted prose wraps. Twofold's own lines stay whole, for grep and for copying.
const textWidth = 80

// textPage is a page for a terminal or a log.
type textPage struct{ out strings.Builder }

func (p *textPage) String() string { return phrase.Inert(p.out.String()) }

func (p *textPage) block(indent string, lines ...string) {
	if len(lines) > 0 && p.out.Len() > 0 {
		p.out.WriteByte('\n')
	}
	p.add(indent, lines...)
}

// add continues the last block.
func (p *textPage) add(indent string, lines ...string) {
	for _, line := range lines {
		p.out.WriteString(strings.TrimRight(indent+line, " ") + "\n")
	}
}

func (p *textPage) heading(level int, title string) {
	title = oneLine(title)
	p.block("", title)
	if rule := map[int]string{1: "═", 2: "─", 3: "┄"}[level]; rule != "" {
		p.add("", strings.Repeat(rule, min(ansi.StringWidth(title), textWidth)))
	}
}

func (p *textPage) paragraph(line string) {
	if !blank(line) {
		p.block("", oneLine(line))
	}
}

func (p *textPage) quote(label, prose string) {
	lines := phrase.Wrap(prose, textWidth-4)
	if label == "" {
		p.block("  │ ", lines...)
		return
	}
	p.paragraph(label)
	p.add("  │ ", lines...)
}

func (p *textPage) list(items []string) { p.block("  - ", mapped(items, oneLine)...) }

func (p *textPage) facts(facts []fact) {
	var rows [][]string
	for _, f := range facts {
		if !blank(f.value) {
			rows = append(rows, []string{f.name, f.value})
		}
	}
	p.block("", columns(rows)...)
}

func (p *textPage) code(_, lines string) { p.block("    ", phrase.Lines(lines)...) }

func (p *textPage) table(head []string, rows [][]string) {
	if len(rows) > 0 {
		p.block("", columns(append([][]string{mapped(head, strings.ToUpper)}, rows...))...)
	}
}

// columns aligns rows of equal length. One very wide cell does not widen its whole column.
func columns(rows [][]string) []string {
	const widest = 48
	widths := map[int]int{}
	for _, row := range rows {
		for column, cell := range row {
			if cells := ansi.StringWidth(oneLine(cell)); cells <= widest {
				widths[column] = max(widths[column], cells)
			}
		}
	}
	return mapped(rows, func(row []string) string {
		var line strings.Builder
		for column, cell := range mapped(row, oneLine) {
			line.WriteString(cell + strings.Repeat(" ", max(widths[column]-ansi.StringWidth(cell), 0)+2))
		}
		return line.String()
	})
}
