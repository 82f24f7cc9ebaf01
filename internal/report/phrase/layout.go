package phrase

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"twofold/internal/result"
	"twofold/internal/text"
)

// Lines splits untrusted text into printable lines. Tabs become spaces, so that widths can be counted.
func Lines(s string) []string {
	s = strings.TrimRight(text.Printable(s), " \t\n")
	if s == "" {
		return nil
	}
	return strings.Split(strings.ReplaceAll(s, "\t", "    "), "\n")
}

// Wrap breaks untrusted prose into printable lines of at most width cells.
func Wrap(s string, width int) []string {
	var wrapped []string
	for _, line := range Lines(s) {
		wrapped = append(wrapped, wrapLine(line, max(width, 2))...)
	}
	return wrapped
}

// wrapLine breaks at spaces only, so that a path or a flag stays whole where it can.
func wrapLine(line string, width int) []string {
	var lines, words []string
	used := 0
	for word := range strings.SplitSeq(line, " ") {
		cells := ansi.StringWidth(word)
		if len(words) > 0 && used+cells > width {
			if word == "" {
				continue
			}
			lines, words, used = append(lines, strings.TrimRight(strings.Join(words, " "), " ")), nil, 0
		}
		if cells > width {
			pieces := strings.Split(ansi.Hardwrap(word, width, true), "\n")
			lines, word = append(lines, pieces[:len(pieces)-1]...), pieces[len(pieces)-1]
			cells = ansi.StringWidth(word)
		}
		words, used = append(words, word), used+cells+1
	}
	return append(lines, strings.Join(words, " "))
}

// Code numbers the lines of a question's excerpt, and starts the line in question with ">".
func Code(q result.Question) []string {
	const longest = 400
	digits := len(fmt.Sprint(q.Code.FirstLine + len(q.Code.Lines) - 1))
	var lines []string
	for offset, line := range q.Code.Lines {
		number, mark := q.Code.FirstLine+offset, " "
		if number == q.Line {
			mark = ">"
		}
		lines = append(lines, fmt.Sprintf("%s %*d │ %s", mark, digits, number, strings.Join(Lines(text.Head(line, longest)), " ")))
	}
	return lines
}
