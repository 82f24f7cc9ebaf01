package message

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"twofold/internal/text"
)

// maxLineBytes is the longest line of a body that commitlint allows.
const maxLineBytes = 100

// wrapped is the passage as part of a body.
func (p passage) wrapped() string {
	content := text.Head(strings.TrimSpace(printable(p.text)), maxPassageBytes)
	if !p.byUser {
		content = inert(content)
	}
	var lines []string
	for rest := range strings.SplitSeq(content, "\n") {
		for more := true; more; more = rest != "" {
			if !p.byUser {
				rest = inertLine(rest) // A break gives the rest a new beginning.
			}
			var line string
			line, rest = breakLine(rest)
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func inertLine(line string) string {
	line = inert(line)
	if mayBeginLine(line) {
		return line
	}
	return "> " + line
}

// breakLine takes one line's worth off the front. It breaks a word only if that is longer than a line.
func breakLine(s string) (line, rest string) {
	s = strings.TrimRightFunc(s, unicode.IsSpace)
	if len(s) <= maxLineBytes {
		return s, ""
	}
	end := lastSpace(s, isHarmlessBreak)
	if end < 0 {
		end = lastSpace(s, func(string, string) bool { return true })
	}
	if end < 0 {
		end = lastBoundary(s, maxLineBytes)
	}
	return strings.TrimRight(s[:end], " "), strings.TrimLeft(s[end:], " ")
}

// lastSpace finds the last space in a line's worth of text that follows a word and suits, or returns -1.
func lastSpace(s string, suits func(before, after string) bool) int {
	for at := maxLineBytes; at > 0; at-- {
		if s[at] == ' ' && strings.Trim(s[:at], " \t>*-") != "" && suits(s[:at], s[at+1:]) {
			return at
		}
	}
	return -1
}

// isHarmlessBreak says that a break neither gives the next line a meaning nor parts a user's "fixes" from its "#12".
func isHarmlessBreak(before, after string) bool {
	nextWord, _, _ := strings.Cut(after, " ")
	pair := before[strings.LastIndexByte(before, ' ')+1:] + " " + nextWord
	return mayBeginLine(after) && inert(pair) == pair
}

// lastBoundary is the last place, up to limit, at which a cut leaves each character whole and with its accents.
func lastBoundary(s string, limit int) int {
	for !utf8.RuneStart(s[limit]) {
		limit--
	}
	for at := limit; at > limit/2; at-- {
		if utf8.RuneStart(s[at]) && !unicode.IsMark(firstRune(s[at:])) {
			return at
		}
	}
	return limit
}

// printable also deals with what only JavaScript, and so commitlint, takes for a line break or a space.
func printable(s string) string {
	return text.Printable(strings.NewReplacer("\u2028", "\n", "\u2029", "\n", "\uFEFF", "").Replace(s))
}

func oneLine(s string) string { return strings.Join(strings.Fields(printable(s)), " ") }
