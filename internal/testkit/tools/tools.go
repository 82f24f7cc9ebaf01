// Package tools finds the real programs that tests drive: on the machine, or as pinned npm packages in a cache.
package tools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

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

// Test is a test or a story.
type Test interface {
	Skip(...any)
	Fatal(...any)
}

// Skip skips the test, or fails it where no skip is allowed.
func Skip(t Test, reason string) {
	if noSkip {
		t.Fatal(reason + ", and " + NoSkipVariable + "=1 allows no skip")
	}
	t.Skip(reason)
}

// Find is empty if the machine's PATH has no such program. It is never for an agent CLI.
func Find(name string) string {
	for _, dir := range hostPath {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// Run runs one of the machine's programs in the machine's environment. It is never for an agent CLI.
func Run(name string, args ...string) error {
	cmd := exec.Command(Find(name), args...)
	cmd.Env = hostEnv
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w: %s", name, err, output)
	}
	return nil
}

// Install returns the node_modules folder of the packages, which are installed once under the given name.
func Install(name string, packages ...string) (string, error) {
	if errNoCache != nil {
		return "", errNoCache
	}
	dir := filepath.Join(cacheDir, "twofold-test", name)
	modules := filepath.Join(dir, "node_modules")
	// Each package's tests are a process of their own.
	unlock, err := safefile.Lock(context.Background(), dir+".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	if _, missing := os.Stat(modules); missing == nil {
		return modules, nil
	}
	draft := dir + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return "", err
	}
	args := append([]string{"install", "--prefix", draft, "--ignore-scripts", "--no-audit", "--no-fund"}, packages...)
	if err := Run("npm", args...); err != nil {
		return "", err
	}
	return modules, os.Rename(draft, dir)
}
