package report

import (
	"strings"

	"twofold/internal/text"
)

// A page lays out a document. It takes raw text and escapes all of it, so no caller can forget to.
// A block with nothing in it is left out.
type page interface {
	heading(level int, title string)
	// paragraph is one line of Twofold's own, though it may name untrusted things.
	paragraph(line string)
	// quote is prose that someone else wrote, under a label of Twofold's.
	quote(label, prose string)
	list(items []string)
	facts(facts []fact)
	code(language, lines string)
	table(head []string, rows [][]string)
}

// fact is a named value of one line.
type fact struct{ name, value string }

var lineBreaks = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ")

// oneLine keeps untrusted text from starting a line of its own, where it could pass for Twofold's.
func oneLine(s string) string {
	return text.Printable(strings.TrimSpace(lineBreaks.Replace(s)))
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }
