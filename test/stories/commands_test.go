package stories

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"repo": repo, "commit": commit, "exits": exits, "json": jsonIs, "jsonenv": jsonEnv, "calls": calls, "tidy": tidy, "await": await,
}

// repo makes $WORK/repo a repository with its files in a first commit, and goes there.
func repo(ts *testscript.TestScript, _ bool, _ []string) {
	dir := filepath.Join(ts.Getenv("WORK"), "repo")
	ts.Check(os.MkdirAll(dir, 0o777))
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("git", "init", "--quiet"))
	commit(ts, false, []string{"Start"})
}

// commit MESSAGE commits everything.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", args[0]))
}

// exits CODE PROGRAM ARGS... runs a program that must end with this exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// json PATH VALUE... checks the JSON on stdout, a pair at a time. A PATH is like issues.0.state; len is a list's length.
// A VALUE that begins with ~ is a regular expression.
func jsonIs(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) == 0 || len(args)%2 != 0 {
		ts.Fatalf("usage: json PATH VALUE...")
	}
	for ; len(args) > 0; args = args[2:] {
		got := lookUp(ts, args[0])
		matches := got == args[1]
		if pattern, ok := strings.CutPrefix(args[1], "~"); ok {
			matches = regexp.MustCompile(pattern).MatchString(got)
		}
		if matches == negated {
			ts.Fatalf("%s is %q, against %q", args[0], got, args[1])
		}
	}
}

// jsonenv NAME PATH sets a variable from the JSON on stdout.
func jsonEnv(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], lookUp(ts, args[1]))
}

func lookUp(ts *testscript.TestScript, path string) string {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(path, ".") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[step]
		case []any:
			index, err := strconv.Atoi(step)
			if value = len(parent); step != "len" && (err != nil || index >= len(parent)) {
				ts.Fatalf("%s: the list has %d entries", path, len(parent))
			} else if step != "len" {
				value = parent[index]
			}
		default:
			ts.Fatalf("%s: nothing holds %q", path, step)
		}
	}
	return fmt.Sprint(value)
}

// calls COUNT PATTERN checks how many of the agent calls so far match.
func calls(ts *testscript.TestScript, _ bool, args []string) {
	log, _ := os.ReadFile(filepath.Join(ts.Getenv("WORK"), "calls.log"))
	count, pattern := 0, regexp.MustCompile(args[1])
	for line := range strings.Lines(string(log)) {
		if pattern.MatchString(strings.TrimSpace(line)) {
			count++
		}
	}
	if strconv.Itoa(count) != args[0] {
		ts.Fatalf("%d calls match %q, want %s:\n%s", count, args[1], args[0], log)
	}
}

// tidy checks that no branch, worktree or temporary file of Twofold's is left.
func tidy(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-c", `git branch --list 'twofold/*'; git worktree list | grep twofold/worktrees; ls -A "$HOME/.local/state/twofold/worktrees" 2>/dev/null; ls -A "$TMPDIR"`))
	if left := ts.ReadFile("stdout"); left != "" {
		ts.Fatalf("left behind:\n%s", left)
	}
}

// await FILE [PATTERN] waits for a background command to write a file.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + strings.Join(args[1:], ""))
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if content, err := os.ReadFile(ts.MkAbs(args[0])); err == nil && pattern.Match(content) {
			return
		}
	}
	ts.Fatalf("%v never came", args)
}
