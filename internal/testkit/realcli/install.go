// Package realcli gives tests the real Claude Code, Codex and Gemini CLI, in an environment that holds nothing of the machine's.
package realcli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"testing"

	"twofold/internal/agent/claude"
	"twofold/internal/agent/codex"
	"twofold/internal/agent/gemini"
	"twofold/internal/config"
	"twofold/internal/testkit/tools"
)

type release struct{ pack, version string }

// releases are the pinned ones, unless these variables name others. They are read before any test replaces the environment.
var releases = map[config.AgentKind]release{
	config.KindClaude: {pack: claude.Package, version: cmp.Or(os.Getenv("TWOFOLD_TEST_CLAUDE"), claude.Version)},
	config.KindCodex:  {pack: codex.Package, version: cmp.Or(os.Getenv("TWOFOLD_TEST_CODEX"), codex.Version)},
	config.KindGemini: {pack: gemini.Package, version: cmp.Or(os.Getenv("TWOFOLD_TEST_GEMINI"), gemini.Version)},
}

// Version is the one that the tests drive.
func Version(kind config.AgentKind) string { return releases[kind].version }

// require returns the paths of the CLIs by name.
func require(t testing.TB) map[string]string {
	t.Helper()
	if testing.Short() {
		tools.Skip(t, "-short leaves out the real agent CLIs")
	}
	needs := map[string]string{"npm": "Node.js", "node": "Node.js", "git": "git"}
	if runtime.GOOS == "linux" {
		needs["bwrap"], needs["socat"] = "bubblewrap", "socat"
	}
	for program, pack := range needs {
		if tools.Find(program) == "" {
			tools.Skip(t, fmt.Sprintf("the real agent CLIs need %s: install %s", program, pack))
		}
	}
	if err := trySandbox(); err != nil {
		tools.Skip(t, fmt.Sprintf("bubblewrap cannot start here (%v): allow unprivileged user namespaces", err))
	}
	programs, err := install()
	if err != nil {
		t.Fatalf("installing the agent CLIs: %v", err)
	}
	return programs
}

var trySandbox = sync.OnceValue(func() error {
	if runtime.GOOS != "linux" {
		return nil
	}
	return tools.Run("bwrap", "--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "/bin/sh", "-c", ":")
})

var install = sync.OnceValues(func() (map[string]string, error) {
	programs := map[string]string{}
	for kind, wanted := range releases {
		path, err := wanted.install(kind)
		if err != nil {
			return nil, err
		}
		programs[string(kind)] = path
	}
	return programs, nil
})

// exactVersion leaves out a tag such as "latest", which would stay in the cache as what it once meant.
var exactVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.]+)?$`)

func (r release) install(kind config.AgentKind) (program string, err error) {
	if !exactVersion.MatchString(r.version) {
		return "", fmt.Errorf("%q is no exact version: `npm view %s version` gives the newest", r.version, r.pack)
	}
	modules, err := tools.Install(string(kind)+"-"+r.version, r.pack+"@"+r.version)
	if err != nil {
		return "", err
	}
	if kind != config.KindClaude {
		return filepath.Join(modules, ".bin", string(kind)), nil
	}
	// Claude Code's install script does no more than link this binary.
	native, _ := filepath.Glob(filepath.Join(modules, r.pack+"-*", "claude"))
	if len(native) == 0 {
		return "", fmt.Errorf("%s holds no Claude Code for this platform", modules)
	}
	return native[0], nil
}
