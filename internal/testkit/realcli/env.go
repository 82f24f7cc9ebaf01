package realcli

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/config"
	"twofold/internal/safefile"
	"twofold/internal/testkit/modelserver"
	"twofold/internal/testkit/tools"
)

// The dummy keys that reach the server.
const (
	ClaudeKey   = "sk-ant-dummy-key-for-tests"
	ClaudeToken = "dummy-subscription-token-for-tests"
	CodexKey    = "sk-dummy-codex-key-for-tests"
	GeminiKey   = "dummy-gemini-key-for-tests"
)

// systemTools are linked one by one, since a directory of the machine's could hold another agent CLI.
var systemTools = strings.Fields(`
	awk basename bash bwrap cat chmod cmp cp cut date diff dirname echo env false find git go grep head id ln ls
	make mkdir mktemp mv node printf ps pwd readlink rm rmdir sed sh sleep socat sort tail tee test touch tr true
	uname wc which xargs`)

// Env is a user's machine made from nothing, with all three CLIs logged in to one server.
type Env struct {
	// Root holds Home and Bin, and has room for repositories. It is free of symbolic links.
	Root string
	Home string
	// Bin is the whole PATH.
	Bin string
	// Vars is the whole environment. Tests may change it.
	Vars map[string]string

	t      testing.TB
	server *modelserver.Server
}

// New installs the CLIs if they are not in the cache, or skips the test if it cannot run them.
func New(t testing.TB, server *modelserver.Server) *Env {
	t.Helper()
	programs := require(t)
	// Not t.TempDir: Claude's sandbox puts sockets in TMPDIR, and their paths must be short.
	root, err := os.MkdirTemp("/tmp", "tf")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(root)) })
	e := &Env{t: t, server: server}
	e.Root, err = filepath.EvalSymlinks(root)
	must(t, err)
	e.Home, e.Bin = filepath.Join(e.Root, "home"), filepath.Join(e.Root, "bin")
	e.Vars = map[string]string{
		"HOME": e.Home, "PATH": e.Bin, "TMPDIR": filepath.Join(e.Root, "tmp"), "SHELL": "/bin/bash", "LANG": "C.UTF-8",
		"GIT_CONFIG_NOSYSTEM": "1", "GOTOOLCHAIN": "local", "GOPROXY": "off",
		"ANTHROPIC_BASE_URL": server.URL, "ANTHROPIC_API_KEY": ClaudeKey, "SCRIPTED_API_KEY": CodexKey,
		"GOOGLE_GEMINI_BASE_URL": server.URL, "GEMINI_API_KEY": GeminiKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1",
	}
	for _, dir := range []string{e.Home, e.Bin, e.Vars["TMPDIR"]} {
		must(t, os.Mkdir(dir, safefile.DirMode))
	}
	for name, path := range programs {
		must(t, os.Symlink(path, filepath.Join(e.Bin, name)))
	}
	for _, name := range systemTools {
		if tools.Find(name) != "" {
			e.Link(name)
		}
	}
	e.WriteHome(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	e.ConfigureCodex("")
	e.ConfigureGemini("")
	return e
}

// Link puts one more of the machine's tools on the PATH.
func (e *Env) Link(tool string) {
	e.t.Helper()
	if slices.Contains(config.CLIKinds, config.AgentKind(tool)) {
		e.t.Fatalf("the machine's own %s must never be run", tool)
	}
	path := tools.Find(tool)
	if path == "" {
		tools.Skip(e.t, tool+" is not installed")
	}
	must(e.t, os.Symlink(path, filepath.Join(e.Bin, tool)))
}

// Uninstall takes a program off the PATH.
func (e *Env) Uninstall(program string) {
	e.t.Helper()
	must(e.t, os.Remove(filepath.Join(e.Bin, program)))
}

// WriteHome writes a file below Home.
func (e *Env) WriteHome(name, content string) {
	e.t.Helper()
	must(e.t, safefile.Write(filepath.Join(e.Home, name), []byte(content)))
}

// ConfigureCodex adds TOML, top-level keys first, to the user's config.toml that names the server as provider.
func (e *Env) ConfigureCodex(extra string) {
	e.t.Helper()
	e.WriteHome(".codex/config.toml", fmt.Sprintf(`model_provider = "scripted"
analytics.enabled = false
features.plugins = false
check_for_update_on_startup = false
%s
[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
`, extra, e.server.URL))
}

// ConfigureGemini adds members, each with a comma after it, to the user's settings.json that turns off side traffic.
func (e *Env) ConfigureGemini(members string) {
	e.t.Helper()
	e.WriteHome(".gemini/settings.json", "{"+members+`"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}}`)
}

// SubscribeClaude swaps the API key for a subscription's token, which usage limits need.
func (e *Env) SubscribeClaude() {
	delete(e.Vars, "ANTHROPIC_API_KEY")
	e.Vars["CLAUDE_CODE_OAUTH_TOKEN"] = ClaudeToken
}

// Environ is Vars as NAME=value entries.
func (e *Env) Environ() []string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(e.Vars)) {
		entries = append(entries, name+"="+e.Vars[name])
	}
	return entries
}

// Command prepares a program to run in this environment. A bare name is looked up in Bin.
func (e *Env) Command(dir, program string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(program) {
		program = filepath.Join(e.Bin, program)
	}
	cmd := exec.CommandContext(e.t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, e.Environ()
	return cmd
}

// Git runs git, which must succeed, and returns its trimmed output.
func (e *Env) Git(dir string, args ...string) string {
	e.t.Helper()
	output, err := e.Command(dir, "git", args...).CombinedOutput()
	if err != nil {
		e.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output))
}

// Enter replaces this process's environment until the test ends, for code that starts the CLIs in-process.
// The test cannot be parallel.
func (e *Env) Enter() {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); name != "" {
			e.t.Setenv(name, "") // This has the value put back.
			must(e.t, os.Unsetenv(name))
		}
	}
	for name, value := range e.Vars {
		e.t.Setenv(name, value)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
