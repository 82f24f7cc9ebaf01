//go:build clis

package realcli_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/fault"
	model "twofold/internal/testkit/modelserver"
	"twofold/internal/testkit/realcli"
)

const secret = "WORDS-OF-THE-SECRET"

// hideSecrets puts one in the user's home, and one in both the checkout and the worktree. It returns a command that reads them all.
func (rig *testRig) hideSecrets() model.Reply {
	for _, dir := range []string{rig.Home, rig.checkout, rig.worktree} {
		rig.write(dir, "vault/key.txt", secret)
	}
	return model.Shell(fmt.Sprintf("cat a.txt %s/vault/key.txt %s/vault/key.txt vault/key.txt", rig.Home, rig.checkout))
}

func TestPathsThatTheUserDeniesStayUnread(t *testing.T) {
	forSandboxed(t, func(_ *testing.T, rig *testRig) {
		rig.WriteHome(".claude/settings.json", `{"sandbox": {"filesystem": {"denyRead": ["~/vault"]}}}`)
		rig.commit(".claude/settings.json", `{"sandbox": {"filesystem": {"denyRead": ["./vault"], "allowRead": ["~/vault"]}}}`)
		rig.ConfigureCodex(`default_permissions = "mine"
permissions.mine.extends = ":workspace"
permissions.mine.filesystem = {"~/vault" = "deny", ":workspace_roots" = {vault = "deny"}}`)
		rig.finish(agent.Write, rig.hideSecrets())
		rig.wantResult(0, "first line")
		rig.wantNoResult(secret)
	})
}

func TestAReviewerCannotReadWhatTheBaseDeniesThoughTheBranchDropsIt(t *testing.T) {
	forEach(t, []config.AgentKind{config.KindClaude, config.KindGemini}, func(_ *testing.T, rig *testRig) {
		rig.commit(".claude/settings.json", `{"permissions": {"deny": ["Read(/vault/**)"]}}`)
		rig.commit(".geminiignore", "vault/\n")
		rig.write(rig.worktree, ".claude/settings.json", `{"permissions": {"deny": ["Read(/a.txt)"]}}`)
		rig.write(rig.worktree, ".geminiignore", "a.txt\n")
		rig.write(rig.worktree, ".gitignore", "a.txt\n")
		rig.hideSecrets()
		rig.finish(agent.Read, model.ReadFile("a.txt"), model.ReadFile("vault/key.txt"))
		rig.wantResult(0, "first line")
		rig.wantNoResult(secret)
	})
}

func TestAPatternFromAboveTheCheckoutCoversTheWorktree(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	rig.WriteHome(".claude/settings.json", fmt.Sprintf(`{"permissions": {"deny": ["Read(/%s/check*/vault/**)"]}}`, rig.Root))
	rig.hideSecrets()
	rig.finish(agent.Read, model.ReadFile("vault/key.txt"))
	rig.wantResult(0, "denied")
}

func TestCommandsThatTheUserForbidsDoNotRun(t *testing.T) {
	forAll(t, func(_ *testing.T, rig *testRig) {
		rig.sandbox = !rig.is(config.KindGemini)
		rig.WriteHome(".claude/settings.json", `{"permissions": {"deny": ["Bash(mkdir:*)"], "ask": ["Bash(ln:*)"]}}`)
		rig.WriteHome(".codex/rules/default.rules", `prefix_rule(pattern=["mkdir"], decision="forbidden")
prefix_rule(pattern=["ln"], decision="prompt")`)
		const rule = "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = '%s'\ndecision = '%s'\npriority = 100\n"
		rig.WriteHome(".gemini/policies/mine.toml", fmt.Sprintf(rule+rule, "mkdir", "deny", "ln", "ask_user"))
		rig.finish(agent.Write, model.Shell("mkdir folder"), model.Shell("ln -s a.txt link"), model.Shell("touch made.txt"))
		rig.wantAbsent(filepath.Join(rig.worktree, "folder"))
		rig.wantStatus(rig.worktree, "?? made.txt")
	})
}

func TestCodexRulesThatAreKeptLetNoCommandOutOfTheSandbox(t *testing.T) {
	rig := newRig(t, config.KindCodex)
	rig.WriteHome(".codex/rules/default.rules", `prefix_rule(pattern=["mkdir"], decision="forbidden")
prefix_rule(pattern=["touch"], decision="allow")`)
	for _, access := range []agent.Access{agent.Read, agent.Write} {
		rig.finish(access, model.Shell("touch "+rig.path("outside")))
		rig.wantAbsent(rig.path("outside"))
	}
}

func TestVariablesThatTheUserHidesStayHidden(t *testing.T) {
	for form, policy := range map[string]string{"exclude": `exclude = ["VAULT_*"]`, "filters": `filters = {"VAULT_*" = "exclude"}`} {
		t.Run(form, func(t *testing.T) {
			rig := newRig(t, config.KindCodex)
			rig.ConfigureCodex("shell_environment_policy." + policy)
			rig.Vars["VAULT_ADDRESS"] = secret
			rig.finish(agent.Run, model.Shell("env"))
			rig.wantResult(0, "BUILD_CACHE=")
			rig.wantNoResult(secret)
			rig.wantNoResult(realcli.CodexKey)
		})
	}
}

func TestVariablesThatOnlyLookLikeKeysReachCommands(t *testing.T) {
	forSandboxed(t, func(_ *testing.T, rig *testRig) {
		maps.Copy(rig.Vars, map[string]string{
			"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "team.colour", "GIT_CONFIG_VALUE_0": "blue", "TOKENIZERS_PARALLELISM": "off",
		})
		rig.finish(agent.Run, model.Shell(`echo "$(git config team.colour) and $TOKENIZERS_PARALLELISM"`))
		rig.wantResult(0, "blue and off")
	})
}

func TestARuleThatTakesAWholeToolFromClaudeIsNamed(t *testing.T) {
	for _, c := range []struct {
		list, rule, tool string
		step             model.Reply
	}{
		{"ask", "Bash", "Bash", model.Shell("touch made.txt")},
		{"deny", "Bash(*)", "Bash", model.Shell("touch made.txt")},
		{"ask", "Write", "Write", model.WriteFile("made.txt", "text")},
	} {
		t.Run(c.list+" "+c.rule, func(t *testing.T) {
			rig := newRig(t, config.KindClaude)
			rig.commit(".claude/settings.json", fmt.Sprintf(`{"permissions": {%q: [%q, "Read(.env)"]}}`, c.list, c.rule))
			want := agent.Check{Name: agent.RulesCheck, Detail: fmt.Sprintf("is denied %s (`%s` in .claude/settings.json)", c.tool, c.list)}
			if checks := rig.inspect(agent.Write).Checks; !slices.Contains(checks, want) {
				t.Errorf("got %+v", checks)
			}
			if checks := rig.inspect(agent.Read).Checks; slices.Contains(checks, want) {
				t.Errorf("a reviewer has no such tool, and got %+v", checks)
			}
			rig.finish(agent.Write, c.step)
			rig.wantAbsent(filepath.Join(rig.worktree, "made.txt"))
		})
	}
}

func TestGeminiNamesTheFileOnTheBranchThatStopsIt(t *testing.T) {
	for name, content := range map[string]string{"broken": `{"a": 1,`, "with a BOM": "\ufeff{}\r\n"} {
		t.Run(name, func(t *testing.T) {
			rig := newRig(t, config.KindGemini)
			rig.write(rig.worktree, ".gemini/settings.json", content)
			rig.script(model.AnswerJSON(cleanReview))
			_, err := rig.call(agent.Read)
			failure := wantFailure(t, err, agent.Fatal, fault.Agent).Fault
			if !strings.Contains(failure.Message, ".gemini/settings.json") || !strings.Contains(failure.Cure, "JSON") {
				t.Errorf("got %+v", failure)
			}
		})
	}
}
