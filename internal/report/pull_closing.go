package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/result"
	"twofold/internal/text"
)

// A squash merge can make a commit message of a pull request's title and body. There, code shields nothing.
var commitCommands = []func() *regexp.Regexp{
	text.Pattern(`((?:^|[^&])[#!])(\d)`),
	text.Pattern(`(?i)(gh-|/(?:issues|pulls?)/)(\d)`),
	text.Pattern(`(@)(\w)`),
	text.Pattern(`(?i)(\[)((?:skip|no) (?:ci|actions)\]|(?:ci|actions) skip\])`),
	trackerKey,
}

// inertInACommit splits what a forge would act on in raw text.
func inertInACommit(s string) string {
	for _, command := range commitCommands {
		for command().MatchString(s) { // Matches can overlap, as in #1#2.
			s = command().ReplaceAllString(s, "${1}"+zeroWidthSpace+"${2}")
		}
	}
	return s
}

// issueName is all of a reference to an issue but its number.
const issueName = `(?:(?:[\w.-]+/[\w.-]+)?[#!]|(?i:gh)-|[A-Z][A-Z0-9_]+-|https?://[\w.:/-]+/(?:issues|pulls?)/)`

var (
	closing = text.Pattern(`(` + closingWord + `[\[<]?` + issueName + `)(\d)`)
	// closingClause begins a sentence or a clause, so "do not fix #12" is none.
	closingClause = text.Pattern(`(?:^[\s*-]*(?i:this )?|[.,;:] +|\(|\d and )(` + closingWord + issueName + `\d+)\b`)
)

// withoutClosing leaves the text's references whole, but for those that would close an issue.
func withoutClosing(s string) string {
	return closing().ReplaceAllString(s, "${1}"+zeroWidthSpace+"${2}")
}

// closingLines close the issue that the task came from, or else those that the user's own task says it closes.
func closingLines(run result.Result) []string {
	if run.Issue != 0 {
		return []string{fmt.Sprintf("Closes #%d", run.Issue)}
	}
	const most, longest = 20, 200
	var lines []string
	for _, line := range markdownLines(run.Task) {
		if !line.isProse {
			continue
		}
		for _, clause := range closingClauses(line.text) {
			if len(lines) < most && len(clause) <= longest && !slices.Contains(lines, clause) {
				lines = append(lines, clause)
			}
		}
	}
	return lines
}

func closingClauses(line string) (clauses []string) {
	var words strings.Builder
	for _, piece := range splitCodeSpans(line) {
		if piece.isCode {
			piece.text = "code"
		}
		words.WriteString(piece.text)
	}
	rest := words.String()
	for {
		found := closingClause().FindStringSubmatchIndex(rest)
		if found == nil {
			return clauses
		}
		clauses = append(clauses, strings.Join(strings.Fields(rest[found[2]:found[3]]), " "))
		rest = rest[found[3]-1:] // The last digit stays, for "#1 and closes #2".
	}
}
