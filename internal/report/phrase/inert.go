package phrase

import (
	"regexp"
	"strings"
	"sync"

	"twofold/internal/text"
)

// CI runners obey a log line that starts with "::", and "##[" or "##vso[" anywhere in one.
var (
	leadingColons = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^([\t\p{Z}\p{Cf}\p{M}]*):[\p{Cf}\p{M}]*:`) })
	hashCommands  = strings.NewReplacer("##[", "## [", "##vso[", "## vso[")
)

// Inert makes finished lines safe for a terminal and for a CI log. It comes last, since wrapping makes new line starts.
func Inert(lines string) string {
	return leadingColons().ReplaceAllString(hashCommands.Replace(text.Printable(lines)), "$1: :")
}
