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
	err := errors.Join(build(dir, "twofold/cmd/twofold", detectsRaces()), build(dir, "twofold/internal/testkit/fakeagent", false))
	for _, tool := range tools {
		if path, missing := exec.LookPath(tool); missing == nil {
			err = errors.Join(err, os.Symlink(path, filepath.Join(dir, tool)))
		}
	}
	return err
}

// build copies a program into dir. `go run` keeps what it has linked in the build cache, where `go build` links it again.
func build(dir, program string, race bool) error {
	command := exec.Command("go", "run", fmt.Sprintf("-race=%t", race), "-exec", `sh -c 'cp "$0" "$COPY_TO"'`, program)
	command.Env = append(os.Environ(), "COPY_TO="+filepath.Join(dir, filepath.Base(program)))
	if !race {
		// As in a release. A static program also starts sooner.
		command.Env = append(command.Env, "CGO_ENABLED=0")
	}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", program, err, output)
	}
	return nil
}

func detectsRaces() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
