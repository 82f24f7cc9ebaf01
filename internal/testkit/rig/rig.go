// Package rig builds Twofold and gives it a world of its own to be tested in: a home, a PATH with
// no agent CLI on it, and two fake agents in every seat.
package rig

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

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

// MainInMemory is Main with the tests' temporary folders in memory, where the machine has room and TMPDIR names no other place.
// Git makes and removes many small files, which costs a disk's file system several times as much.
// It is not for tests that measure time, or whose files a sandbox must see.
func MainInMemory(bin *string, run func() int) int {
	return Main(bin, func() int {
		if dir, ok := memoryDir(); ok && os.Getenv("TMPDIR") == "" {
			_ = os.Setenv("TMPDIR", dir) // The name is valid.
		}
		return run()
	})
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
