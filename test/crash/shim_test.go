//go:build linux

package crash

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// The test binary stands in for these programs. Each tells the test where the run is, and waits for leave to go on.
var shims = map[string]func(args []string) int{"git": gitShim, "gh": ghShim, "agent": agentShim, "boundary": boundaryShim}

// The environment of a shim.
const (
	socketVariable = "CRASH_SOCKET"
	lifeVariable   = "CRASH_LIFE"
	binVariable    = "CRASH_BIN"
	hooksVariable  = "CRASH_HOOKS"
)

// The places that the test treats specially.
const (
	beforeReading = "before reading"
	beforeCall    = "before the call "
	afterEdits    = "after the edits of "
)

// arrival is a shim's message.
type arrival struct {
	Place string
	// Life tells a killed Twofold's children from its successor's.
	Life string
	Dir  string
	// Prompt and Writes describe an agent's call.
	Prompt string
	Writes bool
}

// arrive says whether the Twofold that started this process is still alive.
func arrive(message arrival) (alive bool) {
	connection, err := net.Dial("unix", os.Getenv(socketVariable))
	if err != nil {
		return false
	}
	defer connection.Close()
	message.Life = os.Getenv(lifeVariable)
	message.Dir, _ = os.Getwd()
	if json.NewEncoder(connection).Encode(message) != nil {
		return false
	}
	return json.NewDecoder(connection).Decode(&alive) == nil && alive
}

var readingCommands = []string{
	"cat-file", "check-attr", "check-ignore", "check-ref-format", "config", "diff", "diff-files", "diff-tree", "log", "ls-files",
	"ls-remote", "ls-tree", "merge-base", "remote", "rev-list", "rev-parse", "show-ref", "status", "var", "version",
}

func gitShim(args []string) int {
	// Twofold turns hooks off. The test's own hook is how it gets inside git while refs are locked.
	if at := slices.Index(args, "core.hooksPath=/dev/null"); at >= 0 {
		args[at] = "core.hooksPath=" + os.Getenv(hooksVariable)
	}
	words := args
	for len(words) > 1 && strings.HasPrefix(words[0], "-") {
		if words[0] == "-c" {
			words = words[1:]
		}
		words = words[1:]
	}
	git := realProgram("git")
	if slices.Contains(readingCommands, words[0]) || slices.Contains(words, "--porcelain") || words[0] == "symbolic-ref" && words[1] == "--quiet" {
		arrive(arrival{Place: beforeReading})
		return exitCode(syscall.Exec(git, append([]string{git}, args...), os.Environ()))
	}
	arrive(arrival{Place: "before git " + words[0]})
	command := exec.Command(git, args...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	command.Env = append(os.Environ(), "CRASH_COMMAND="+words[0])
	err := command.Run()
	arrive(arrival{Place: "after git " + words[0]})
	return exitCode(err)
}

func realProgram(name string) string { return filepath.Join(os.Getenv(binVariable), name) }

// ghShim sends a request even once Twofold is dead, as a gh that had just started would.
func ghShim(args []string) int {
	body, err := io.ReadAll(os.Stdin)
	if err != nil {
		return exitCode(err)
	}
	command := exec.Command(realProgram("gh"), args...)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(body), os.Stdout, os.Stderr
	request := writingRequest(args, body)
	if request == "" {
		arrive(arrival{Place: beforeReading})
		return exitCode(command.Run())
	}
	arrive(arrival{Place: "before the request " + request})
	err = command.Run()
	arrive(arrival{Place: "after the request " + request})
	return exitCode(err)
}

var (
	namesInPath = regexp.MustCompile(`^/?repos/[^/]+/[^/]+/|/[0-9a-f]+\b`)
	mutation    = regexp.MustCompile(`"mutation[^{]*{ *(\w+)`)
)

// writingRequest names a request in words that are the same in every run. It is empty for one that only reads.
func writingRequest(args []string, body []byte) string {
	at := slices.Index(args, "--method")
	if at < 0 || args[at+1] == "GET" {
		return ""
	}
	if path := args[1]; path != "graphql" {
		return args[at+1] + " " + namesInPath.ReplaceAllString(path, "")
	}
	if found := mutation.FindSubmatch(body); found != nil {
		return string(found[1])
	}
	return ""
}

// agentShim goes on running once Twofold is dead, as a model would, so that something has to end it.
func agentShim(args []string) int {
	raw, err := io.ReadAll(os.Stdin)
	var request struct {
		Role, Prompt string
		Write        bool
		Input        struct{ Subtask struct{ ID string } }
	}
	if err = errors.Join(err, json.Unmarshal(raw, &request)); err != nil {
		return exitCode(err)
	}
	call := strings.TrimSpace(request.Role + " " + request.Input.Subtask.ID)
	if arrive(arrival{Place: beforeCall + call, Prompt: request.Prompt, Writes: request.Write}) {
		command := exec.Command("fakeagent", args...)
		command.Stdin, command.Stderr = bytes.NewReader(raw), os.Stderr
		answer, err := command.Output()
		if arrive(arrival{Place: afterEdits + call, Prompt: request.Prompt}) {
			_, _ = os.Stdout.Write(answer)
			return exitCode(err)
		}
	}
	time.Sleep(time.Hour)
	return 1
}

// boundaryShim is for checks, hooks and filters. Its arguments name the place.
func boundaryShim(args []string) int {
	arrive(arrival{Place: strings.Join(args, " ")})
	return 0
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// installShims fills a directory that goes first on the PATH, and that serves as the hooks' too.
func installShims(dir string) error {
	self, err := os.Executable()
	for name := range shims {
		err = errors.Join(err, os.Symlink(self, filepath.Join(dir, name)))
	}
	const hook = "#!/bin/sh\nif test $1 = prepared; then exec boundary inside git $CRASH_COMMAND with refs locked; fi\n"
	return errors.Join(err, os.WriteFile(filepath.Join(dir, "reference-transaction"), []byte(hook), 0o777))
}
