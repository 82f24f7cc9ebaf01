//go:build clis

package realcli

import (
	"os"
	"strings"
	"testing"

	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/testkit/modelserver"
)

const (
	plannedWords = "Write hello.sh"
	editedWords  = "Write hello.sh, in one line"
	question     = "In which language?"
	answerWords  = "Greet in French"
	revisedWords = "Add a farewell too"
	assumption   = "The greeting needs no name."
)

// conversation scripts a coder that does each thing only once it has been told it.
func conversation(r *modelserver.Request) modelserver.Reply {
	switch {
	case r.Role == protocol.RolePlan:
		return modelserver.Answer(protocol.PlanAnswer{
			Subtasks:    []protocol.Subtask{{ID: "hello", Description: plannedWords, FilesToCreate: []string{"hello.sh"}}},
			Assumptions: []string{assumption},
		})
	case r.Role == protocol.RoleQA:
		return passes()
	case r.Role == protocol.RoleReview:
		return raise()
	case r.Has(revisedWords):
		return r.Next(modelserver.WriteFile("bye.sh", "echo adieu\n"), done("It says farewell."))
	case r.Has(editedWords) && r.Has(question) && r.Has(answerWords):
		return r.Next(modelserver.WriteFile("hello.sh", "echo bonjour\n"), done("It greets."))
	}
	return modelserver.Answer(protocol.WorkAnswer{Status: protocol.Blocked, Summary: question})
}

func TestATaskIsPlannedEditedApprovedAnsweredRevisedAndMerged(t *testing.T) {
	for name, roles := range map[string]string{"Claude writes": "", "Codex writes": swapped} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, map[string]string{".twofold.toml": "checks = [\"true\"]\nfocus = [\"tests\"]\n" + roles}, conversation)
			waiting := s.Twofold(result.NeedsDecision, "run", "Build a greeting", "--approve-plan", "--no-merge")
			edit(t, waiting.PlanFile, plannedWords, editedWords)
			if blocked := s.Twofold(result.Failed, "approve"); blocked.Subtasks[0].Question != question {
				t.Fatalf("the coder is not blocked: %+v", blocked.Error)
			}
			s.Twofold(result.Clean, "revise", answerWords)
			s.Twofold(result.Clean, "revise", revisedWords)
			told := s.Twofold(result.Clean, "merge")

			if hello, bye := s.Read("hello.sh"), s.Read("bye.sh"); hello != "echo bonjour\n" || bye != "echo adieu\n" || told.Rounds != 2 {
				t.Errorf("after %d rounds the files are %q and %q", told.Rounds, hello, bye)
			}
			if message := s.Git("log", "-1", "--format=%B"); !strings.Contains(message, answerWords) || !strings.Contains(message, revisedWords) {
				t.Errorf("the merge commit says:\n%s", message)
			}
			delta := s.server.Matching(isSecondRound)
			if len(delta) != 2 {
				t.Errorf("round 2 had %d reviews", len(delta))
			}
			for _, review := range delta {
				if review.Has("+echo bonjour") || !review.Has("+echo adieu") || !review.Has(editedWords) || !review.Has(assumption) {
					t.Errorf("round 2 through %s was shown:\n%s", review.API, review.Text)
				}
			}
			s.wantTidy(t, "")
		})
	}
}

func edit(t *testing.T, file, old, with string) {
	t.Helper()
	content, err := os.ReadFile(file)
	if err == nil {
		err = os.WriteFile(file, []byte(strings.Replace(string(content), old, with, 1)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}
