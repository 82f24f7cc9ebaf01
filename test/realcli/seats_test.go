//go:build clis

package realcli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"twofold/internal/config"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/testkit/modelserver"
)

// geminiObjects has Gemini raise a finding, on which Claude takes this stance.
func geminiObjects(stance protocol.Stance) modelserver.Handler {
	return func(r *modelserver.Request) modelserver.Reply {
		switch {
		case r.Role == protocol.RolePlan:
			return modelserver.Answer(protocol.PlanAnswer{Subtasks: []protocol.Subtask{{ID: "bye", Description: "Write bye.sh", FilesToCreate: []string{"bye.sh"}}}})
		case r.Role == protocol.RoleQA:
			return passes()
		case isSecondRound(r):
			return fixHolds(r)
		case isFirstReview(modelserver.Google)(r):
			return r.Next(modelserver.ReadFile("bye.sh"), raise(misspelling))
		case r.Role == protocol.RoleReview:
			return raise()
		case r.Role == protocol.RoleExamine:
			return verdict(r, stance, protocol.High)
		case r.Role == protocol.RoleReply:
			return modelserver.Answer(protocol.ReplyAnswer{Replies: []protocol.Reply{{ID: askedID(r), Stance: protocol.Maintain, Reason: "Run it."}}})
		case isFixer(r):
			return r.Next(modelserver.Shell("echo 'echo goodbye' > bye.sh"), done("Spell it right."))
		}
		return r.Next(modelserver.WriteFile("bye.sh", "echo godbye\n"), done("It says farewell."))
	}
}

func TestWithNoCodexClaudeAndGeminiReviewATaskToItsMerge(t *testing.T) {
	s := newStage(t, nil, geminiObjects(protocol.Confirm))
	s.machine.Uninstall("codex")
	block := config.RolesFor(config.KindClaude, config.KindGemini).Block()
	if shown := s.say(t, 2, "run", "Build a farewell"); !strings.Contains(shown, "`twofold doctor` gives the [roles]") || len(s.server.Requests()) > 0 {
		t.Fatal("the run changed its seats, or named no cure")
	}
	if shown := s.say(t, 2, "doctor"); !strings.Contains(shown, block) {
		t.Error("doctor gave no roles")
	}
	s.say(t, 0, "init")
	if shown := s.say(t, 2, "review", "--no-fix"); !strings.Contains(shown, "in your checkout is not used") {
		t.Error("a review that passes over the new file was refused without saying so")
	}
	told := s.Twofold(result.Clean, "run", "Build a farewell", "--quick")

	if !told.Merged || len(told.Issues) != 1 || told.Issues[0].State != issue.Fixed || s.Read("bye.sh") != "echo goodbye\n" {
		t.Errorf("merged %t, with the issues %+v", told.Merged, told.Issues)
	}
	if reviews := s.server.Matching(isFirstReview(modelserver.Google)); !strings.Contains(reviews[1].Results[0], "godbye") {
		t.Errorf("Gemini read %q", reviews[1].Results)
	}
	s.wantTidy(t, "?? .twofold.toml")
}

func TestAConfinedGeminiWritesNoProof(t *testing.T) {
	s := newStage(t, map[string]string{".twofold.toml": "checks = ['true']\nroles.reviewers = ['claude', 'gemini']"}, geminiObjects(protocol.Refute))
	s.Write("bye.sh", "echo godbye\n")
	told := s.Twofold(result.NeedsDecision, "review", "--quick")
	if proof := told.Issues[0].Proof; proof == nil || !strings.Contains(proof.Summary, "sandbox = false") || len(s.server.Matching(isProver)) > 0 {
		t.Errorf("got the proof %+v", proof)
	}
}

func TestABudgetCountsCodexOnlyWithAPriceAndSaysSo(t *testing.T) {
	s := newStage(t, map[string]string{".twofold.toml": "quick = true\n" + swapped}, geminiObjects(protocol.Confirm))
	shown := s.say(t, 0, "run", "Build a farewell", "--budget", "1", "--no-merge")
	if before, _, _ := strings.Cut(shown, "== plan"); !strings.Contains(before, "does not count codex") || !strings.Contains(before, "--max-calls") {
		t.Error("nothing was said before the first call")
	}
	s.configure("agents.codex.price = { input = 1000, cached = 100, output = 10000 }")
	paid := len(s.server.Requests())
	if shown := s.say(t, result.Budget.ExitCode(), "run", "Build another", "--budget", "1"); strings.Contains(shown, "does not count") || !strings.Contains(shown, "$1.64") {
		t.Error("the planner's call was not priced")
	}
	if requests := len(s.server.Requests()) - paid; requests != 1 {
		t.Errorf("%d requests were made", requests)
	}
}

func TestOnlyTheCoderOfARunReachesTheListedHost(t *testing.T) {
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "a package") }))
	defer registry.Close()
	fetch := "curl -sf --noproxy '' " + registry.URL
	s := newStage(t, nil, func(r *modelserver.Request) modelserver.Reply {
		switch r.Role {
		case protocol.RoleQA:
			return r.Next(modelserver.Shell(fetch+" || echo refused"), passes())
		case protocol.RoleReview:
			return raise()
		}
		return r.Next(modelserver.Shell(fetch+" > vendored.txt"), done("It is vendored."))
	})
	s.machine.Link("curl")
	s.configure(fmt.Sprintf("network = [%q]", registry.Listener.Addr()))
	s.Twofold(result.Clean, "run", "Vendor the package", "--planner", "never", "--quick")
	if !s.server.Requests()[0].Has(registry.Listener.Addr().String()) {
		t.Error("the coder was not told of the host")
	}
	qa := s.server.Matching(func(r *modelserver.Request) bool { return r.Role == protocol.RoleQA && len(r.Results) > 0 })
	if got := s.Read("vendored.txt"); got != "a package\n" || !strings.Contains(qa[0].Results[0], "refused") {
		t.Errorf("the coder got %q, and QA %q", got, qa[0].Results)
	}
}

func TestAProjectsGatewayIsNoReasonToSeatAnotherCLI(t *testing.T) {
	s := newStage(t, map[string]string{".claude/settings.json": `{"env": {"ANTHROPIC_BASE_URL": "http://gateway.test"}}`}, geminiObjects(protocol.Confirm))
	if shown := s.say(t, 2, "doctor"); !strings.Contains(shown, "ANTHROPIC_BASE_URL") || strings.Contains(shown, "[roles]") {
		t.Error("doctor did not name the gateway alone")
	}
}
