package project

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// StyleHistory is how many recent commits show a project's style.
const StyleHistory = 20

// bodyWidth is the longest line that commitlint's usual rules allow.
const bodyWidth = 100

var (
	conventional = regexp.MustCompile(`^(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\([^)]*\))?!?: \S`)
	typeOfVerb   = map[string]string{
		"fix": "fix", "correct": "fix", "document": "docs", "test": "test", "bump": "chore", "remove": "chore",
		"refactor": "refactor", "rename": "refactor", "move": "refactor", "extract": "refactor",
	}
)

// InCommitStyle turns a message into a Conventional Commit if most of the recent subjects are such,
// since these projects often have a hook that refuses any other.
func InCommitStyle(recent []string, subject, body string) (styledSubject, styledBody string) {
	styled := 0
	for _, one := range recent {
		if conventional.MatchString(one) {
			styled++
		}
	}
	if 2*styled <= len(recent) || strings.HasPrefix(subject, "Merge branch ") {
		return subject, body
	}
	if !conventional.MatchString(subject) {
		verb, _, _ := strings.Cut(strings.ToLower(subject), " ")
		rest := strings.TrimRight(strings.TrimPrefix(subject, "Fix: "), ".")
		first, size := utf8.DecodeRuneInString(rest)
		subject = cmp.Or(typeOfVerb[strings.TrimSuffix(verb, ":")], "feat") + ": " + string(unicode.ToLower(first)) + rest[size:]
	}
	return subject, wrap(body)
}

func wrap(body string) string {
	var lines []string
	for line := range strings.SplitSeq(body, "\n") {
		for len(line) > bodyWidth {
			space := strings.LastIndexByte(line[:bodyWidth+1], ' ')
			if space <= 0 {
				break
			}
			lines, line = append(lines, line[:space]), line[space+1:]
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
