package message

import "twofold/internal/text"

// Style is how a project wants its messages.
type Style struct {
	// Conventional asks for Conventional Commits, by commitlint's stock rules.
	Conventional bool
	// Prefix begins each subject, or is its scope in a Conventional Commit.
	Prefix string
	// SignOff is the "Name <address>" that signs each commit off, if any does.
	SignOff string
}

// StyleHistory is how many recent commits show a project's style.
const StyleHistory = 20

// typed matches the start of a Conventional Commit: its type, its scope, and the mark of a breaking change.
var typed = text.Pattern(`^((?i:build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test))(?:\(([^()]*)\))?(!?): +`)

// MostlyConventional says whether more than half of the subjects are Conventional Commits.
func MostlyConventional(subjects []string) bool {
	count := 0
	for _, subject := range subjects {
		// Twofold's own plain "Fix: " is not one.
		if typed().MatchString(subject) && subject[0] >= 'a' {
			count++
		}
	}
	return 2*count > len(subjects)
}
