//go:build linux

package sequence

import (
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

// What the user says reaches everyone, and counts once.

func (s *sequence) checkUserIsHeeded(asked *call) {
	if asked.Request.Role == protocol.RoleCode && s.unapproved {
		s.fail("talk: %s is called before the plan is approved", asked.visit)
	}
	for _, words := range s.told {
		if !strings.Contains(asked.Request.Prompt, words) {
			s.fail("talk: the prompt of %s lacks %q", asked.visit, words)
		}
	}
	for _, earlier := range slices.Backward(s.answered) {
		if earlier.blockedOn == "" || earlier.point() != asked.point() {
			continue
		}
		if !strings.Contains(asked.Request.Prompt, earlier.blockedOn) {
			s.fail("talk: %s is not told its own question", asked.visit)
		}
		break
	}
}

func (s *sequence) checkEachRevisionCountsOnce() {
	var listed []string
	for _, revision := range s.result.Revisions {
		listed = append(listed, revision.Text)
	}
	if !slices.Equal(listed, s.revisions) {
		s.fail("talk: the user said %q, and the run lists %q", s.revisions, listed)
	}
	var jobs []string
	for _, subtask := range s.result.Subtasks {
		jobs = append(jobs, subtask.Description)
	}
	for _, raised := range s.result.Issues {
		jobs = append(jobs, raised.Title)
	}
	for _, words := range s.revisions {
		if strings.Count(strings.Join(jobs, "\n"), words) > 1 {
			s.fail("talk: %q is to be done twice", words)
		}
	}
}

// checkRequestsWereMet is for a change that is delivered.
func (s *sequence) checkRequestsWereMet() {
	for _, words := range s.revisions {
		if !s.wasToldTo(words, protocol.RoleCode) && !s.wasToldTo(words, protocol.RoleFix) {
			s.fail("talk: no coder or fixer has worked on %q", words)
		}
	}
	for _, raised := range s.result.Issues {
		if slices.Contains(s.toFix, raised.ID) && raised.State != issue.Fixed {
			s.fail("talk: the user asked for the fix of %q, which is %s", raised.Title, raised.State)
		}
	}
	isAdded := func(subtask result.Subtask) bool { return subtask.ID == s.addedSubtask && subtask.Commit != "" }
	if s.addedSubtask != "" && !slices.ContainsFunc(s.result.Subtasks, isAdded) {
		s.fail("talk: the user's subtask %s was never coded", s.addedSubtask)
	}
}

func (s *sequence) wasToldTo(words string, role protocol.Role) bool {
	return slices.ContainsFunc(s.callsOf(role), func(c *call) bool { return strings.Contains(c.Request.Prompt, words) })
}

func (s *sequence) checkRevisionsAreInTheMerge() {
	message := s.Git("log", "-1", "--format=%B", s.delivered)
	for _, words := range s.revisions {
		if count := strings.Count(message, words); count != 1 {
			s.fail("talk: the merge commit has %q %d times", words, count)
		}
		if !s.wasToldTo(words, protocol.RoleQA) {
			s.fail("promise 1: QA never judged against %q", words)
		}
	}
}
