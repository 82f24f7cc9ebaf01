// Package realcli gives tests the pinned Claude Code and Codex, in an environment that holds nothing of the machine's.
package realcli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"twofold/internal/agent/claude"
	"twofold/internal/agent/codex"
	"twofold/internal/safefile"
)

// NoSkipVariable set to 1 turns every skip into a failure.
const NoSkipVariable = "TWOFOLD_TEST_NO_SKIP"

// These are read before any test replaces the environment.
var (
	noSkip               = os.Getenv(NoSkipVariable) == "1"
	hostEnv              = os.Environ()
	hostPath             = filepath.SplitList(os.Getenv("PATH"))
	cacheDir, errNoCache = os.UserCacheDir()
)

// Skip skips the test, or fails it where no skip is allowed.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if noSkip {
		t.Fatalf("%s, and %s=1 allows no skip", reason, NoSkipVariable)
	}
	t.Skip(reason)
}

// require returns the paths of the two CLIs by name.
func require(t testing.TB) map[string]string {
	t.Helper()
	if testing.Short() {
		Skip(t, "-short leaves out the real agent CLIs")
	}
	needs := map[string]string{"npm": "Node.js", "node": "Node.js", "git": "git"}
	if runtime.GOOS == "linux" {
		needs["bwrap"], needs["socat"] = "bubblewrap", "socat"
	}
	for program, pack := range needs {
		if hostTool(program) == "" {
			Skip(t, fmt.Sprintf("the real agent CLIs need %s: install %s", program, pack))
		}
	}
	if err := trySandbox(); err != nil {
		Skip(t, fmt.Sprintf("bubblewrap cannot start here (%v): allow unprivileged user namespaces", err))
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
	return run(hostTool("bwrap"), "--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "/bin/sh", "-c", ":")
})

var install = sync.OnceValues(func() (map[string]string, error) {
	if errNoCache != nil {
		return nil, errNoCache
	}
	dir := filepath.Join(cacheDir, "twofold-test", "claude-"+claude.Version+"-codex-"+codex.Version)
	// Each package's tests are a process of their own.
	unlock, err := safefile.Lock(context.Background(), dir+".lock")
	if err != nil {
		return nil, err
	}
	defer unlock()
	if programs, err := installed(dir); err == nil {
		return programs, nil
	}
	draft := dir + ".new"
	for _, stale := range []string{dir, draft} {
		if err := os.RemoveAll(stale); err != nil {
			return nil, err
		}
	}
	err = run(hostTool("npm"), "install", "--prefix", draft, "--ignore-scripts", "--no-audit", "--no-fund",
		claude.Package+"@"+claude.Version, codex.Package+"@"+codex.Version)
	if err != nil {
		return nil, err
	}
	if err := os.Rename(draft, dir); err != nil {
		return nil, err
	}
	return installed(dir)
})

func installed(dir string) (map[string]string, error) {
	modules := filepath.Join(dir, "node_modules")
	// Claude Code's install script does no more than link this binary.
	native, _ := filepath.Glob(filepath.Join(modules, claude.Package+"-*", "claude"))
	if len(native) == 0 {
		return nil, fmt.Errorf("%s holds no Claude Code for this platform", dir)
	}
	wrapper := filepath.Join(modules, ".bin", "codex")
	_, err := os.Stat(wrapper)
	return map[string]string{"claude": native[0], "codex": wrapper}, err
}

// run is for host tools only, never for an agent CLI.
func run(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env = hostEnv
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// hostTool is empty if the machine's PATH has no such program.
func hostTool(name string) string {
	for _, dir := range hostPath {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}
