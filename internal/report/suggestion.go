package report

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"twofold/internal/issue"
	"twofold/internal/report/phrase"
)

const (
	oldCode = "`(?P<old>[^`\n]+)`"
	newCode = "`(?P<new>[^`\n]+)`"
)

// replacements are the fixes that say nothing but what is to take the place of what.
var replacements = mapped([]string{
	"replace " + oldCode + " (?:with|by) " + newCode,
	"change " + oldCode + " (?:to|into) " + newCode,
	"(?:use|write) " + newCode + " (?:instead of|in place of|rather than) " + oldCode,
}, func(form string) *regexp.Regexp { return regexp.MustCompile(`(?i)^` + form + `\.?$`) })

const longestSuggestion = 2000

// suggestion is the line as the fix leaves it. One click commits it, so any doubt gives none.
func suggestion(one issue.Issue, line string) (suggested string, isExact bool) {
	old, replacement, isReplacement := replacementIn(one.Fix)
	if !isReplacement || !hasAgreedFix(one) {
		return "", false
	}
	line = strings.TrimSuffix(line, "\n")
	before, after, found := strings.Cut(line, old)
	switch {
	case !found, strings.LastIndex(line, old) != len(before):
		return "", false
	case splitsAToken(before, old), splitsAToken(old, after):
		return "", false
	case strings.Contains(replacement, old) && strings.Contains(line, replacement): // The line may be fixed already.
		return "", false
	}
	suggested = before + replacement + after
	return suggested, canBePostedAsItIs(suggested)
}

func replacementIn(fix string) (old, replacement string, ok bool) {
	for _, form := range replacements {
		if found := form.FindStringSubmatch(strings.TrimSpace(fix)); found != nil {
			old = found[form.SubexpIndex("old")]
			replacement = found[form.SubexpIndex("new")]
			// Spaces at the ends of a code span may or may not be meant.
			return old, replacement, old == strings.TrimSpace(old) && replacement == strings.TrimSpace(replacement)
		}
	}
	return "", "", false
}

// hasAgreedFix says that both sides want this very fix, and that all its findings are about one line.
func hasAgreedFix(one issue.Issue) bool {
	if one.Requested || one.Line <= 0 || isDisputed(one) {
		return false
	}
	wantsAnother := func(position issue.Position) bool { return one.FixBy(position) != one.Fix }
	isElsewhere := func(finding issue.Finding) bool { return issue.Place(finding.Finding) != issue.Place(one.Finding) }
	return !slices.ContainsFunc(voices(one), wantsAnother) && !slices.ContainsFunc(one.Findings, isElsewhere)
}

// splitsAToken says that the place between two texts lies within a name, or within an operator such as <=.
func splitsAToken(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	next, _ := utf8.DecodeRuneInString(right)
	isName := func(r rune) bool { return isWordRune(r) || r == '_' }
	isOperator := func(r rune) bool { return strings.ContainsRune("<>=!&|+-*/%^:?", r) }
	return isName(last) && isName(next) || isOperator(last) && isOperator(next)
}

func canBePostedAsItIs(line string) bool {
	isAltered := phrase.Inert(withoutMarkers(unicodeLineBreaks.Replace(line))) != line
	return !isAltered && len(line) <= longestSuggestion && !strings.Contains(line, "\n") && !strings.Contains(line, "```") && !isSlashCommand(line)
}
