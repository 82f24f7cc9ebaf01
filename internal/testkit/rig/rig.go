// Package rig builds Twofold and gives it a world of its own to be tested in: a home, a PATH with
// no agent CLI on it, and two fake agents in every seat.
package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// tools are all that a test can reach beside Twofold and the fake agent. Those that the machine lacks are left out.
var tools = []string{
	"git", "sh", "bash", "basename", "cat", "chmod", "cmp", "cp", "cut", "date", "dd", "diff", "dirname", "echo", "env", "expr", "false", "find",
	"gettext", "grep", "head", "kill", "ln", "ls", "mkdir", "mkfifo", "mktemp", "mv", "printf", "ps", "rm", "rmdir", "sed", "seq", "setsid", "sleep", "sort",
	"tail", "tee", "test", "touch", "tr", "true", "uname", "uniq", "wc", "xargs", "yes",
}

// Build makes dir the whole PATH of a test. Under the race detector, Twofold is built with it too.
func Build(dir string) error {
	build := func(args ...string) error {
		if output, err := exec.Command("go", append([]string{"build", "-o", dir + "/"}, args...)...).CombinedOutput(); err != nil {
			return fmt.Errorf("go build: %w\n%s", err, output)
		}
		return nil
	}
	twofold := []string{"twofold/cmd/twofold"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		twofold = slices.Insert(twofold, 0, "-race")
	}
	err := errors.Join(build(twofold...), build("twofold/internal/testkit/fakeagent"))
	for _, tool := range tools {
		if path, missing := exec.LookPath(tool); missing == nil {
			err = errors.Join(err, os.Symlink(path, filepath.Join(dir, tool)))
		}
	}
	return err
}

// Main is the body of a TestMain: it builds into *bin, runs the tests, and cleans up.
func Main(bin *string, run func() int) int {
	dir, err := os.MkdirTemp("", "twofold-bin-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = Build(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	*bin = dir
	return run()
}

const userConfig = `[roles]
planner = "a"
coder = "a"
qa = "a"
fixer = "a"
reviewers = ["a", "b"]

[agents.a]
kind = "command"
command = ["fakeagent", "a"]

[agents.b]
kind = "command"
command = ["fakeagent", "b"]
`

const gitConfig = `[user]
	name = Tester
	email = tester@localhost
[init]
	defaultBranch = main
[advice]
	detachedHead = false
`

// Env makes work/home and returns a whole environment. The fake agents keep their script and logs in work.
func Env(bin, work string) ([]string, error) {
	home, temp := filepath.Join(work, "home"), filepath.Join(work, "tmp")
	err := errors.Join(os.MkdirAll(filepath.Join(home, ".config", "twofold"), 0o777), os.MkdirAll(temp, 0o777))
	for name, content := range map[string]string{".config/twofold/config.toml": userConfig, ".gitconfig": gitConfig} {
		// A test may have brought its own.
		if _, missing := os.Stat(filepath.Join(home, name)); missing != nil {
			err = errors.Join(err, os.WriteFile(filepath.Join(home, name), []byte(content), 0o666))
		}
	}
	return []string{
		"PATH=" + bin, "HOME=" + home, "TMPDIR=" + temp, "FAKE_DIR=" + work,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(work), "GORACE=halt_on_error=1 atexit_sleep_ms=0",
	}, err
}
