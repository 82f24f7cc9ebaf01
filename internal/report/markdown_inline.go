package report

import (
	"strings"
	"unicode"

	"twofold/internal/text"
)

// A forge finds mentions, references and links after it has undone escapes, so they are split by a space of no width.
// In code, where an entity would show, it is the character itself.
const (
	zeroWidthEntity = "&#8203;"
	zeroWidthSpace  = "\u200b"
)

// closingWord comes before the issue that a forge is to close or reopen.
const closingWord = `(?i:\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?|reopen(?:s|ed)?)\b:?\s+(?:issues?\s+)?)`

// trackerKey is such as SHOP-42. Without a closing word it is more likely to be UTF-8.
var trackerKey = text.Pattern(`(` + closingWord + `[A-Z][A-Z0-9_]+-)(\d)`)

// JavaScript, and so many a bot, takes these for line breaks.
var unicodeLineBreaks = strings.NewReplacer("\u2028", " ", "\u2029", " ")

// inlineMarkdown makes s one line in which `code` stays code, and all else renders as itself.
func inlineMarkdown(s string) string {
	var out strings.Builder
	for _, piece := range splitCodeSpans(oneLine(unicodeLineBreaks.Replace(s))) {
		if piece.isCode {
			out.WriteString(codeSpan(piece.text))
		} else {
			out.WriteString(escapeMarkdown(piece.text))
		}
	}
	return out.String()
}

// cellMarkdown is inlineMarkdown for a table, where a bar ends the cell even in code.
func cellMarkdown(s string) string {
	if strings.Contains(s, "|") {
		return escapeMarkdown(oneLine(unicodeLineBreaks.Replace(s)))
	}
	return inlineMarkdown(s)
}

// linePiece is a code span without its backticks, or the text between two.
type linePiece struct {
	text   string
	isCode bool
}

var backticks = text.Pattern("`+")

// splitCodeSpans pairs each run of backticks with the next of the same length.
func splitCodeSpans(line string) []linePiece {
	runs := backticks().FindAllStringIndex(line, -1)
	closerOf := make([]int, len(runs))
	nextOfLength := map[int]int{}
	for at := len(runs) - 1; at >= 0; at-- {
		length := runs[at][1] - runs[at][0]
		closerOf[at] = nextOfLength[length]
		nextOfLength[length] = at
	}
	var pieces []linePiece
	taken := 0
	for at, opener := range runs {
		if opener[0] < taken || closerOf[at] == 0 {
			continue
		}
		closer := runs[closerOf[at]]
		code := line[opener[1]:closer[0]]
		if strings.HasPrefix(code, " ") && strings.HasSuffix(code, " ") && !blank(code) {
			code = code[1 : len(code)-1]
		}
		pieces = append(pieces, linePiece{text: line[taken:opener[0]]}, linePiece{text: code, isCode: true})
		taken = closer[1]
	}
	return append(pieces, linePiece{text: line[taken:]})
}

// codeSpan shows one line as code. It never takes three backticks, which could open a fence.
func codeSpan(code string) string {
	if code == "" || strings.Contains(code, "``") {
		return zeroWidthEntity + escapeMarkdown(code) + zeroWidthEntity
	}
	code = withoutMarkers(code)
	if strings.Contains(code, "`") {
		return "`` " + code + " ``"
	}
	if strings.HasPrefix(code, " ") && !blank(code) {
		code = " " + code + " " // A parser takes one space off each end.
	}
	return "`" + code + "`"
}

// escapeMarkdown makes one line render as itself: no markup, HTML, link, mention or issue reference.
func escapeMarkdown(line string) string {
	if strings.Contains(line, "-") {
		line = trackerKey().ReplaceAllString(line, "$1"+zeroWidthSpace+"$2")
	}
	runes := []rune(" " + line + " ")
	var out strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		r := runes[i]
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r == '&':
			out.WriteString("&amp;")
		case r == '_' && isWordRune(runes[i-1]) && isWordRune(runes[i+1]):
			out.WriteRune(r)
		case strings.ContainsRune("\\`*_[]#|~$", r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
		if formsALink(runes[:i+1], runes[i+1]) {
			out.WriteString(zeroWidthEntity)
		}
	}
	return out.String()
}

// formsALink says that a forge would make a mention, a reference or a link of some text and the character after it.
func formsALink(before []rune, next rune) bool {
	endsIn := func(end string) bool {
		return strings.EqualFold(string(before[max(len(before)-len(end), 0):]), end)
	}
	last := before[len(before)-1]
	switch {
	case last == '@':
		return true
	case unicode.IsDigit(next):
		return last == '#' || last == '!' || endsIn("gh-")
	case next == '/':
		return last == ':'
	case next == '.':
		return endsIn("www")
	}
	return last == '[' && next == '[' // Gitea makes a link or an image of [[this]].
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// escapeLineStart keeps an escaped line from opening a list, a rule, a table, an underlined heading or a slash command.
func escapeLineStart(line string) string {
	if line != "" && strings.ContainsRune("-+=:/", rune(line[0])) {
		return `\` + line
	}
	if strings.HasPrefix(line, `\[`) {
		return "&#91;" + line[2:] // Gitea can take \[ for the start of a formula.
	}
	rest := strings.TrimLeft(line, "0123456789")
	if rest != line && rest != "" && (rest[0] == '.' || rest[0] == ')') {
		return strings.TrimSuffix(line, rest) + `\` + rest
	}
	return line
}
