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
		weighed = s.messages()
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
	told := s.Intent
	told.Commits = slices.Concat(subjects, whole)
	if slices.Contains(weighed, told.PullRequest) {
		told.PullRequest = SubjectOf(told.PullRequest)
	}
	return told
}

// messages are the parts of the intent that a later round needs only in brief.
func (s *state) messages() []string {
	return append(slices.Clip(s.Intent.Commits), s.Intent.PullRequest)
}

// SubjectOf is a commit message's first line.
func SubjectOf(message string) string {
	subject, _, _ := strings.Cut(message, "\n")
	return text.Line(subject, maxSubjectBytes)
}
