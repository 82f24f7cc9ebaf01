package skill

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"twofold/internal/protocol"
)

// lay writes files below dir. A content that starts with "-> " makes a link.
func lay(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, link := strings.CutPrefix(content, "-> "); err == nil && link {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o700)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func names(skills []Skill) (list []string) {
	for _, s := range skills {
		list = append(list, string(s.Tier)+" "+s.Name)
	}
	return list
}

func TestDiscoverLooksWhereBothCLIsDo(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir+"/home")
	t.Setenv("CLAUDE_CONFIG_DIR", dir+"/claude")
	t.Setenv("CODEX_HOME", "")
	lay(t, dir, map[string]string{
		"repo/.agents/skills/a/SKILL.md": "x", "repo/.claude/skills/a": "-> ../../.agents/skills/a", "repo/.codex/skills/group/b/SKILL.md": "x",
		"claude/skills/c": "-> ../../dotfiles/c", "dotfiles/c/SKILL.md": "x", "home/.claude/skills/unused/SKILL.md": "x",
		"home/.agents/skills/d/SKILL.md": "x", "home/.codex/skills/e/SKILL.md": "x", "home/.codex/skills/.system/s/SKILL.md": "x",
		"claude/plugins/installed_plugins.json": fmt.Sprintf(`{"version": 2, "plugins": {"p@m": [{"installPath": "%[1]s/p"}],
			"off@m": [{"installPath": "%[1]s/off"}], "other@m": [{"installPath": "%[1]s/off", "projectPath": "%[1]s/home"}]}}`, dir),
		"claude/settings.json": `{"enabledPlugins": {"off@m": false}}`, "p/skills/f/SKILL.md": "x", "off/skills/no/SKILL.md": "x",
		"home/.codex/plugins/cache/m/q/9/skills/old/SKILL.md": "x", "home/.codex/plugins/cache/m/q/10/skills/g/SKILL.md": "x",
		"home/.codex/plugins/cache/m/off/1/skills/no/SKILL.md": "x", "home/.codex/config.toml": "[plugins.'off@m']\nenabled = false",
	})
	if err := os.Chtimes(dir+"/home/.codex/plugins/cache/m/q/9", time.Unix(1, 0), time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	skills, warnings := Discover(PlacesFor(dir+"/repo", false))
	if want := []string{"project a", "project b", "user c", "user d", "user e", "plugin p:f", "plugin q:g"}; !slices.Equal(names(skills), want) || warnings != nil {
		t.Errorf("got %q, %q", names(skills), warnings)
	}
}

func TestWhatCannotBeReadIsAWarning(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"never ends":       {"bad/SKILL.md": "---\nname: x\nbody"},
		"not the YAML":     {"bad/SKILL.md": "---\nname: [x\n---\nbody"},
		"no instructions":  {"bad/SKILL.md": "---\nname: x\n---\n"},
		"not text":         {"bad/SKILL.md": "\x00"},
		"128 KiB":          {"bad/SKILL.md": strings.Repeat("a", maxSkillBytes+1)},
		"not a regular":    {"bad/SKILL.md/x": ""},
		"no such file":     {"bad/SKILL.md": "-> gone"},
		"SKILL.md: it lin": {"bad/SKILL.md": "-> ../../../../private/SKILL.md"},
		"Markdown files":   {"bad/SKILL.md": "-> ../../../.env", "../../.env": "secret"},
		"is not one of":    {"bad/SKILL.md": "-> ../../../.git/twofold/memory.md", "../../.git/twofold/memory.md": "private"},
		"bad: it links":    {"bad": "-> ../../../private"},
	} {
		dir := t.TempDir()
		lay(t, dir, map[string]string{"private/SKILL.md": "secret", "repo/.claude/skills/good/SKILL.md": "x"})
		lay(t, dir+"/repo/.claude/skills", files)
		skills, warnings := Discover(Places{Checkout: dir + "/repo"})
		if !slices.Equal(names(skills), []string{"project good"}) || len(warnings) != 1 || !strings.Contains(warnings[0], want) {
			t.Errorf("want %q, got %q, %q", want, names(skills), warnings)
		}
	}
}

func TestFrontMatterAsPeopleWriteIt(t *testing.T) {
	for _, front := range []string{"name: n\ndescription: Use when: asked", "name: 'n'\nextra: [1]\ndescription: >\n  Use when:\n  asked"} {
		got, err := parse("\n--- \n"+front+"\n---\n\na\n---\nb\n", "dir")
		if want := (Skill{Name: "n", Body: "a\n---\nb"}); err != nil || got != want {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestChooseRanks(t *testing.T) {
	builtins, _ := Discover(Places{Builtin: true})
	ranked := []Skill{
		{Tier: Project, Name: "coder"}, {Tier: Project, Name: "go-coder"}, {Tier: Project, Name: "Feature-Dev"},
		{Tier: Plugin, Name: "p:coder"}, {Tier: User, Name: "my-coder"}, {Tier: User, Name: "implementation"},
	}
	never := []Skill{
		{Tier: Project, Name: "encoder"}, {Tier: Project, Name: "coder-onboarding"}, {Tier: Project, Name: "deep-code-review"},
		{Tier: Project, Name: "cloud-architect"}, {Tier: Plugin, Name: "coder:poems"}, {Tier: Plugin, Name: "twofold:coder"},
		{Tier: Project, Name: "coder", Body: "Run `twofold review --json`."},
		{Tier: Project, Name: "coder", Use: OnlyIfNamed}, {Tier: Project, Name: "coder", Use: Off},
	}
	for i, want := range ranked {
		offered := slices.Concat(never, ranked[i:], builtins)
		slices.Reverse(offered)
		if got, why, ok := Choose(offered, protocol.TypeCode); !ok || got != want || why == "" {
			t.Errorf("want %s, got %s", want.Name, got.Name)
		}
	}
	if got, _, ok := Choose(never, protocol.TypeCode); ok {
		t.Errorf("chose %s", got.Name)
	}
	if got, _, _ := Choose(never, protocol.TypeArchitecture); got.Name != "cloud-architect" {
		t.Errorf("for architecture, chose %q", got.Name)
	}
	unfit := []Skill{{Tier: Project, Name: "canvas-design"}, {Tier: Project, Name: "test-plan"}, {Tier: User, Name: "architecture-diagrams"}}
	for _, kind := range protocol.TargetTypes {
		if got, _, _ := Choose(slices.Concat(unfit, builtins), kind); got.Name != "twofold-"+string(kind) || got.Body == "" {
			t.Errorf("%s: got %+v", kind, got)
		}
	}
}

func TestNamed(t *testing.T) {
	skills := []Skill{
		{Tier: Project, Name: "House Style", Dir: "/p/style"}, {Tier: Project, Name: "tdd", Use: OnlyIfNamed}, {Tier: User, Name: "tdd"},
		{Tier: User, Name: "old", Use: Off}, {Tier: User, Name: "cross-review"},
		{Tier: Plugin, Name: "p:tdd"}, {Tier: Plugin, Name: "p:lint"}, {Tier: Plugin, Name: "q:lint"}, {Tier: Plugin, Name: "q:only"},
	}
	for name, want := range map[string]int{"house style": 0, "style": 0, "tdd": 1, "p:tdd": 5, "q:lint": 7, "only": 8} {
		if got, err := Named(skills, name); err != nil || got != skills[want] {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for name, want := range map[string]string{"house": "there are House Style, tdd, old", "lint": "p:lint, q:lint", "old": "turned off", "cross-review": "inside a run"} {
		if got, err := Named(skills, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestSettingsTurnSkillsOff(t *testing.T) {
	dir := t.TempDir()
	lay(t, dir, map[string]string{
		"claude/skills/a/SKILL.md": "x", "claude/skills/b/SKILL.md": "x", "claude/skills/c/SKILL.md": "x",
		"claude/skills/d/SKILL.md": "---\rdisable-model-invocation: true\r---\rx", "codex/skills/e/SKILL.md": "x", "codex/skills/f/SKILL.md": "x",
		"claude/settings.json":             `{"skillOverrides": {"a": "off", "b": "off", "c": "user-invocable-only"}}`,
		"repo/.claude/settings.local.json": `{"skillOverrides": {"b": "on"}}`,
		"codex/config.toml":                fmt.Sprintf("[[skills.config]]\npath = '%s/codex/skills/e/SKILL.md'\nenabled = false", dir),
	})
	skills, warnings := Discover(Places{Checkout: dir + "/repo", ClaudeHome: dir + "/claude", CodexHome: dir + "/codex"})
	var got []Use
	for _, s := range skills {
		got = append(got, s.Use)
	}
	if want := []Use{Off, Automatic, OnlyIfNamed, OnlyIfNamed, Off, Automatic}; !slices.Equal(got, want) || warnings != nil {
		t.Errorf("got %v, %q", got, warnings)
	}
}

func TestExportTakesWhatIsReferredTo(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()+"/out"
	lay(t, dir, map[string]string{
		"private": "secret", "s/SKILL.md": "---\nhooks: x\n---\n", "s/guide.md": "see more.md", "s/ref/more.md": "guide.md",
		"s/scripts/run.py": "", "s/scripts/util.py": "", "s/scripts/.env": "", "s/unrelated.txt": "", "s/leak.md": "-> ../private",
		"s/alias.md": "-> guide.md", "s/big.bin": strings.Repeat("a", maxExportedBytes+1),
	})
	s := Skill{Dir: dir + "/s", Body: "Read guide.md, alias.md, leak.md, big.bin and ../private. Run scripts/run.py."}
	for range 2 {
		if err := s.Export(out); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	err := fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, name)
		}
		return err
	})
	if want := []string{"SKILL.md", "alias.md", "guide.md", "ref/more.md", "scripts/run.py", "scripts/util.py"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if content, _ := os.ReadFile(out + "/SKILL.md"); string(content) != s.Body+"\n" {
		t.Errorf("SKILL.md holds %q", content)
	}
	if info, err := os.Stat(out + "/scripts/run.py"); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("the script cannot be run: %v", err)
	}
}
