package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"twofold/internal/event"
	"twofold/internal/proc"
	"twofold/internal/project"
	"twofold/internal/result"
)

// outputBytes is how much of a failed command's output is kept: its end, where test runners sum up.
const outputBytes = 16 << 10

// shell runs one of the project's commands and judges it by its exit code. A time-out is a failure.
func (w *Workspace) shell(ctx context.Context, kind, command string, extraEnv []string) (result.Check, error) {
	env, err := project.CommandEnv(proc.Environ(), project.Places{Checkout: w.set.Repo.Path, Worktree: w.Dir(), Scratch: w.run().ScratchDir()})
	if err != nil {
		return result.Check{}, err
	}
	journal := w.set.Journal
	job := w.name + " " + kind
	timeout := w.run().Config().CheckTimeout.Duration
	output := &livelyWriter{Tail: proc.NewTail(outputBytes), onWrite: func() { journal.Emit(event.Progressed{Job: job}) }}
	journal.Emit(event.Began{Job: job, Label: kind + ": " + command})
	exit, err := proc.Run(ctx, proc.Spec{
		Argv: []string{"sh", "-c", command}, Dir: w.Dir(), Env: slices.Concat(env, extraEnv), Stdout: output, Stderr: output, Timeout: timeout,
	})
	check := result.Check{Command: command}
	failure := ""
	switch {
	case errors.Is(err, proc.ErrTimeout):
		failure = fmt.Sprintf("timed out after %s (check_timeout)", timeout)
		err = nil
	case errors.Is(err, context.Canceled):
		failure = event.Stopped
	case err != nil:
		failure = err.Error()
	case exit.Code != 0:
		failure = fmt.Sprintf("exit status %d", exit.Code)
		check.ExitCode = exit.Code
	}
	journal.Emit(event.Ended{Job: job, Failure: failure})
	check.Passed = failure == ""
	if !check.Passed {
		check.Output = w.set.Secrets.String(output.String()) + "[" + failure + "]"
	}
	// Without its link, git would look for a repository above the worktree.
	return check, cmp.Or(err, w.relink())
}

// livelyWriter reports output as a sign of life.
type livelyWriter struct {
	*proc.Tail
	onWrite func()
}

func (l *livelyWriter) Write(p []byte) (int, error) {
	l.onWrite()
	return l.Tail.Write(p)
}
