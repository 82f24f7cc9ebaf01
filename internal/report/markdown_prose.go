package report

import (
	"slices"
	"strings"

	"twofold/internal/text"
)

// proseMarkdown writes someone else's prose anew. Code stays code and lists stay lists; no other markup is kept.
func proseMarkdown(prose string) []string {
	var w proseWriter
	lines := strings.Split(text.Printable(prose), "\n")
	for at := 0; at < len(lines); at++ {
		opened, isFence := fenceOf(lines[at])
		if !isFence {
			w.line(strings.ReplaceAll(lines[at], "\t", "    "))
			continue
		}
		code := lines[at+1:]
		if end := slices.IndexFunc(code, opened.isClosedBy); end >= 0 {
			code = code[:end]
		}
		w.code(opened, code)
		at += len(code) + 1
	}
	if !w.isInBlock() && len(w.lines) > 0 {
		return w.lines[:len(w.lines)-1]
	}
	return w.lines
}

// quoted puts every line in a block quote, empty ones too, so that none ends it.
func quoted(lines []string) []string {
	return mapped(lines, func(line string) string {
		if line == "" {
			return ">"
		}
		return "> " + line
	})
}

type proseWriter struct {
	lines []string
	// items are the list items that are open, the outermost first.
	items []openItem
}

// openItem has how far a list item was indented in the prose, and how far its text is in the Markdown.
type openItem struct{ proseIndent, textIndent int }

// deepestList keeps hostile prose from growing by its own indentation.
const deepestList = 6

var listItem = text.Pattern(`^(?:[-*+]|(\d{1,4})[.)]) +(.*)$`)

func (w *proseWriter) line(line string) {
	words := strings.TrimLeft(line, " ")
	indent := len(line) - len(words)
	item := listItem().FindStringSubmatch(words)
	switch {
	case blank(words):
		w.endBlock()
	case item != nil && !blank(item[2]):
		w.item(indent, item[1], item[2])
	default:
		w.text(indent, words)
	}
}

func (w *proseWriter) item(indent int, number, words string) {
	if len(w.items) == 0 {
		w.endBlock()
	}
	w.closeItems(indent)
	w.items = w.items[:min(len(w.items), deepestList-1)]
	start := w.margin() + "- "
	if number != "" {
		start = w.margin() + number + ". "
	}
	w.items = append(w.items, openItem{proseIndent: indent, textIndent: len(start)})
	w.lines = append(w.lines, start+escapeLineStart(inlineMarkdown(words)))
}

func (w *proseWriter) text(indent int, words string) {
	if w.closeItems(indent) {
		w.endBlock()
	}
	if w.isInBlock() {
		w.lines[len(w.lines)-1] += "  " // Keeps the line break.
	}
	margin := w.margin()
	if margin == "" {
		// Indentation can be part of a suggested fix, and plain spaces would be dropped or start a code block.
		margin = strings.Repeat("&nbsp;", indent)
	}
	w.lines = append(w.lines, margin+escapeLineStart(inlineMarkdown(words)))
}

// code ends any list: inside an item, a parser would take some of a line's indentation for the item's.
func (w *proseWriter) code(opened fence, lines []string) {
	w.items = nil
	w.endBlock()
	code := strings.Join(mapped(lines, func(line string) string { return strings.TrimPrefix(line, opened.indent) }), "\n")
	if !blank(code) {
		w.lines = append(w.lines, fenced(opened.language, code)...)
		w.endBlock()
	}
}

// closeItems closes those that a line with this indentation is not part of, and says whether there were any.
func (w *proseWriter) closeItems(indent int) bool {
	before := len(w.items)
	w.items = slices.DeleteFunc(w.items, func(item openItem) bool { return item.proseIndent >= indent })
	return len(w.items) < before
}

func (w *proseWriter) margin() string {
	if len(w.items) == 0 {
		return ""
	}
	return strings.Repeat(" ", w.items[len(w.items)-1].textIndent)
}

func (w *proseWriter) isInBlock() bool { return len(w.lines) > 0 && w.lines[len(w.lines)-1] != "" }

func (w *proseWriter) endBlock() {
	if w.isInBlock() {
		w.lines = append(w.lines, "")
	}
}
