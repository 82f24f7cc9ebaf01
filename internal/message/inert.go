package message

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"twofold/internal/text"
)

// closingWord comes before the issue that a forge is to close.
const closingWord = `(?i:\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?)\b:?\s+(?:issues?\s+)?)`

// commands are what forges, CI and release tools act on wherever it stands in a message, each with its harmless form.
// A forge can be given more closing words, so no reference to an issue is left whole, whatever precedes it.
var commands = []struct {
	pattern  func() *regexp.Regexp
	harmless string
}{
	{text.Pattern(`([#!])(\d)`), "$1 $2"},
	{text.Pattern(`(?i)\b(GH|GL)-(\d)`), "$1 $2"},
	{text.Pattern(`(?i)(://\S*/(?:issues|pulls?|merge_requests|work_items|incident))/(\d)`), "$1 $2"},
	// A tracker's key, such as SHOP-42, is safe but for a closing word.
	{text.Pattern(`(` + closingWord + `)([A-Z][A-Z0-9_]+-\d+\b)`), "$1($2)"},
	// #close, #major
	{text.Pattern(`(^|[^\w/])#(\pL)`), "$1# $2"},
	// @someone, but not an address or a path
	{text.Pattern(`(^|[^A-Za-z0-9/])@(\w)`), "$1@ $2"},
	// [skip ci], [no ci], [actions skip], and any other tag that stands alone
	{text.Pattern(`(?i)\[((?:[^\[\]]*[\s_-])?(?:skip|ci)(?:[\s_:-][^\[\]]*)?)\]`), "($1)"},
	{text.Pattern(`(^|\s)\[(\pL[\w :-]+)\]($|[\s.,;])`), "$1($2)$3"},
	{text.Pattern(`(?i)(\*NO)_(CI\*)`), "$1 $2"},
	{text.Pattern(`(?i)breaking[\s-]+(change)`), "incompatible change"},
	// Some tools look for their trailers outside the last paragraph.
	{text.Pattern(`(?i)(\w-by|skip-checks|request-checks|release-as|change-id|\+semver)\s*:+ ?`), "$1 "},
	// git's scissors
	{text.Pattern(`-+ ?(?:>8|8<|>%|%<)[ -]*|(?:>8|8<|>%|%<) ?-+`), "(cut)"},
}

// inert returns the text with every command made harmless. One may hide inside another, so it goes on until none is left.
func inert(s string) string {
	for before := ""; s != before; {
		before = s
		for _, command := range commands {
			s = command.pattern().ReplaceAllString(s, command.harmless)
		}
	}
	return s
}

var (
	// proseStart is how a sentence or a list item begins. Comments, slash commands and git's dividers do not.
	proseStart = text.Pattern("^\\s*(?:[\\pL\\pN\"'`(>{}]|[-*] |[^\\x00-\\x7f]|$)")
	// activeStart is a trailer, a Conventional Commit, or a line by which git and other tools know a patch or a revert.
	activeStart = text.Pattern(`^\s*(?:[\w-]+(?:\(.*\))?!?\s*:|(?:fixup|squash|amend)!|diff -|\(cherry picked |This reverts commit )`)
)

// mayBeginLine says that nothing acts on a line for beginning like this.
func mayBeginLine(s string) bool { return proseStart().MatchString(s) && !activeStart().MatchString(s) }

// inertName keeps a file's name exact. One that is not plain text is quoted, with escapes as in Go or C.
func inertName(name string) string {
	quoted := strconv.Quote(name)
	if inert(name) == name && quoted == `"`+name+`"` && mayBeginLine("- "+name) {
		return name
	}
	return signs().ReplaceAllStringFunc(quoted, func(sign string) string {
		return fmt.Sprintf(`\%03o`, sign[0]) + sign[1:]
	})
}

// signs are the characters that a command cannot do without.
var signs = text.Pattern(`(?i)[#!@\[*:<>]|-\d|[ -]+change`)

var closesIssue = text.Pattern(closingWord + `(?:\S*#\d|[A-Z][A-Z0-9_]+-\d|(?i:gh)-\d|https?://\S+/\d)`)

// closingLines picks the lines that tell a forge to close an issue.
func closingLines(s string) (lines []string) {
	for line := range strings.Lines(s) {
		if closesIssue().MatchString(line) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}
