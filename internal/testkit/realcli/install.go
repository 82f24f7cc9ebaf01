// Package realcli gives tests the pinned Claude Code and Codex, in an environment that holds nothing of the machine's.
package realcli

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"twofold/internal/agent/claude"
	"twofold/internal/agent/codex"
	"twofold/internal/testkit/tools"
)

// require returns the paths of the two CLIs by name.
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
	modules, err := tools.Install("claude-"+claude.Version+"-codex-"+codex.Version, claude.Package+"@"+claude.Version, codex.Package+"@"+codex.Version)
	if err != nil {
		return nil, err
	}
	// Claude Code's install script does no more than link this binary.
	native, _ := filepath.Glob(filepath.Join(modules, claude.Package+"-*", "claude"))
	if len(native) == 0 {
		return nil, fmt.Errorf("%s holds no Claude Code for this platform", modules)
	}
	wrapper := filepath.Join(modules, ".bin", "codex")
	_, err = os.Stat(wrapper)
	return map[string]string{"claude": native[0], "codex": wrapper}, err
})
