package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/protocol"
)

func file(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "c.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, sources Sources) Config {
	t.Helper()
	c, err := Load(sources)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestNoFileGivesTheDefaults(t *testing.T) {
	if c := load(t, Sources{UserFile: t.TempDir() + "/missing"}); !reflect.DeepEqual(c, Default()) || c.Checks != nil || c.Agents["codex"].Command[0] != "codex" {
		t.Errorf("got %+v", c)
	}
}

func TestListsReplaceAndTablesMerge(t *testing.T) {
	user := file(t, "\ufeffchecks = ['a', 'b']\r\nrounds = 5\r\njobs = 2\r\nroles.qa = 'mine:m:1'\r\n"+
		"[agents.mine]\r\nkind = 'codex'\r\nargs = ['x', 'y']\r\nenv = {A = '1', B = '1'}\r\n")
	c := load(t, Sources{UserFile: user, Repository: "checks = ['c']\nsetup = []\nrounds = 1\nbudget = 2\n[roles]\ncoder = 'codex'"})
	if !slices.Equal(c.Checks, []string{"c"}) || c.Setup == nil || c.Rounds != 1 || c.Jobs != 2 || c.Budget != 2 ||
		c.Roles.QA.Model() != "m:1" || c.Roles.Coder != "codex" || c.Roles.Fixer != "claude:sonnet" {
		t.Errorf("got %+v", c)
	}
	for _, explicit := range []string{
		"[agents.mine]\nargs = ['z']\n[agents.mine.env]\nB = '2'",
		"agents.mine.args = ['z']\nagents.mine.env.B = '2'",
		"agents = {mine = {args = ['z'], env = {B = '2'}}}",
	} {
		c = load(t, Sources{UserFile: user, Repository: "rounds = 1", Explicit: file(t, "roles = {coder = 'codex'}\n"+explicit)})
		want := Agent{Kind: KindCodex, Command: []string{"codex"}, Args: []string{"z"}, Env: map[string]string{"A": "1", "B": "2"}}
		if !reflect.DeepEqual(c.Agents["mine"], want) || c.Rounds != 5 || c.Roles.QA != "mine:m:1" {
			t.Errorf("%s: got %+v", explicit, c)
		}
	}
}

func wantError(t *testing.T, sources Sources, want string) {
	t.Helper()
	_, err := Load(sources)
	if err == nil {
		t.Errorf("no error, want %q", want)
	} else if f := fault.From(err); f.Kind != fault.Config || !strings.Contains(f.Message+" | "+f.Cure, want) {
		t.Errorf("got %s | %s\nwant %s", f.Message, f.Cure, want)
	}
}

func TestARepositoryCannotChooseWhatRuns(t *testing.T) {
	for _, content := range []string{
		"sandbox = true", "notify = ''", "[agents]", "[agents.claude]\nargs = []", "agents.x.kind = 'claude'", "agents = {}", `"\u0073andbox" = false`,
		"network = []", "retry_for = '1m'",
	} {
		wantError(t, Sources{Repository: content}, "is not allowed in a repository's file")
	}
	wantError(t, Sources{Repository: "\nSandbox = false", RepositoryName: "main:.twofold.toml"}, "main:.twofold.toml:2: unknown key `Sandbox`")
}

func TestErrorsGiveTheLineAndTheCure(t *testing.T) {
	for content, want := range map[string]string{
		"\n\nround = 2":                                 "c.toml:3: unknown key `round` | did you mean `rounds`?",
		"qa-retries = 2":                                "did you mean `qa_retries`?",
		"[roles]\nrounds = 2":                           ":2: unknown key `roles.rounds` | move `rounds` above",
		"coder = 'codex'":                               "under [roles]",
		"price = { input = 1.0 }":                       "under [agents.NAME]",
		"roles = {\ncodr = 'x'}":                        ":2: unknown key `roles.codr`",
		"rounds.x = 1":                                  "not a table",
		"[[roles]]":                                     "must be a table",
		"checks = 'make'":                               "must be a list of strings",
		"checks = [' ']":                                "no command",
		"call_timeout = 30":                             `call_timeout = "30m"`,
		"check_timeout = '0s'":                          "above zero",
		"\nrounds = 0":                                  ":2: `rounds` is 0 | give a number from 1 to 100",
		"retry_for = '-1s'":                             `from "0s" to "24h"`,
		"network = ['https://a.test']":                  "no scheme or path",
		"network = ['*']":                               "is no host",
		"network = ['a.test:70000']":                    "is no host",
		"agents.codex.price.input = 1":                  "needs both",
		"agents.codex.price = {input = -1, output = 1}": "holds -1",
		"agents.codex.price.inptu = 1":                  "did you mean `input`?",
		"agents.gemini.effort = 'high'":                 "does not apply",
		"jobs = 65":                                     "1 to 64",
		"qa_retries = -1":                               "0 to 100",
		"budget = nan":                                  "US dollars",
		"jobs = 1\njobs = 2":                            "c.toml:2: ",
		"\nnotify = “x”":                                "c.toml:2: ",
		"focus = ['secruity']":                          "did you mean `security`?",
		"focus = ['tests', 'tests']":                    "twice",
		"focus = []":                                    "is empty",
		"copy = ['a/../../b']":                          "outside",
		"copy = ['./.env']":                             "matches nothing",
		"[roles]\nreviewers = ['codex']":                ":2: `roles.reviewers` needs exactly two",
		"[roles]\nqa = 'cluade:opus'":                   "did you mean `claude`?",
		"[roles]\nqa = 'claude:--flag'":                 "names the model",
		"\n[agents.x]\ncommand = ['x']":                 ":2: `agents.x` has no `kind`",
		"\n[agents.x]\nkind = 'command'":                ":2: `agents.x.command` names no program",
		"[agents.x]\nkind = 'Codex'":                    "did you mean `codex`?",
		"[agents.'../x']":                               "cannot be a name",
		"[agents.first]\nkind = 'codex'":                "name of a side",
		"[agents.claude]\nsub_agents = false":           "only to",
		"[agents.codex]\neffort = 'a\"b'":               "give a level",
		"[agents.codex]\nenv = {A = 1}":                 "must be a string",
		strings.Repeat("#", MaxBytes) + "\n":            "256 KiB",
	} {
		wantError(t, Sources{Explicit: file(t, content)}, want)
	}
	wantError(t, Sources{Explicit: t.TempDir() + "/missing"}, "no such file")
	wantError(t, Sources{UserFile: t.TempDir()}, "is a directory")
}

func TestPathsInACommandStartBesideTheFile(t *testing.T) {
	path := file(t, "[agents.x]\nkind = 'command'\ncommand = ['sh', 'agent', 'test', './test', 'missing.py', '']\n"+
		"[agents.y]\nkind = 'command'\ncommand = ['./agent']")
	dir := filepath.Dir(path)
	t.Chdir(dir)
	for _, err := range []error{os.WriteFile("sh", nil, 0o700), os.WriteFile("agent", nil, 0o700), os.Mkdir("test", 0o700)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	agents := load(t, Sources{Explicit: "c.toml"}).Agents
	if got := slices.Concat(agents["x"].Command, agents["y"].Command); !slices.Equal(got, []string{"sh", dir + "/agent", "test", dir + "/test", "missing.py", "", dir + "/agent"}) {
		t.Errorf("got %q", got)
	}
}

func TestEnvIsNotStoredButRestored(t *testing.T) {
	stored, err := json.Marshal(load(t, Sources{UserFile: file(t, "agents.codex.env.KEY = 'old-secret'")}))
	var c Config
	if err != nil || strings.Contains(string(stored), "old-secret") || json.Unmarshal(stored, &c) != nil {
		t.Fatalf("stored %s, %v", stored, err)
	}
	err = c.RestoreEnv(file(t, "rounds = 9\n[agents.codex]\neffort = 'low'\nenv.KEY = 'new'"), "")
	if codex := c.Agents["codex"]; err != nil || codex.Env["KEY"] != "new" || codex.Effort != "" || c.Rounds != 3 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestUserFile(t *testing.T) {
	t.Setenv("HOME", "/h")
	for xdg, want := range map[string]string{"": "/h/.config", "relative": "/h/.config", "/x": "/x"} {
		t.Setenv("XDG_CONFIG_HOME", xdg)
		if got := UserFile(); got != want+"/twofold/config.toml" {
			t.Errorf("%q: got %s", xdg, got)
		}
	}
}

func TestTemplateLoadsBack(t *testing.T) {
	checks := []string{`say "a\b" 100%`, "two\nlines\a\x7f é"}
	if c := load(t, Sources{Repository: Template(Detected{Checks: checks})}); !slices.Equal(c.Checks, checks) || c.Setup != nil {
		t.Errorf("got %+v", c)
	}
	var uncommented []string
	for line := range strings.Lines(Template(Detected{})) {
		if strings.Contains(line, " = ") || strings.Contains(line, "[roles]") {
			uncommented = append(uncommented, strings.TrimPrefix(line, "# "))
		}
	}
	if c := load(t, Sources{Repository: strings.Join(uncommented, "")}); c.Budget != 20 {
		t.Errorf("got %+v", c)
	}
}

func TestTheTemplateSeatsAnyCLIs(t *testing.T) {
	for want, usable := range map[string][]AgentKind{
		"claude:sonnet [claude:opus codex]":         {KindGemini, KindCodex, KindClaude},
		"claude:sonnet [claude:opus gemini]":        {KindClaude, KindGemini},
		"claude:sonnet [claude:opus claude:sonnet]": {KindClaude},
		"codex [codex gemini]":                      {KindCodex, KindGemini},
		"gemini [gemini gemini]":                    {KindGemini},
	} {
		roles := load(t, Sources{Repository: Template(Detected{Roles: new(RolesFor(usable...)), NeedsRoles: true})}).Roles
		if got := fmt.Sprint(roles.Coder, " ", roles.Reviewers); got != want {
			t.Errorf("%v: got %s, want %s", usable, got, want)
		}
	}
}

func TestPriceLayersAndCounts(t *testing.T) {
	c := load(t, Sources{
		UserFile: file(t, "[agents.codex]\nprice = { input = 2, output = 10.0 }"),
		Explicit: file(t, "agents.codex.price.output = 20"),
	})
	// Cached input costs as much as any, unless it has a price.
	if got := c.Agents["codex"].Price.Of(Tokens{Input: 500_000, Cached: 500_000, Output: 100_000}); got != (protocol.Usage{USD: 4, Tokens: 1_100_000}) {
		t.Errorf("got %+v", got)
	}
}
