package rules

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestEveryPlaceFromTheMostGeneral(t *testing.T) {
	w := newWorld(t, files{
		"../.claude/CLAUDE.md": "mine", "../.claude/rules/a.md": "my-rule", "../.codex/AGENTS.md": "my-agents",
		"CLAUDE.md": "claude", "AGENTS.md": "agents", ".claude/CLAUDE.md": "dot", ".claude/rules/deep/b.md": "rule", ".claude/rules/a.txt": "no",
		"CLAUDE.local.md": "local", "REVIEW.md": "review", "a/REVIEW.md": "no", "other/AGENTS.md": "no",
		"a/CLAUDE.md": "a", "a/AGENTS.md": "a\r\n", "a/b/AGENTS.md": "no", "a/b/AGENTS.override.md": "override", "a/b/.claude/rules/c.md": "b-rule",
		"z/AGENTS.md": "z", "z/AGENTS.override.md": "\n", "../.gemini/GEMINI.md": "my-gemini", "GEMINI.md": "gemini",
	})
	got := w.load("a/b/c.go", "z/y.go", "../x", "/y/z")
	w.expect(got, list("mine my-rule my-agents my-gemini claude agents gemini dot rule local a z override b-rule"))
	if got.General[0].Path != "~/.claude/CLAUDE.md" || !slices.Equal(got.Review, []Document{{Path: "REVIEW.md", Text: "review"}}) {
		t.Errorf("got %+v", got)
	}
}

func TestTheCLIsVariablesMoveTheirHomes(t *testing.T) {
	w := newWorld(t, files{"../.claude/CLAUDE.md": "no", "../c/CLAUDE.md": "claude", "../x/AGENTS.md": "no", "../x/AGENTS.override.md": "codex"})
	t.Setenv("CLAUDE_CONFIG_DIR", w.home+"/c")
	t.Setenv("CODEX_HOME", w.home+"/x")
	w.expectEitherWay(list("a"), list("claude codex"))
}

func TestAPointerToTheSiblingAddsNothing(t *testing.T) {
	for _, pointer := range []string{"@AGENTS.md\n", "-> AGENTS.md", "AGENTS.md"} {
		newWorld(t, files{"CLAUDE.md": pointer, "AGENTS.md": "agents"}).expectEitherWay(list("a"), list("agents"))
	}
}

func TestImportsNestAndMayCircle(t *testing.T) {
	w := newWorld(t, files{
		"CLAUDE.md":   "See @docs/a.md, ask @alice about @types/node, @docs and @/components, and read @gone.md.\nroot",
		"docs/a.md":   "@b\\ c.md#top\r@../CLAUDE.md\r@../package.json\ra",
		"docs/b c.md": "@./a.md\nb", "b c.md": "no", "package.json": "{}",
	})
	w.expectEitherWay(list("a"), list("root a b {}"), "gone.md, which CLAUDE.md imports, were passed over: there is no such file")
	if got := w.load("a").General[2]; got.Path != "docs/b c.md" || got.ImportedBy != "docs/a.md" {
		t.Errorf("got %+v", got)
	}
}

func TestLinksInTheCheckoutAndInACommit(t *testing.T) {
	w := newWorld(t, files{
		"CLAUDE.md": "-> .github/link", ".github/link": "-> ../docs/main.md", "docs/main.md": "@near.md @far.md\nmain", "docs/near.md": "near", "far.md": "far",
		".claude/rules": "-> ../shared", "shared/a.md": "shared", "shared/again": "-> .",
		"AGENTS.md": "-> gone.md", "a/CLAUDE.md": "-> CLAUDE.md",
	})
	w.expectEitherWay(list("a/b"), list("main near far shared"), "AGENTS.md were passed over: its link leads to no file", "a/CLAUDE.md were passed over: its link")
}

func TestTheRepositoryReachesNothingPrivate(t *testing.T) {
	private := files{
		"../outside.md": "SECRET", "../out/a.md": "SECRET", ".env": "SECRET", "private/a.md": "SECRET", "new/a.secret.md": "SECRET", "new/keys.json": "SECRET",
		".git/notes.md": "SECRET", "private/door": "-> ../../out",
	}
	for _, target := range list("../outside.md .env private/a.md new/a.secret.md new/keys.json .git/notes.md .git/config ./private/door/a.md ./up/outside.md") {
		for _, way := range []files{
			{"CLAUDE.md": "-> " + target}, {"CLAUDE.md": "@" + target}, {"REVIEW.md": "@" + target}, {".claude/rules/a.md": "-> ../../" + target},
			{"CLAUDE.local.md": "@link.md", "link.md": "-> " + target}, {"CLAUDE.local.md": "@theirs.md", "theirs.md": "@" + target},
		} {
			way["up"] = "-> .."
			w := newWorld(t, way)
			w.write(private)
			checkout := w.load("a")
			if all := fmt.Sprint(checkout, w.loadTrusted("a")); strings.Contains(all, "SECRET") || strings.Contains(all, "[core]") || len(checkout.Warnings) != 1 {
				t.Errorf("%v: got %s", way, all)
			}
		}
	}
}

func TestTheRepositoryReachesNoPrivateFolderOrHome(t *testing.T) {
	w := newWorld(t, files{"../out/a.md": "SECRET", "private/a.md": "SECRET", ".claude/rules/out": "-> ../../../out", ".claude/rules/own": "-> ../../private"})
	w.expect(w.load("a"), nil, "rules/out were passed over: the repository may not point outside", "rules/own were passed over: the repository may not point to what git ignores")
	w = newWorld(t, files{"../a.md": "SECRET"})
	w.write(files{"CLAUDE.md": "@~/a.md @" + w.home + "/a.md\nroot"})
	w.expect(w.load("a"), list("root"), "~/a.md, which CLAUDE.md imports", w.home+"/a.md, which")
}

func TestTheUsersOwnFilesReachFurther(t *testing.T) {
	w := newWorld(t, files{
		"../.claude/CLAUDE.md": "-> ../dotfiles/claude.md", "../dotfiles/claude.md": "@style.md\nmine", "../dotfiles/style.md": "style",
		"CLAUDE.md": "@CLAUDE.local.md @new.md\nroot", "CLAUDE.local.md": "@~/shop.md @private/a.md @.env\nlocal",
		"../shop.md": "shop", "private/a.md": "private", ".env": "SECRET",
	})
	w.write(files{"new.md": "new"})
	w.expect(w.load("a"), list("mine style root new local shop private"), ".env, which CLAUDE.local.md imports")

	w = newWorld(t, files{".gitignore": ".claude/", ".claude/rules/team": "-> ../../../team", "../team/a.md": "team", ".claude/rules/z.md": "z"})
	w.expect(w.load("a"), list("team z"))
}

func TestATrustedCommitStandsInForTheCheckout(t *testing.T) {
	w := newWorld(t, files{"../.claude/CLAUDE.md": "@~/repo/a.md\nmine", "a.md": "a", "CLAUDE.md": "@b.md\nroot", "b.md": "b", "REVIEW.md": "review"})
	w.write(files{"a.md": "no", "CLAUDE.md": "no", "b.md": "no", "REVIEW.md": "no", "CLAUDE.local.md": "no", ".claude/rules/new.md": "no"})
	got := w.loadTrusted("a")
	w.expect(got, list("mine a root b"), ".claude/rules/new.md were passed over: --no-fix", "CLAUDE.local.md were passed over: --no-fix")
	if got.Review[0].Text != "review" {
		t.Errorf("got %+v", got.Review)
	}
}

func TestRulesInASubmodule(t *testing.T) {
	shared := newWorld(t, files{"style": "shared"})
	w := newWorld(t, files{"CLAUDE.md": "@./team/style\nroot"})
	w.git("submodule", "add", shared.repo.Path, "team")
	w.git("commit", "-qm", "Share")
	w.expect(w.load("a"), list("root shared"))
	w.expect(w.loadTrusted("a"), list("root"), "./team/style")
}

func TestScopedRules(t *testing.T) {
	w := newWorld(t, files{
		".claude/rules/api.md": "---\npaths: [api/**]\n---\n@../../api.md\napi", "api.md": "imported", ".claude/rules/z.md": "always",
		"web/CLAUDE.md": "web", "web/.claude/rules/css.md": "---\rpaths: src/*.css\r---\rcss",
	})
	w.expectEitherWay(list("api/a.go"), list("api imported always"))
	w.expectEitherWay(list("web/src/a.css"), list("always web css"))
	w.expectEitherWay(list("web/a.js src/a.css"), list("always web"))
	for _, unknown := range [][]string{nil, {"main.go", ""}} {
		w.expectEitherWay(unknown, list("always api imported web css"))
	}
}

func TestRulesThatMayApplyAreNamedIfThereIsNoRoom(t *testing.T) {
	large := strings.Repeat("rule\n", 10_000)
	w := newWorld(t, files{"a/CLAUDE.md": large + "a", "b/CLAUDE.md": large + "b", "c/CLAUDE.md": large + "c", "d/CLAUDE.md": "d"})
	got := w.load()
	w.expect(got, list("a b d"), "only told where they are: c/CLAUDE.md.")
	if !slices.Equal(got.Unsent, list("c/CLAUDE.md")) {
		t.Errorf("got %q", got.Unsent)
	}
}

func TestTheLongestFilesAreCutAndNamed(t *testing.T) {
	all := files{"CLAUDE.md": strings.Repeat("long ", 400_000)}
	for i := range 11 {
		all[fmt.Sprintf(".claude/rules/%02d.md", i)] = fmt.Sprint(strings.Repeat("rule\n", 4000), i)
	}
	w := newWorld(t, all)
	for _, got := range []Rules{w.load("a"), w.loadTrusted("a")} {
		if size := sizeOf(got.General); size > maxAllBytes+len("…") || size < maxAllBytes-100 {
			t.Errorf("got %d bytes", size)
		}
		got.General = got.General[1:]
		w.expect(got, list("0 1 2 3 4 5 6 7 8 9 10"), "The end of CLAUDE.md was cut")
	}
}

func TestWhatIsNoTextIsNamed(t *testing.T) {
	w := newWorld(t, files{"CLAUDE.md": "a\x00", ".claude/CLAUDE.md": "\xff\xfeo\x00k\x00"})
	if err := syscall.Mkfifo(w.repo.Path+"/AGENTS.md", 0o600); err != nil {
		t.Fatal(err)
	}
	w.expect(w.load("a"), list("ok"), "CLAUDE.md were passed over: it is not text", "AGENTS.md were passed over: it is not a regular file")
}

func TestRulesAboveTheRepositoryAreNamedUntilImported(t *testing.T) {
	w := newWorld(t, files{"../CLAUDE.md": "above"})
	w.expect(w.load("a"), nil, "~/CLAUDE.md were passed over: it is above the repository")
	w.write(files{"CLAUDE.local.md": "@../CLAUDE.md\nlocal"})
	w.expect(w.load("a"), list("local above"))
}

func TestGitIsNotAskedFileByFile(t *testing.T) {
	all := files{}
	var touched []string
	for i := range 50 {
		all[fmt.Sprintf("p%d/AGENTS.md", i)] = fmt.Sprint(i)
		touched = append(touched, fmt.Sprintf("p%d/src/a.go", i))
	}
	w := newWorld(t, all)
	realGit, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	log := filepath.Join(w.home, "log")
	if err := os.WriteFile(w.home+"/git", fmt.Appendf(nil, "#!/bin/sh\necho >>'%s'\nexec '%s' \"$@\"\n", log, realGit), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", w.home)
	found := len(w.load(touched...).General) + len(w.loadTrusted(touched...).General)
	if calls, _ := os.ReadFile(log); found != 100 || len(calls) != 3 {
		t.Errorf("%d rules took %d processes", found, len(calls))
	}
}
