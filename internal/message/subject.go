package message

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"twofold/internal/text"
)

const (
	maxSubjectBytes = 72
	// maxHeadBytes leaves a subject room for a few words after its type and scope.
	maxHeadBytes = 56
	ellipsis     = "…"
)

// subject is a message's first line. Only its words are ever cut.
type subject struct{ head, words string }

func (s subject) fits() bool { return len(s.head)+len(s.words) <= maxSubjectBytes }

func (s subject) String() string {
	return strings.TrimSpace(s.head + shorten(s.words, maxSubjectBytes-len(s.head)))
}

func plainSubject(d Draft, prefix string) subject {
	if typed().MatchString(prefix) {
		return conventionalSubject(d, prefix)
	}
	return subject{head: prefix, words: d.words(prefix)}
}

var typeOfVerb = map[string]string{
	"fix": "fix", "correct": "fix", "document": "docs", "test": "test", "bump": "chore", "remove": "chore",
	"refactor": "refactor", "rename": "refactor", "move": "refactor", "extract": "refactor",
}

func conventionalSubject(d Draft, prefix string) subject {
	words := d.words(prefix)
	verb, _, _ := strings.Cut(strings.ToLower(words), " ")
	head := typedHead{kind: cmp.Or(d.kind, typeOfVerb[verb], "feat")}
	if given := typed().FindStringSubmatch(words); given != nil {
		head = typedHead{kind: strings.ToLower(given[1]), scope: given[2], breaking: given[3]}
		words = words[len(given[0]):]
	}
	if len(head.with(prefix)) > maxHeadBytes {
		head.scope = ""
	}
	words = cmp.Or(strings.TrimRight(words, ". "), "change")
	return subject{head: head.with(prefix), words: withoutCapital(words)}
}

// typedHead is what precedes the words of a Conventional Commit.
type typedHead struct{ kind, scope, breaking string }

// with finds a place for the prefix. commitlint allows nothing before the type, and no capital after the colon.
func (h typedHead) with(prefix string) string {
	if typed().MatchString(prefix) {
		return prefix
	}
	scopes := []string{h.scope}
	afterColon := ""
	if strings.ContainsAny(prefix, "[(") && !unicode.IsLetter(firstRune(prefix)) {
		afterColon = strings.TrimLeft(prefix, " ")
	} else {
		scopes = append(scopes, strings.Trim(prefix, " :-|"))
	}
	scope := strings.Join(slices.DeleteFunc(slices.Compact(scopes), func(one string) bool { return one == "" }), ",")
	if scope != "" {
		scope = "(" + scope + ")"
	}
	return h.kind + scope + h.breaking + ": " + afterColon
}

var (
	// These make `git rebase --autosquash` fold a commit into another, and release tools raise the major version.
	autosquashMark = text.Pattern(`^((?:fixup|squash|amend))!+`)
	breakingMark   = text.Pattern(`^([\w-]+(?:\(.*\))?)!+:`)
)

// words is the subject on one line, without a prefix that its writer has already given it.
func (d Draft) words(prefix string) string {
	words := oneLine(d.subject.text)
	if ticket := strings.TrimSpace(prefix); ticket != "" {
		words = strings.TrimPrefix(words, ticket+" ")
	}
	if d.subject.byUser {
		return words
	}
	// git takes a line that begins with "#" for a comment, and bots take one that begins with "/" for a command.
	words = strings.TrimLeft(inert(words), "#/ ")
	words = autosquashMark().ReplaceAllString(words, "$1")
	return cmp.Or(breakingMark().ReplaceAllString(words, "$1:"), "Change")
}

// withoutCapital lowers a first word, or quotes one such as "API" or "GitHub", which is how commitlint lets a name keep its case.
func withoutCapital(words string) string {
	first, size := utf8.DecodeRuneInString(words)
	if !unicode.In(first, unicode.Lower, unicode.Upper, unicode.Title) {
		return words
	}
	end := strings.IndexByte(words+" ", ' ')
	lower := unicode.ToLower(first)
	isName := lower != first && strings.ContainsFunc(words[size:end], unicode.IsUpper)
	// commitlint takes a letter for a capital if JavaScript cannot make one of it.
	hasNoCapital := unicode.ToUpper(lower) == lower || lower > 0xFFFF
	if isName || hasNoCapital {
		return "`" + words[:end] + "`" + words[end:]
	}
	return string(lower) + words[size:]
}

// shorten cuts words to a number of bytes, ellipsis included, at a space if there is one in their second half.
func shorten(words string, limit int) string {
	if len(words) <= limit {
		return words
	}
	end := lastBoundary(words, limit-len(ellipsis))
	if space := strings.LastIndexByte(words[:end+1], ' '); space > end/2 {
		end = space
	}
	kept := words[:end]
	if unicode.IsDigit(firstRune(words[end:])) {
		kept = strings.TrimRightFunc(kept, unicode.IsDigit) // Half of #123 is another issue.
	}
	return strings.TrimRight(kept, " ") + ellipsis
}

func firstRune(s string) rune {
	first, _ := utf8.DecodeRuneInString(s)
	return first
}
