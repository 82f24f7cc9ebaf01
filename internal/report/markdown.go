package report

import (
	"strings"
	"unicode"

	"twofold/internal/report/phrase"
	"twofold/internal/text"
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
	p.block(strings.Repeat("#", level) + " " + escapeMarkdown(title))
}

func (p *markdownPage) paragraph(line string) {
	if !blank(line) {
		p.block(escapeLineStart(escapeMarkdown(line)))
	}
}

func (p *markdownPage) quote(label, prose string) {
	if label != "" {
		p.block("**" + escapeMarkdown(label) + "**")
	}
	lines := mapped(phrase.Lines(prose), func(line string) string {
		// Indentation can be part of a suggested fix, and plain spaces would be dropped or start a code block.
		line = strings.TrimRight(line, " ")
		return strings.Repeat("&nbsp;", len(line)-len(strings.TrimLeft(line, " "))) + escapeLineStart(escapeMarkdown(line))
	})
	for i, line := range lines {
		lines[i] = strings.TrimSpace("> " + line)
		if line != "" && i+1 < len(lines) && lines[i+1] != "" {
			lines[i] += "  " // Keeps the line break.
		}
	}
	p.block(lines...)
}

func (p *markdownPage) list(items []string) {
	p.block(mapped(items, func(item string) string { return "- " + escapeLineStart(escapeMarkdown(item)) })...)
}

func (p *markdownPage) facts(facts []fact) {
	var lines []string
	for _, f := range facts {
		if !blank(f.value) {
			lines = append(lines, "- **"+f.name+":** "+escapeMarkdown(f.value))
		}
	}
	p.block(lines...)
}

func (p *markdownPage) code(language, lines string) {
	if blank(lines) {
		return
	}
	lines = strings.TrimRight(text.Printable(lines), "\n")
	longest := 2
	for ticks := range strings.FieldsFuncSeq(lines, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(ticks))
	}
	// The parser of GitHub counts a fence only up to 255, so a longer run could still close it.
	if longest >= 255 {
		lines, longest = strings.ReplaceAll(lines, "```", "``` "), 3
	}
	fence := strings.Repeat("`", longest+1)
	p.block(fence+language, lines, fence)
}

func (p *markdownPage) table(head []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	row := func(cells []string) string { return "| " + strings.Join(mapped(cells, escapeMarkdown), " | ") + " |" }
	p.block(append([]string{row(head), strings.Repeat("|---", len(head)) + "|"}, mapped(rows, row)...)...)
}

// escapeMarkdown makes s one line that renders as itself: no markup, HTML, link, mention or issue reference.
func escapeMarkdown(s string) string {
	// GitHub finds mentions and references after it has undone escapes, so they are split instead.
	const zeroWidthSpace = "&#8203;"
	runes := []rune(" " + oneLine(s) + " ")
	var out strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		before, r, after := runes[i-1], runes[i], runes[i+1]
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r == '&':
			out.WriteString("&amp;")
		case r == '@':
			out.WriteString("@" + zeroWidthSpace)
		case r == '#' && unicode.IsDigit(after):
			out.WriteString(`\#` + zeroWidthSpace)
		case r == '_' && isWordRune(before) && isWordRune(after):
			out.WriteRune(r)
		case strings.ContainsRune("\\`*_[]#|~$", r), r == ':' && after == '/', r == '.' && i > 3 && strings.EqualFold(string(runes[i-3:i]), "www"):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// escapeLineStart keeps an escaped line from opening a list, a rule, a table or an underlined heading.
func escapeLineStart(line string) string {
	if line != "" && strings.ContainsRune("-+=:", rune(line[0])) {
		return `\` + line
	}
	rest := strings.TrimLeft(line, "0123456789")
	if rest != line && rest != "" && (rest[0] == '.' || rest[0] == ')') {
		return strings.TrimSuffix(line, rest) + `\` + rest
	}
	return line
}
