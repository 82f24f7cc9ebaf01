package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/config"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/testkit/modelserver"
	"twofold/internal/testkit/realcli"
)

func TestRealCLIsJudgeWithTheJudgesSchema(t *testing.T) {
	for _, seat := range []config.Seat{"claude:some-model", "codex:some-model"} {
		t.Run(seat.Agent(), func(t *testing.T) {
			server := modelserver.Start(t, modelserver.Script(
				modelserver.ReadFile("cart.sh"),
				modelserver.AnswerJSON(`{"issues":[{"id":"1","reason":"the same","same_bug":true}]}`),
			))
			env := realcli.New(t, server)
			project := filepath.Join(env.Root, "project")
			env.Git(env.Root, "init", "--quiet", project)
			if err := os.WriteFile(filepath.Join(project, "cart.sh"), []byte("echo cart\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			env.Git(project, "commit", "--quiet", "--allow-empty", "--message=Start")
			env.Git(project, "add", "--all")
			env.Git(project, "commit", "--quiet", "--message=Add a cart")
			bug := commit{ID: git.ID(env.Git(project, "rev-parse", "HEAD")), Kind: kindBug, About: knownBug}
			env.Enter()

			out := outDir(filepath.Join(env.Root, "out"))
			if err := ensureCheckout(t.Context(), out.checkout(bug), project, bug.ID); err != nil {
				t.Fatal(err)
			}
			seated, err := newJudge(t.Context(), seat, config.Default(), out)
			if err != nil {
				t.Fatal(err)
			}
			judged, err := seated.judge(t.Context(), bug, []issue.Issue{{ID: "1"}})
			if err != nil || !judged.verdicts["1"].SameBug || judged.usage.Tokens == 0 {
				t.Fatalf("got %+v, %v", judged, err)
			}
			requests := server.Requests()
			last := requests[len(requests)-1]
			if last.Model != "some-model" || !strings.Contains(string(last.Body), `"same_bug":{"type":"boolean"}`) {
				t.Errorf("the model %q or the schema is not the judge's", last.Model)
			}
			requireText(t, "what the judge read", strings.Join(last.Results, "\n"), []string{"echo cart"}, nil)
		})
	}
}
