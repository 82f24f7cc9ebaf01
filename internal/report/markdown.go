package report

import (
	"slices"
	"strings"

	"twofold/internal/report/phrase"
)

// jobSummaryLimit leaves room for the closing note under the 1 MiB above which GitHub drops a job summary.
const jobSummaryLimit = 1<<20 - 1<<10

const cutNote = "**This report is cut short** to fit a job summary. `twofold show --format text` has all of it.\n"

// markdownPage is a page of GitHub Flavored Markdown.
type markdownPage struct {
	out strings.Builder
	// limit is the most bytes to write, or 0 for no limit.
	limit int
	cut   bool
}

func (p *markdownPage) String() string {
	if p.cut {
		return p.out.String() + cutNote
	}
	return strings.TrimSuffix(p.out.String(), "\n")
}

// block writes all of its lines or none, so that a cut never leaves a fence open.
func (p *markdownPage) block(lines ...string) {
	if len(lines) == 0 {
		return
	}
	block := phrase.Inert(strings.Join(lines, "\n") + "\n\n")
	if p.limit > 0 && p.out.Len()+len(block) > p.limit {
		p.cut = true
		return
	}
	p.out.WriteString(block)
}

func (p *markdownPage) heading(level int, title string) {
	line := inlineMarkdown(title)
	if strings.HasSuffix(line, "}") {
		line += zeroWidthEntity // Gitea reads braces at the end of a heading as HTML attributes.
	}
	p.block(strings.Repeat("#", level) + " " + line)
}

func (p *markdownPage) paragraph(line string) {
	if !blank(line) {
		p.block(escapeLineStart(inlineMarkdown(line)))
	}
}

func (p *markdownPage) quote(label, prose string) {
	if label != "" {
		p.block("**" + inlineMarkdown(label) + "**")
	}
	p.block(quoted(proseMarkdown(prose))...)
}

func (p *markdownPage) list(items []string) {
	p.block(mapped(items, func(item string) string { return "- " + escapeLineStart(inlineMarkdown(item)) })...)
}

func (p *markdownPage) facts(facts []fact) {
	var lines []string
	for _, f := range facts {
		if !blank(f.value) {
			lines = append(lines, "- **"+f.name+":** "+inlineMarkdown(f.value))
		}
	}
	p.block(lines...)
}

func (p *markdownPage) code(language, lines string) {
	if blank(lines) {
		return
	}
	block := fenced(language, lines)
	if slices.ContainsFunc(block, isSlashCommand) {
		block = quoted(block) // A bot reads the raw text, and knows nothing of fences.
	}
	p.block(block...)
}

func (p *markdownPage) table(head []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	row := func(cells []string) string { return "| " + strings.Join(mapped(cells, cellMarkdown), " | ") + " |" }
	p.block(append([]string{row(head), strings.Repeat("|---", len(head)) + "|"}, mapped(rows, row)...)...)
}
