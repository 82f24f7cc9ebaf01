package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/result"
)

// World is a repository and an environment to run Twofold in, for tests that are written in Go.
type World struct {
	tb testing.TB
	// Work holds everything: the home, the fake agents' files, and Repo.
	Work, Repo string
	Env        []string
	bin        string
}

// NewWorld makes a repository whose first commit has the files.
func NewWorld(tb testing.TB, bin string, files map[string]string) *World {
	tb.Helper()
	work, err := filepath.EvalSymlinks(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	w := &World{tb: tb, Work: work, Repo: filepath.Join(work, "repo"), bin: bin}
	if w.Env, err = Env(bin, work); err != nil {
		tb.Fatal(err)
	}
	if err := os.Mkdir(w.Repo, 0o777); err != nil {
		tb.Fatal(err)
	}
	for name, content := range files {
		w.Write(name, content)
	}
	w.Git("init", "--quiet")
	w.Git("add", "--all")
	w.Git("-c", "gc.auto=0", "commit", "--quiet", "--allow-empty", "--message=Start")
	return w
}

// Write writes a file, named from the repository's root.
func (w *World) Write(name, content string) {
	w.tb.Helper()
	path := filepath.Join(w.Repo, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		w.tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		w.tb.Fatal(err)
	}
}

// Read reads a file, named from the repository's root.
func (w *World) Read(name string) string {
	w.tb.Helper()
	content, err := os.ReadFile(filepath.Join(w.Repo, name))
	if err != nil {
		w.tb.Fatal(err)
	}
	return string(content)
}

// Script tells the fake agents what to do.
func (w *World) Script(toml string) { w.Write("../agent.toml", toml) }

// Command prepares one of the world's programs, in the repository.
func (w *World) Command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(w.bin, program), args...)
	command.Dir, command.Env = w.Repo, w.Env
	return command
}

// Git runs git, which must succeed, and returns its trimmed output.
func (w *World) Git(args ...string) string {
	w.tb.Helper()
	output, err := w.Command("git", args...).CombinedOutput()
	if err != nil {
		w.tb.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Twofold runs a command with --json, and fails the test unless the run has this outcome and its exit code.
func (w *World) Twofold(want result.Outcome, args ...string) (told result.Result) {
	w.tb.Helper()
	var stdout, stderr bytes.Buffer
	command := w.Command("twofold", append(args, "--json")...)
	command.Stdout, command.Stderr = &stdout, &stderr
	_ = command.Run() // The exit code is checked below.
	if err := json.Unmarshal(stdout.Bytes(), &told); err != nil || told.Outcome != want || command.ProcessState.ExitCode() != want.ExitCode() {
		w.tb.Fatalf("twofold %v: %s with outcome %q, want %q: %+v\n%s", args, command.ProcessState, told.Outcome, want, told.Error, &stderr)
	}
	return told
}

// Queue runs `twofold queue` with --json, and fails the test unless it has this exit code.
func (w *World) Queue(exitCode int, args ...string) []result.Result {
	w.tb.Helper()
	var stdout, stderr bytes.Buffer
	command := w.Command("twofold", append([]string{"queue", "--json"}, args...)...)
	command.Stdout, command.Stderr = &stdout, &stderr
	_ = command.Run() // The exit code is checked below.
	var told struct{ Runs []result.Result }
	if err := json.Unmarshal(stdout.Bytes(), &told); err != nil || command.ProcessState.ExitCode() != exitCode {
		w.tb.Fatalf("twofold queue %v: %s, want exit code %d:\n%s\n%s", args, command.ProcessState, exitCode, &stdout, &stderr)
	}
	return told.Runs
}

// TaskFiles writes tasks outside the repository, whose texts are task0, task1 and so on.
func (w *World) TaskFiles(count int) (files []string) {
	for number := range count {
		files = append(files, fmt.Sprintf("../tasks/%d.md", number))
		w.Write(files[number], fmt.Sprintf("task%d\n", number))
	}
	return files
}
