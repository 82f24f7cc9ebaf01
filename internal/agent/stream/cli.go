package stream

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"twofold/internal/agent"
	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/text"
)

const (
	queryTimeout     = 30 * time.Second
	queryOutputBytes = 1 << 20
)

// CLI is one configured agent program.
type CLI struct {
	// Name is the agent's name in the configuration.
	Name    string
	Command []string
	// Package and Tested are the npm package and the version of it that the tests drive.
	Package, Tested string
}

// Argv starts with an absolute path, so that a file in the worktree never stands in for the program.
func (c CLI) Argv(args ...string) ([]string, *fault.Error) {
	path, err := proc.LookPath(c.Command[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fault.New(fault.Environment, fmt.Sprintf("%s needs the program %s, which is not installed", c.Name, c.Command[0]),
			c.OrReseat("install it with `npm install -g "+c.Package+"`"))
	}
	return slices.Concat([]string{path}, c.Command[1:], args), nil
}

// OrReseat adds to a cure the way to do without this agent.
func (c CLI) OrReseat(cure string) string {
	return cure + "; or do without " + c.Name + ": `twofold doctor` gives the [roles] for coders and reviewers that work"
}

// Reply is the output of a short command that calls no model. It may hold keys.
type Reply struct {
	proc.Exit
	Stdout string
}

// Query runs a short command of the CLI, away from any repository whose settings it could load.
func (c CLI) Query(ctx context.Context, env Env, args ...string) (Reply, error) {
	argv, problem := c.Argv(args...)
	if problem != nil {
		return Reply{}, problem
	}
	return Query(ctx, env, argv...)
}

// Query runs any short command in the same way.
func Query(ctx context.Context, env Env, argv ...string) (Reply, error) {
	stdout := proc.NewTail(queryOutputBytes)
	exit, err := proc.Run(ctx, proc.Spec{Argv: argv, Dir: "/", Env: env.List(), Stdout: stdout, Timeout: queryTimeout})
	return Reply{Exit: exit, Stdout: stdout.String()}, err
}

// Complaint says in one line why a query failed.
func Complaint(reply Reply, err error) string {
	if err != nil {
		return err.Error()
	}
	return LastWords(reply.Code, reply.Stderr)
}

// LastWords is the end of a failed program's error output, or else its exit status.
func LastWords(code int, stderr string) string {
	said := slices.DeleteFunc(strings.Split(ansi.Strip(stderr), "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.HasPrefix(strings.ToLower(line), "warning:")
	})
	return cmp.Or(text.Line(strings.Join(said[max(0, len(said)-6):], " "), messageBytes), fmt.Sprintf("exit status %d", code))
}

var versionPattern = regexp.MustCompile(`\d+\.\d+\.\d+`)

// Identify checks the program and its version. ok is false if there is no point in looking further.
func (c CLI) Identify(ctx context.Context, env Env) (checks []agent.Check, ok bool) {
	argv, problem := c.Argv()
	if problem != nil {
		return []agent.Check{{Name: "program", Problem: problem}}, false
	}
	reply, err := c.Query(ctx, env, "--version")
	version := agent.Check{Name: "version", Detail: c.Describe(reply.Stdout)}
	if err != nil || reply.Code != 0 {
		version.Detail = "unknown"
		version.Problem = fault.New(fault.Environment, fmt.Sprintf("%s does not start: %s", c.Name, Complaint(reply, err)), c.OrReseat(c.reinstall()))
	}
	return []agent.Check{{Name: "program", Detail: argv[0]}, version}, version.Problem == nil
}

// Describe finds the version in what the program says, and adds a hint if it is older than the tested one.
func (c CLI) Describe(said string) string {
	version := cmp.Or(versionPattern.FindString(said), "unknown")
	if slices.Compare(versionNumbers(version), versionNumbers(c.Tested)) < 0 {
		return fmt.Sprintf("%s (tested with %s; if calls fail, %s)", version, c.Tested, c.reinstall())
	}
	return version
}

func (c CLI) reinstall() string { return "run `npm install -g " + c.Package + "@latest`" }

// InstallTested is the cure for a version that cannot be used.
func (c CLI) InstallTested() string {
	return "install the version that is known to work, with `npm install -g " + c.Package + "@" + c.Tested + "`"
}

func versionNumbers(version string) (numbers []int) {
	for part := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(part)
		numbers = append(numbers, number)
	}
	return numbers
}

// Through names the host of a gateway's address, and none of its secrets. It is empty for no address.
func Through(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	return ", through " + parsed.Host
}
