package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/event"
	"twofold/internal/proc"
	"twofold/internal/project"
	"twofold/internal/result"
	"twofold/internal/text"
)

const (
	// outputBytes is how much of a failed command's output is kept: its end, where test runners sum up.
	outputBytes   = 16 << 10
	activityBytes = 200
)

// shell runs one of the project's commands and judges it by its exit code. A time-out is a failure.
// The first word of purpose names the command's log.
func (w *Workspace) shell(ctx context.Context, purpose, command string, extraEnv []string) (result.Check, error) {
	env, err := project.CommandEnv(proc.Environ(), project.Places{Checkout: w.set.Repo.Path, Worktree: w.Dir(), Scratch: w.run().ScratchDir()})
	if err != nil {
		return result.Check{}, err
	}
	journal := w.set.Journal
	began := event.Began{Job: w.name + " " + purpose, Label: purpose + ": " + command}
	log, endLog := journal.LogCommand(text.Words(purpose)[0], began.Label)
	tail := proc.NewTail(outputBytes)
	live := &lastLineWriter{show: func(line string) { journal.Emit(event.Progressed{Job: began.Job, Activity: line}) }}
	output := w.set.Secrets.Writer(io.MultiWriter(tail, log, live))
	journal.Emit(began)
	exit, err := proc.Run(ctx, proc.Spec{
		// With CDPATH, a cd could lead into the user's checkout.
		Argv: []string{"sh", "-c", command}, Dir: w.Dir(), Env: slices.Concat(env, extraEnv, []string{"CDPATH="}),
		Stdout: output, Stderr: output, Timeout: w.run().Config().CheckTimeout.Duration,
	})
	_ = output.Flush() // None of its writers fails.
	failure := w.failureOf(exit, err)
	endLog(failure)
	ended := event.Ended{Job: began.Job, Failure: failure}
	if err == nil && exit.Code != 0 {
		ended.Excuse = w.excuseForRed(purpose, command)
	}
	journal.Emit(ended)

	check := result.Check{Command: command, Passed: failure == ""}
	if !check.Passed {
		check.Output = colourCode.ReplaceAllString(tail.String(), "") + "[" + failure + "]"
	}
	switch {
	case err == nil:
		check.ExitCode = exit.Code
	case errors.Is(err, proc.ErrTimeout):
		err = nil
	}
	// Without its link, git would look for a repository above the worktree.
	return check, cmp.Or(err, w.relink())
}

// runUntilFailure returns the command that failed, if any did.
func (w *Workspace) runUntilFailure(ctx context.Context, purpose string, commands, env []string) (failed []result.Check, err error) {
	for _, command := range commands {
		outcome, err := w.shell(ctx, purpose, command, env)
		if err != nil || !outcome.Passed {
			return []result.Check{outcome}, err
		}
	}
	return nil, nil
}

// failureOf is empty for a command that passed.
func (w *Workspace) failureOf(exit proc.Exit, err error) string {
	switch {
	case errors.Is(err, proc.ErrTimeout):
		return fmt.Sprintf("timed out after %s (check_timeout)", w.run().Config().CheckTimeout.Duration)
	case errors.Is(err, context.Canceled):
		return event.Stopped
	case err != nil:
		return err.Error()
	case exit.Code != 0:
		return fmt.Sprintf("exit status %d", exit.Code)
	}
	return ""
}

// lastLineWriter shows the last line that has something on it, finished or not.
type lastLineWriter struct {
	show   func(line string)
	recent []byte
}

var colourCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

func (l *lastLineWriter) Write(p []byte) (int, error) {
	const enough = 4 << 10
	l.recent = append(l.recent, p[max(0, len(p)-enough):]...)
	l.recent = l.recent[max(0, len(l.recent)-enough):]
	shown := bytes.TrimSpace(colourCode.ReplaceAll(l.recent, nil))
	line := shown[bytes.LastIndexAny(shown, "\r\n")+1:]
	l.show(text.Line(strings.ToValidUTF8(string(line), ""), activityBytes))
	return len(p), nil
}
