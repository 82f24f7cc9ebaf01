package report

import (
	"slices"
	"strings"

	"twofold/internal/text"
)

// highlighted are languages that a forge only colours. Others, such as suggestion, mermaid and math, it acts on.
var highlighted = strings.Fields(`bash c c++ console cpp cs csharp css dart diff dockerfile elixir go graphql haskell hcl html ini java
	javascript js json jsx kotlin lua make makefile markdown md patch perl php proto py python r rb rs ruby rust scala sh shell sql swift
	text toml ts tsx typescript xml yaml yml zig`)

// fenced gives the lines of a code block that nothing in the code can close.
func fenced(language, code string) []string {
	code = strings.TrimRight(text.Printable(code), "\n")
	code = withoutMarkers(unicodeLineBreaks.Replace(code))
	longest := 2
	for _, ticks := range backticks().FindAllString(code, -1) {
		longest = max(longest, len(ticks))
	}
	// The parser of GitHub counts a fence only up to 255, so a longer run could still close it.
	if longest >= 255 {
		code = strings.ReplaceAll(code, "```", "``` ")
		longest = 3
	}
	language = strings.ToLower(language)
	if !slices.Contains(highlighted, language) {
		language = ""
	}
	fence := strings.Repeat("`", longest+1)
	return slices.Concat([]string{fence + language}, strings.Split(code, "\n"), []string{fence})
}

// withoutMarkers is for text that cannot be escaped. Twofold finds its markers in a body's raw text.
func withoutMarkers(s string) string {
	return strings.ReplaceAll(s, "<!-- twofold:", "<!-- twofold"+zeroWidthSpace+":")
}

var slashCommand = text.Pattern(`^\s*/\pL`)

func isSlashCommand(line string) bool { return slashCommand().MatchString(line) }

// fence is the line that has opened a code block.
type fence struct{ indent, marks, language string }

var fenceOpening = text.Pattern("^([ \t]*)(?:(`{3,})([^`]*)|(~{3,})(.*))$")

func fenceOf(line string) (opened fence, ok bool) {
	found := fenceOpening().FindStringSubmatch(line)
	if found == nil {
		return fence{}, false
	}
	language, _, _ := strings.Cut(strings.TrimSpace(found[3]+found[5]), " ")
	return fence{indent: found[1], marks: found[2] + found[4], language: language}, true
}

func (f fence) isClosedBy(line string) bool {
	marks := strings.TrimSpace(line)
	return strings.HasPrefix(marks, f.marks) && strings.Trim(marks, f.marks[:1]) == ""
}
