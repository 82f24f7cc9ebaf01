package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/proc"
	"twofold/internal/result"
	"twofold/internal/store"
	"twofold/internal/text"
)

// outputBytes is how much of a failed command's output is kept: its end, where test runners sum up.
const outputBytes = 16 << 10

// branchAt keeps the run's branch from moving while another commit is visited.
func (w *Workspace) branchAt(commit git.ID) git.Branch {
	if commit != w.Head() {
		return ""
	}
	return w.Branch
}

// Check runs commands on a commit, and then puts the workspace back as it was at its head.
func (w *Workspace) Check(ctx context.Context, commit git.ID, commands []string) (checks []result.Check, err error) {
	if len(commands) == 0 {
		return nil, nil
	}
	err = w.Chore(ctx, store.ChoreCommands, func() (func(), error) {
		if commit != w.Head() {
			if err := w.Reset(ctx, "", commit); err != nil {
				return nil, err
			}
		}
		strays, err := w.removeStrays(ctx, w.state.Installed)
		if err != nil {
			return nil, err
		}
		due, err := w.setUpDue(ctx, commit)
		if err == nil && w.installedIsStale(commit) {
			err = w.reinstall(ctx, commit)
		} else if err == nil && due {
			err = w.setUp(ctx, commit)
		}
		if broken, ok := errors.AsType[*setupError](err); ok && !due {
			// It has worked with these same dependencies, so it is the code that no longer builds.
			checks = []result.Check{broken.outcome}
			return nil, w.Restore(ctx, w.Head())
		}
		for _, command := range commands {
			if err != nil {
				break
			}
			var check result.Check
			check, err = w.shell(ctx, w.checkName(commit), command)
			if !check.Passed && len(strays) > 0 {
				check.Output += "\n[removed before the checks, since git does not track them and neither copy nor setup made them: " + text.List(strays) + "]"
			}
			checks = append(checks, check)
		}
		if err == nil && w.Branch != "" && len(store.Gate{Checks: checks}.Red()) == 0 {
			err = w.noteByproducts(ctx)
		}
		if err != nil {
			return nil, err
		}
		return nil, w.Restore(ctx, w.Head())
	})
	return checks, err
}

// noteByproducts records the files that green checks have written, since agents run the checks too.
// What a red one writes, such as a generated file, may be just what the change lacks.
func (w *Workspace) noteByproducts(ctx context.Context) error {
	edits, err := w.Work(ctx)
	written := pathsOf(slices.DeleteFunc(edits, func(edit git.Edit) bool { return !edit.Untracked }))
	w.session.View(func() { w.session.Run.Gate.Byproducts = union(w.session.Run.Gate.Byproducts, written) })
	return err
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// checkName keeps a check that may well fail from reading as if the run's own were red.
func (w *Workspace) checkName(commit git.ID) string {
	switch {
	case w.Branch == "":
		return "check with the new test"
	case commit != w.Head():
		return "check before the fix"
	}
	return "check"
}

// shell runs one of the project's commands and judges it by its exit code. A time-out is a failure.
func (w *Workspace) shell(ctx context.Context, kind, command string) (result.Check, error) {
	s, output := w.session, proc.NewTail(outputBytes)
	job, timeout := w.Name()+" "+kind, s.Run.Config.CheckTimeout.Duration
	s.Emit(event.Began{Job: job, Label: kind + ": " + command})
	lively := livelyWriter{Tail: output, onWrite: func() { s.Emit(event.Progressed{Job: job}) }}
	exit, err := proc.Run(ctx, proc.Spec{Argv: []string{"sh", "-c", command}, Dir: w.Path, Stdout: &lively, Stderr: &lively, Timeout: timeout})
	failure := ""
	switch {
	case errors.Is(err, proc.ErrTimeout):
		failure, err = fmt.Sprintf("timed out after %s (check_timeout)", timeout), nil
	case errors.Is(err, context.Canceled):
		failure = event.Stopped
	case err != nil:
		failure = err.Error()
	case exit.Code != 0:
		failure = fmt.Sprintf("exit status %d", exit.Code)
	}
	s.Emit(event.Ended{Job: job, Failure: failure})
	if failure == "" {
		return result.Check{Command: command, Passed: true}, nil
	}
	return result.Check{Command: command, Output: s.secrets().String(output.String()) + "[" + failure + "]"}, err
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
