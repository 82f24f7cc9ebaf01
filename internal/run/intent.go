package run

import (
	"slices"
	"strings"

	"twofold/internal/protocol"
	"twofold/internal/text"
)

// What reviewers were told before is recalled by this many subjects, of this size.
const (
	maxRecalledSubjects = 10
	maxSubjectBytes     = 100
)

// IntentStated says what a review's change is for.
type IntentStated protocol.Intent

func (c IntentStated) applyTo(s *state) error {
	s.Intent = protocol.Intent(c)
	return nil
}

// Intent is what the next call is told of the change's purpose.
// A commit message that an earlier round has weighed is cut to its subject, so that a small delta stays cheap.
func (r Run) Intent() protocol.Intent {
	s := r.s
	weighed := r.Recalled().Messages
	if s.Loop.Rounds > 0 {
		weighed = s.Intent.Commits
	}
	var subjects, whole []string
	for _, message := range s.Intent.Commits {
		if slices.Contains(weighed, message) {
			subjects = append(subjects, SubjectOf(message))
		} else {
			whole = append(whole, message)
		}
	}
	subjects = subjects[max(0, len(subjects)-maxRecalledSubjects):]
	return protocol.Intent{Message: s.Intent.Message, Commits: slices.Concat(subjects, whole)}
}

// SubjectOf is a commit message's first line.
func SubjectOf(message string) string {
	subject, _, _ := strings.Cut(message, "\n")
	return text.Line(subject, maxSubjectBytes)
}
