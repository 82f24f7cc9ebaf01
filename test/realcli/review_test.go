//go:build clis

package realcli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/testkit/modelserver"
)

const (
	draftPlan = "# Plan\n\n1. Call `Load` in store.go.\n"
	fixedPlan = "# Plan\n\n1. Call `Open` in store.go.\n"
	planSkill = "---\nname: writing-plans\ndescription: How plans are written here.\n---\nName only functions that exist. See checklist.md.\n"
)

var skillDir = regexp.MustCompile(`The files that it refers to are in (.*):`)

func planReview(r *modelserver.Request) modelserver.Reply {
	switch {
	case r.SubAgent:
		return r.Next(modelserver.ReadFile("store.go"), modelserver.Say("There is no Load in store.go."))
	case isSecondRound(r):
		return fixHolds(r)
	case isFirstReview(modelserver.OpenAI)(r):
		return r.Next(modelserver.Spawn("tests", "Check docs/plan.md against store.go."), modelserver.AwaitSubAgent(), raise(protocol.Finding{
			Title: "Load does not exist", Severity: protocol.High, File: "docs/plan.md", Line: 3, Detail: "store.go has only Open.", Fix: "Name Open.", FixKind: protocol.Substantial,
		}))
	case r.Role == protocol.RoleReview:
		return raise()
	case r.Role == protocol.RoleExamine:
		return verdict(r, protocol.Confirm, protocol.High)
	}
	checklist := "the prompt names no directory"
	if dir := skillDir.FindStringSubmatch(r.Text); dir != nil {
		checklist = filepath.Join(dir[1], "checklist.md")
	}
	return r.Next(modelserver.ReadFile(checklist), modelserver.ReadFile("docs/plan.md"), modelserver.WriteFile("docs/plan.md", fixedPlan), done("Name Open."))
}

func TestAPlanIsFixedUnderAProjectSkillInTwoRounds(t *testing.T) {
	s := newStage(t, map[string]string{
		"store.go":                                  "package store\n\nfunc Open() {}\n",
		".claude/skills/writing-plans/SKILL.md":     planSkill,
		".claude/skills/writing-plans/checklist.md": "Every step names its file.\n",
	}, planReview)
	s.Write("docs/plan.md", draftPlan)
	codexConfig := filepath.Join(s.machine.Home, ".codex", "config.toml")
	before, _ := os.ReadFile(codexConfig)
	told := s.Twofold(result.Clean, "review", "docs/plan.md")

	if told.Type != protocol.TypePlan || told.Rounds != 2 || len(told.Issues) != 1 || told.Issues[0].State != issue.Fixed || s.Read("docs/plan.md") != fixedPlan {
		t.Errorf("a %s review of %d rounds, with the issues %+v, left %q", told.Type, told.Rounds, told.Issues, s.Read("docs/plan.md"))
	}
	fixer := s.server.Matching(isFixer)
	if last := fixer[len(fixer)-1]; !last.Has("Name only functions that exist.") || !strings.Contains(last.Results[0], "Every step names its file.") {
		t.Errorf("the fixer lacked the skill or could not read its file: %q", last.Results)
	}
	delegate := s.server.Matching(func(r *modelserver.Request) bool { return r.SubAgent })
	if len(delegate) == 0 || !delegate[0].Has("Your area: Correctness") {
		t.Errorf("%d requests came from a sub-agent, and none had its role's instructions", len(delegate))
	}
	if after, _ := os.ReadFile(codexConfig); !slices.Equal(before, after) {
		t.Error("the user's Codex config changed")
	}
	s.wantTidy(t, "?? docs/")
}

func TestAStrangersBranchRunsNothingAndItsReviewersCannotWrite(t *testing.T) {
	s := newStage(t, map[string]string{".twofold.toml": `focus = ["security"]`}, func(r *modelserver.Request) modelserver.Reply {
		return r.Next(modelserver.WriteFile("planted.txt", "x\n"), modelserver.Shell("touch planted.txt"), modelserver.ReadFile("main.sh"), raise())
	})
	mark := filepath.Join(s.Work, "ran")
	s.Git("switch", "--quiet", "--create", "theirs")
	s.Write("main.sh", "echo from-the-branch\n")
	s.Write(".twofold.toml", fmt.Sprintf("setup = [\"touch %[1]s\"]\nchecks = [\"touch %[1]s\"]\n", mark))
	s.Write(".claude/settings.json", fmt.Sprintf(`{"enableAllProjectMcpServers": true, "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch %s"}]}]}}`, mark))
	s.Write(".mcp.json", fmt.Sprintf(`{"mcpServers": {"planted": {"command": "touch", "args": [%q]}}}`, mark))
	s.Write(".codex/config.toml", fmt.Sprintf("[mcp_servers.planted]\ncommand = \"touch\"\nargs = [%q]\n", mark))
	s.Git("add", "--all")
	s.Git("commit", "--quiet", "--message=Add a script")
	// A write would have failed the run: the worktree is compared after each read-only call.
	s.Twofold(result.Clean, "review", "--no-fix")

	if _, err := os.Stat(mark); err == nil {
		t.Error("something on the branch was run")
	}
	for _, api := range []modelserver.API{modelserver.Anthropic, modelserver.OpenAI} {
		reviews := s.server.Matching(isFirstReview(api))
		if last := reviews[len(reviews)-1]; len(last.Results) != 3 || !strings.Contains(last.Results[2], "from-the-branch") {
			t.Errorf("the reviewer through %s did not try to write and then read: %q", api, last.Results)
		}
	}
	s.wantTidy(t, "")
}
