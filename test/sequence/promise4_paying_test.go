//go:build linux

package sequence

import (
	"encoding/json"
	"fmt"

	"twofold/internal/protocol"
)

// Promise 4: no paying twice.

// questionOf leaves the prompt out, so that a repeated call cannot pass for new by a change of words.
func (s *sequence) questionOf(c *call) string {
	role := c.Request.Role
	if role == protocol.RolePlan || role == protocol.RoleCode {
		return fmt.Sprintln(c.seat(), c.point(), c.Request.Input.Revisions, c.Request.Input.Decisions)
	}
	input, err := json.Marshal(c.Request.Input)
	must(s.t, err)
	question := fmt.Sprintln(c.seat(), c.point(), c.tree, string(input))
	if role == protocol.RoleQA || role == protocol.RoleFix || role == protocol.RoleProve {
		question += fmt.Sprintln(s.settings.checks)
	}
	if role == protocol.RoleFix {
		// Each subtask has conflicts of its own, and so has each move of the base.
		incoming, _ := s.shell(c.Dir, "git rev-parse --quiet --verify MERGE_HEAD").Output()
		question += fmt.Sprintln(c.Dir, string(incoming))
	}
	return question
}

func (s *sequence) checkCallIsNew(asked *call) {
	for _, subtask := range s.result.Subtasks {
		if subtask.Commit != "" && !s.result.Merged && asked.point() == "code "+subtask.ID {
			s.fail("promise 4: %s is asked for a subtask that is on the branch", asked.visit)
		}
	}
	for _, earlier := range s.answered {
		// What a blocked coder lacked may have been put in its worktree since.
		if earlier.question == asked.question && earlier.blockedOn == "" {
			s.fail("promise 4: %s is asked %s, which it answered as %s", asked.seat(), asked.visit, earlier.visit)
		}
	}
}

func (s *sequence) checkEachAnswerIsCountedOnce() {
	if s.result.Usage.Tokens != len(s.answered) {
		s.fail("promise 4: the agents gave %d answers, and the run counts %d", len(s.answered), s.result.Usage.Tokens)
	}
}
