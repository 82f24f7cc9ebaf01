// Package git is the only place that runs git. It uses plumbing and fixed settings,
// so that the user's configuration does not change what Twofold reads.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/text"
)

// ID names a commit, a tree or a blob.
type ID string

// Short is enough of an ID for a person.
func (id ID) Short() string { return string(id[:min(len(id), 10)]) }

// Dir is a directory with a checked-out tree: the user's checkout or one of Twofold's worktrees.
type Dir struct {
	Path string
	// settings are further "-c" values for every command here.
	settings []string
	// hooksOff are the arguments that turn off the hooks in the repository's config.
	hooksOff []string
	// hooksInConfig are the events that those hooks are for.
	hooksInConfig []Hook
	// recollection is shared by the directories of one repository.
	recollection *recollection
	opened       opened
}

// at is another directory of the same repository.
func (d Dir) at(path string, settings ...string) Dir {
	return Dir{Path: path, settings: settings, hooksOff: d.hooksOff, recollection: d.recollection}
}

// Nothing may start a daemon, replay a remembered resolution or wander into submodules,
// take one side of a merge or overlook an edit.
var fixedSettings = []string{
	"color.ui=false", "color.diff=false", "diff.context=3", "core.quotePath=false", "core.fsmonitor=false", "core.safecrlf=false", "core.splitIndex=false",
	"gc.auto=0", "maintenance.auto=false", "rerere.enabled=false", "submodule.recurse=false",
	"diff.suppressBlankEmpty=false", "merge.autoStash=false", "merge.verifySignatures=false",
	"pull.twohead=ort", "core.ignoreStat=false", "apply.ignoreWhitespace=no",
}

// exitFatal is how git exits when it gives up.
const exitFatal = 128

// pathsPerCommand keeps under the limit on a command line's length.
const pathsPerCommand = 400

// call is one git command.
type call struct {
	args     []string
	settings []string
	env      []string
	stdin    io.Reader
	// stdout takes the output as a stream, in place of the returned text.
	stdout io.Writer
	// patience, if set, bounds a command that runs the user's programs: a hook, or signing.
	patience time.Duration
	// seesHooks is for a command that asks about hooks or runs one. For all others they are off.
	seesHooks bool
	// answers are the exit codes beside 0 that are answers, not failures.
	answers []int
}

func (d Dir) process(c call) proc.Spec {
	settings := slices.Concat(fixedSettings, d.settings, c.settings)
	env := slices.Concat(proc.Environ(), []string{"GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true", "GIT_OPTIONAL_LOCKS=0", falseVariable + "=false"}, c.env)
	argv := []string{"git"}
	if !c.seesHooks {
		settings = append(settings, "core.hooksPath=/dev/null")
		argv = append(argv, d.hooksOff...)
	}
	if c.patience == 0 {
		env = append(env, "LC_ALL=C", "GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0", "GIT_DIFF_OPTS=")
	}
	for _, setting := range settings {
		argv = append(argv, "-c", setting)
	}
	return proc.Spec{
		Argv: append(argv, c.args...), Dir: d.Path, Env: env, Stdin: c.stdin, Stdout: c.stdout,
		Timeout: c.patience, Brief: c.patience == 0, ShownAs: append([]string{"git"}, c.args...),
	}
}

func (d Dir) do(ctx context.Context, c call) (output string, code int, err error) {
	var captured bytes.Buffer
	if c.stdout == nil {
		c.stdout = &captured
	}
	exit, err := proc.Run(ctx, d.process(c))
	switch {
	case errors.Is(err, proc.ErrTimeout):
		return "", 0, fault.New(fault.Timeout,
			fmt.Sprintf("git %s timed out after %s; commit signing may be waiting for input\n%s", c.args[0], c.patience, exit.Stderr),
			"unlock your signing key, then try again")
	case err != nil:
		return "", 0, err
	case exit.Code != 0 && !slices.Contains(c.answers, exit.Code):
		return "", exit.Code, d.failure(c, exit.Stderr+text.Head(captured.String(), 2000))
	}
	return captured.String(), exit.Code, nil
}

func (d Dir) failure(c call, output string) error {
	name := c.args[max(0, slices.IndexFunc(c.args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }))]
	message := fmt.Sprintf("git %s failed: %s", name, strings.TrimSpace(output))
	switch {
	case diskFull.MatchString(output), strings.Contains(output, "write") && hasNoRoom(d.Path):
		return fault.New(fault.Disk, "the disk is full: "+message, "free some space, then try again")
	case c.patience != 0:
		return fault.New(fault.Git, message, "mend what git or commit signing objects to, then try again")
	}
	return fault.New(fault.Git, message, "mend what git objects to, then try again")
}

var diskFull = regexp.MustCompile(`No space left on device|Disk quota exceeded|Out of diskspace`)

// hasNoRoom tells the cause where git only says that it was unable to write.
func hasNoRoom(dir string) bool {
	const fewBlocks = 256
	var disk syscall.Statfs_t
	return syscall.Statfs(dir, &disk) == nil && disk.Blocks > 0 && disk.Bavail < fewBlocks
}

func (d Dir) run(ctx context.Context, args ...string) error {
	_, _, err := d.do(ctx, call{args: args})
	return err
}

// line returns a command's one line of output.
func (d Dir) line(ctx context.Context, c call) (string, error) {
	output, _, err := d.do(ctx, c)
	return strings.TrimSuffix(output, "\n"), err
}

func (d Dir) id(ctx context.Context, c call) (ID, error) {
	output, err := d.line(ctx, c)
	return ID(output), err
}

// fields returns the NUL-terminated fields of a command's output.
func (d Dir) fields(ctx context.Context, c call) ([]string, error) {
	output, _, err := d.do(ctx, c)
	return splitNUL(output), err
}

func splitNUL(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

func joinNUL(paths []string) io.Reader {
	return strings.NewReader(strings.Join(paths, "\x00") + "\x00")
}

func command(args ...string) call { return call{args: args} }

// question is a command for which exit 1 means no.
func question(args ...string) call { return call{args: args, answers: []int{1}} }
