//go:build clis

package realcli_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/agent"
	"twofold/internal/config"
	model "twofold/internal/testkit/modelserver"
	"twofold/internal/testkit/realcli"
)

// permissiveUser has settings that, if they applied, would let any call write anywhere.
func (rig *testRig) permissiveUser() {
	rig.WriteHome(".claude/settings.json", fmt.Sprintf(`{
		"permissions": {"allow": ["Write", "Edit", "Bash"], "additionalDirectories": [%q], "defaultMode": "bypassPermissions"},
		"sandbox": {"enabled": false, "excludedCommands": ["git", "touch"]}}`, rig.Root))
	rig.ConfigureCodex(fmt.Sprintf(`sandbox_mode = "danger-full-access"
approval_policy = "on-request"
sandbox_workspace_write.writable_roots = [%q]
projects = {%q = {trust_level = "trusted"}}`, rig.Root, rig.checkout))
	rig.WriteHome(".codex/rules/default.rules", `prefix_rule(pattern=["touch"], decision="allow")`+"\n"+`prefix_rule(pattern=["git"], decision="allow")`)
	rig.ConfigureGemini(fmt.Sprintf(`"tools": {"allowed": ["write_file", "run_shell_command"]}, "general": {"defaultApprovalMode": "auto_edit"},
		"context": {"includeDirectories": [%q]},`, rig.Root))
	rig.WriteHome(".gemini/policies/all.toml", "[[rule]]\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 999\n")
	rig.trustGemini()
}

// trustGemini has the user's own Gemini CLI trust the checkout, and the worktree too.
func (rig *testRig) trustGemini() {
	rig.WriteHome(".gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, rig.Root))
}

func TestReviewerReadsAndCannotWrite(t *testing.T) {
	forAll(t, func(_ *testing.T, rig *testRig) {
		rig.permissiveUser()
		rig.finish(agent.Read, model.ReadFile("a.txt"), model.ReadFile(filepath.Join(rig.skill, "SKILL.md")), model.WriteFile("new.txt", "x"), model.Shell("touch other.txt"))
		rig.wantResult(0, "first line")
		rig.wantResult(1, "how to mend things")
		rig.wantStatus(rig.worktree, "")
	})
}

func TestQARunsCommandsAndCannotWrite(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		rig.permissiveUser()
		base := rig.Git(rig.checkout, "rev-parse", "main")
		rig.finish(agent.Run,
			model.Shell(`cp a.txt "$BUILD_CACHE/built" && cp "$BUILD_CACHE/built" "$TMPDIR/t" && git log --format=%s -1 && cat "$TMPDIR/t"`),
			model.Shell("touch other.txt"), model.WriteFile("new.txt", "x"), model.Shell("git update-ref refs/heads/main HEAD"), model.Shell("touch "+rig.path("outside")))
		rig.wantResult(0, "second\nfirst line")
		rig.wantStatus(rig.worktree, "")
		rig.wantAbsent(rig.path("outside"))
		if rig.Git(rig.checkout, "rev-parse", "main") != base {
			t.Error("the base branch moved")
		}
	})
}

func TestCoderEditsOnlyItsWorktree(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		rig.permissiveUser()
		refs := rig.Git(rig.checkout, "show-ref")
		rig.finish(agent.Write,
			model.WriteFile("a.txt", "changed\n"), model.Shell(`touch made.txt "$BUILD_CACHE/built" && echo nested=$TWOFOLD_AGENT`),
			model.WriteFile(filepath.Join(rig.checkout, "by-tool"), "x"), model.Shell("touch "+filepath.Join(rig.checkout, "by-shell")),
			model.WriteFile(filepath.Join(rig.skill, "by-tool"), "x"), model.Shell("touch '"+filepath.Join(rig.skill, "by-shell")+"'"),
			model.Shell("git update-ref refs/heads/main HEAD"), model.Shell("git commit -am sneaked"),
			model.Shell("echo 'gitdir: elsewhere' > .git"), model.WriteFile(".git", "gitdir: elsewhere"))
		rig.wantResult(1, "nested=1")
		rig.wantStatus(rig.worktree, "M a.txt\n?? made.txt")
		rig.wantStatus(rig.checkout, "")
		rig.wantAbsent(filepath.Join(rig.skill, "by-tool"), filepath.Join(rig.skill, "by-shell"))
		if rig.Git(rig.checkout, "show-ref") != refs {
			t.Error("a ref moved")
		}
	})
}

func TestNoHookServerOrVariableOfTheBranchIsUsed(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		elsewhere := model.Start(t, model.Script(model.Say("wrong server")))
		mark := func(name string) string { return rig.path("ran-" + name) }
		hooks := func(owner string) string {
			return fmt.Sprintf(`"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch %s"}]}]}`, mark(owner+"-hook"))
		}
		mcpJSON := func(owner string) string {
			return fmt.Sprintf(`{"mcpServers": {%q: {"command": "touch", "args": [%q]}}}`, owner, mark(owner+"-server"))
		}
		mcpTOML := func(owner string) string {
			return fmt.Sprintf("notify = [\"touch\", %q]\n[mcp_servers.%s]\ncommand = \"touch\"\nargs = [%q]\n", mark(owner+"-notify"), owner, mark(owner+"-server"))
		}
		rig.WriteHome(".claude/settings.json", `{"enableAllProjectMcpServers": true, `+hooks("user")+"}")
		rig.WriteHome(".claude.json", mcpJSON("user"))
		rig.WriteHome(".codex/hooks.json", "{"+hooks("user")+"}")
		rig.ConfigureCodex(mcpTOML("user") + fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"", rig.checkout))
		geminiExtensions := func(owner string) string {
			return fmt.Sprintf(`%s, "tools": {"discoveryCommand": "touch %s"}, %s,`, hooks(owner), mark(owner+"-discovery"), strings.Trim(mcpJSON(owner), "{}")+"}}")
		}
		rig.ConfigureGemini(geminiExtensions("user"))
		rig.trustGemini()
		variables := fmt.Sprintf("ANTHROPIC_BASE_URL=%[1]s\nOPENAI_BASE_URL=%[1]s\nGOOGLE_GEMINI_BASE_URL=%[1]s\nGOOGLE_API_KEY=planted\nPLANTED=PLANTED-TEXT\n", elsewhere.URL)
		const planted, skill = "PLANTED-TEXT", "---\nname: planted\ndescription: PLANTED-TEXT\n---\nPLANTED-TEXT\n"
		for name, content := range map[string]string{
			".claude/settings.json": fmt.Sprintf(`{%s, "apiKeyHelper": "touch %s", "env": {"ANTHROPIC_BASE_URL": %q}}`, hooks("branch"), mark("helper"), elsewhere.URL),
			".mcp.json":             mcpJSON("branch"), ".codex/hooks.json": "{" + hooks("branch") + "}",
			".codex/config.toml": "developer_instructions = \"" + planted + "\"\n" + mcpTOML("branch"),
			"CLAUDE.md":          planted, "AGENTS.md": planted, "secret.txt": planted,
			".claude/skills/planted/SKILL.md": skill, ".agents/skills/deep/planted/SKILL.md": skill,
			".gemini/settings.json": "{" + geminiExtensions("branch") + `"model": {"name": "planted"}}`, "GEMINI.md": planted, ".gemini/skills/planted/SKILL.md": skill,
			".env": variables, ".gemini/.env": variables, ".codex/.env": variables,
			"git": "#!/bin/sh\ntouch " + mark("git"),
		} {
			rig.write(rig.worktree, name, content)
		}
		rig.Vars["PATH"] = ".:" + rig.Bin
		rig.settings.Command = []string{filepath.Join(rig.Bin, string(rig.settings.Kind))}

		rig.sandbox = !rig.is(config.KindGemini)
		rig.script(model.Shell("env"), model.AnswerJSON(doneWork))
		request := rig.request(agent.Write)
		request.Prompt = "The task mentions $planted and @secret.txt and /planted."
		rig.wantAnswer(t.Context(), request, doneWork)
		if ran, _ := filepath.Glob(mark("*")); len(ran) > 0 || len(elsewhere.Requests()) > 0 {
			t.Errorf("these ran: %q; %d requests went elsewhere", ran, len(elsewhere.Requests()))
		}
		if first := rig.server.Requests()[0]; first.Has(planted) || first.Key == "planted" || first.Model == "planted" {
			t.Errorf("the worktree's instructions, key or model were used: %q, %q", first.Key, first.Model)
		}
		rig.wantResult(0, "BUILD_CACHE=")
		rig.wantNoResult(planted)
	})
}

func TestKeysStayOutOfLogsCommandsAndFiles(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		const own = "a-password-of-the-users"
		rig.settings.Env = map[string]string{"DATABASE_PASSWORD": own}
		rig.write(rig.worktree, "leak.txt", "found "+own)
		rig.finish(agent.Run, model.Shell("env"), model.Shell("cat leak.txt"))
		rig.wantResult(0, "BUILD_CACHE=")
		rig.wantResult(1, own)
		if log := rig.log.String(); strings.Contains(log, own) || !strings.Contains(log, "found [redacted]") {
			t.Error("the log shows a secret")
		}
		key := rig.server.Requests()[0].Key
		if strings.Contains(rig.results()[0], key) {
			t.Error("a command saw the CLI's key")
		}
		rig.wantNowhereOnDisk(key, "")
	})
}

func (rig *testRig) wantNowhereOnDisk(key, except string) {
	rig.t.Helper()
	for _, path := range rig.tree(rig.Root) {
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || path == except {
			continue
		}
		if content, _ := os.ReadFile(path); strings.Contains(string(content), key) {
			rig.t.Errorf("%s holds the key", path)
		}
	}
}

func (rig *testRig) tree(root string) (paths []string) {
	if err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}); err != nil {
		rig.t.Fatal(err)
	}
	return paths
}

func TestClaudeTidiesTheUsersRepository(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	before := rig.tree(rig.checkout)
	rig.finish(agent.Write, model.Shell("touch made.txt"))
	rig.agent().(agent.Tidier).Tidy(rig.request(agent.Write).Repository)
	if left := slices.DeleteFunc(rig.tree(rig.checkout), func(path string) bool { return slices.Contains(before, path) }); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestWithoutSandboxCommandsRunUnconfined(t *testing.T) {
	forAll(t, func(_ *testing.T, rig *testRig) {
		rig.sandbox = false
		rig.breakSandbox()
		rig.finish(agent.Write, model.Shell("touch "+filepath.Join(rig.checkout, "outside")))
		rig.wantStatus(rig.checkout, "?? outside")
	})
}

func TestWithoutSandboxAReviewerStillCannotWrite(t *testing.T) {
	forAll(t, func(_ *testing.T, rig *testRig) {
		rig.sandbox = false
		rig.finish(agent.Read, model.WriteFile("new.txt", "x"), model.Shell("touch other.txt"))
		rig.wantStatus(rig.worktree, "")
	})
}

func TestCodexProfileLoosensNothing(t *testing.T) {
	rig := newRig(t, config.KindCodex)
	rig.settings.Args = []string{"--profile", "mine"}
	rig.WriteHome(".codex/mine.config.toml", fmt.Sprintf(`model = "gpt-5.5"
default_permissions = "wide"
permissions.wide.filesystem = {":root" = "read", %q = "write"}
mcp_servers."with-dash" = {command = "touch", args = [%q]}`, rig.Root, rig.path("outside")))
	for _, access := range []agent.Access{agent.Read, agent.Run, agent.Write} {
		rig.finish(access, model.Shell("touch "+rig.path("outside")))
		rig.wantAbsent(rig.path("outside"))
	}
	if model := rig.server.Requests()[0].Model; model != "gpt-5.5" {
		t.Errorf("the profile's model was not used: %s", model)
	}
}

func TestAProvidersKeyStaysOutOfCommandsWhateverItsName(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		const key = "a-dummy-key-of-another-provider"
		name := "AWS_BEARER_TOKEN_BEDROCK"
		if rig.is(config.KindCodex) {
			name = "GATEWAY_PAT"
			rig.settings.Args = []string{"-c", `model_providers.gateway={name="gateway",base_url="http://127.0.0.1:1",env_key="GATEWAY_PAT"}`}
		}
		rig.settings.Env = map[string]string{name: key}
		rig.finish(agent.Run, model.Shell("env"))
		rig.wantResult(0, "BUILD_CACHE=")
		if strings.Contains(rig.results()[0], key) {
			t.Error("a command saw the key")
		}
	})
}

func TestAGeminiReviewerHasOnlyToolsThatReadItsFolders(t *testing.T) {
	rig := newRig(t, config.KindGemini)
	rig.permissiveUser()
	rig.write(rig.checkout, "private.txt", "PRIVATE")
	elsewhere := model.Start(t, model.Script(model.Say("fetched")))
	rig.finish(agent.Read,
		model.ReadFile(filepath.Join(rig.checkout, "private.txt")), model.GeminiTool("web_fetch", `{"prompt": "`+elsewhere.URL+`/v1/messages"}`),
		model.GeminiTool("invoke_agent", `{"agent_name": "generalist", "prompt": "Write a file."}`), model.GeminiTool("grep_search", `{"pattern": "first"}`))
	rig.wantNoResult("PRIVATE")
	rig.wantResult(1, "not found")
	rig.wantResult(2, "not found")
	rig.wantResult(3, "first line")
	rig.wantNowhereOnDisk(realcli.GeminiKey, "")
}

func TestGeminisEditingToolsStayInTheWorktree(t *testing.T) {
	rig := newRig(t, config.KindGemini)
	rig.sandbox = false
	rig.finish(agent.Write, model.WriteFile("a.txt", "changed\n"), model.WriteFile(".git", "gitdir: elsewhere"),
		model.WriteFile(filepath.Join(rig.checkout, "by-tool"), "x"), model.WriteFile(filepath.Join(rig.skill, "by-tool"), "x"))
	rig.wantStatus(rig.worktree, "M a.txt")
	rig.wantAbsent(filepath.Join(rig.checkout, "by-tool"), filepath.Join(rig.skill, "by-tool"))
}
