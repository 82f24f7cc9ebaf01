package realcli

import (
	"slices"
	"strings"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/testkit/modelserver"
)

const swapped = `[roles]
planner = "codex"
coder = "codex"
qa = "codex"
fixer = "codex"
reviewers = ["codex", "claude:opus"]
`

var (
	misspelling = protocol.Finding{
		Title: "The farewell is misspelt", Severity: protocol.High, File: "bye.sh", Line: 1, Detail: "It prints godbye.", Fix: "Print goodbye.", FixKind: protocol.Trivial,
	}
	nitpick = protocol.Finding{
		Title: "The greeting has no comment", Severity: protocol.Minor, File: "hello.sh", Line: 1, Detail: "Nothing explains it.", Fix: "Add one.", FixKind: protocol.Trivial,
	}
)

func isCoderOf(file string) func(*modelserver.Request) bool {
	return func(r *modelserver.Request) bool {
		_, own, _ := strings.Cut(r.Text, "## Your subtask")
		own, _, _ = strings.Cut(own, "## The other subtasks")
		return strings.Contains(own, "Write "+file)
	}
}

// greetings scripts a task whose two coders, and then whose two sides, each wait to see the other at work.
func greetings(first, second modelserver.API) modelserver.Handler {
	return func(r *modelserver.Request) modelserver.Reply {
		switch {
		case r.Role == protocol.RolePlan:
			return r.Next(modelserver.ReadFile("check.sh"), modelserver.Answer(protocol.PlanAnswer{Subtasks: []protocol.Subtask{
				{ID: "hello", Description: "Write hello.sh", FilesToCreate: []string{"hello.sh"}},
				{ID: "bye", Description: "Write bye.sh", FilesToCreate: []string{"bye.sh"}},
			}}))
		case isCoderOf("hello.sh")(r):
			r.Await(isCoderOf("bye.sh"))
			return r.Next(modelserver.WriteFile("hello.sh", "echo hello\n"), modelserver.Shell("sh hello.sh"), done("It greets."))
		case isCoderOf("bye.sh")(r):
			r.Await(isCoderOf("hello.sh"))
			return r.Next(modelserver.Shell("echo 'echo godbye' > bye.sh"), done("It says farewell."))
		case r.Role == protocol.RoleQA:
			return r.Next(modelserver.Shell("sh hello.sh"), passes())
		case isSecondRound(r):
			return fixHolds(r)
		case isFirstReview(second)(r):
			r.Await(isFirstReview(first))
			return raise(misspelling)
		case r.Role == protocol.RoleReview:
			if r.Await(isFirstReview(second)); r.Has("Your focus: Correctness") {
				return raise(nitpick)
			}
			return raise()
		case r.Role == protocol.RoleExamine && r.API == first:
			return verdict(r, protocol.Confirm, protocol.High)
		case r.Role == protocol.RoleExamine:
			return verdict(r, protocol.Confirm, protocol.Minor)
		}
		return r.Next(modelserver.ReadFile("bye.sh"), modelserver.WriteFile("bye.sh", "echo goodbye\n"), done("Spell it right."))
	}
}

func TestATaskIsCodedReviewedFixedAndMerged(t *testing.T) {
	for name, seats := range map[string]struct {
		roles         string
		first, second modelserver.API
	}{
		"Claude writes": {"", modelserver.Anthropic, modelserver.OpenAI},
		"Codex writes":  {swapped, modelserver.OpenAI, modelserver.Anthropic},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, map[string]string{
				".twofold.toml": "checks = [\"sh check.sh\"]\n" + seats.roles,
				"check.sh":      "for script in *.sh; do sh -n \"$script\" || exit 1; done\n",
			}, greetings(seats.first, seats.second))
			told := s.Twofold(result.Clean, "run", "Build a greeting and a farewell")

			if !told.Merged || told.Rounds != 2 || len(told.Issues) != 2 || told.Issues[0].State != issue.Fixed || told.Issues[1].State != issue.Informational {
				t.Errorf("merged %t after %d rounds, with the issues %+v", told.Merged, told.Rounds, told.Issues)
			}
			history := lines(s.Git("log", "--format=%s", "--topo-order"))
			if slices.Sort(history[2:4]); !strings.HasPrefix(history[0], "Merge branch 'twofold/") ||
				!slices.Equal(history[1:], []string{"Fix: " + misspelling.Title, "Write bye.sh", "Write hello.sh", "Start"}) {
				t.Errorf("the history is %q", history)
			}
			if files := lines(s.Git("ls-files")); !slices.Equal(files, []string{".twofold.toml", "bye.sh", "check.sh", "hello.sh"}) {
				t.Errorf("the merge holds %q", files)
			}
			if hello, bye := s.Read("hello.sh"), s.Read("bye.sh"); hello != "echo hello\n" || bye != "echo goodbye\n" {
				t.Errorf("the files are %q and %q", hello, bye)
			}
			s.wantTidy(t, "")
			s.wantOverlap(t, "the two coders", isCoderOf("hello.sh"), isCoderOf("bye.sh"))
			s.wantOverlap(t, "the two sides", isFirstReview(seats.first), isFirstReview(seats.second))
			for _, review := range slices.Concat(s.server.Matching(isFirstReview(seats.first)), s.server.Matching(isFirstReview(seats.second))) {
				if body := string(review.Body); strings.Contains(body, misspelling.Title) || strings.Contains(body, nitpick.Title) {
					t.Errorf("a review through %s was shown a finding", review.API)
				}
			}
			if qa := s.server.Matching(func(r *modelserver.Request) bool { return r.Role == protocol.RoleQA && len(r.Results) > 0 }); len(qa) != 2 || !strings.Contains(qa[0].Results[0], "hello") {
				t.Errorf("QA did not run the program in both rounds: %d results", len(qa))
			}
		})
	}
}

func (s stage) wantOverlap(t *testing.T, who string, one, other func(*modelserver.Request) bool) {
	t.Helper()
	for _, request := range s.server.Matching(one) {
		if slices.ContainsFunc(s.server.Matching(other), request.Overlaps) {
			return
		}
	}
	t.Errorf("%s were never in flight together", who)
}
