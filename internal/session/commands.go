package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/proc"
	"twofold/internal/project"
	"twofold/internal/result"
	"twofold/internal/store"
	"twofold/internal/text"
)

// outputBytes is how much of a failed command's output is kept: its end, where test runners sum up.
const outputBytes = 16 << 10

// SetUp makes the workspace ready to build: submodules, copied files and the setup commands.
// It does so once, and again only after a dependency manifest has changed. There may be no uncommitted work.
func (w *Workspace) SetUp(ctx context.Context) error {
	due, err := w.setUpDue(ctx, w.Head())
	if err != nil || !due {
		return err
	}
	return w.Chore(ctx, store.ChoreCommands, func() (func(), error) {
		// The checks run on the branch, where strays must not pass for setup's. A blocked coder may have been given some.
		if w.Branch != "" {
			if _, err := w.removeStrays(ctx); err != nil {
				return nil, err
			}
		}
		return nil, w.setUp(ctx, w.Head())
	})
}

func (w *Workspace) setUpDue(ctx context.Context, commit git.ID) (bool, error) {
	if w.state.SetUpAt == "" || w.state.SetUpAt == commit {
		return w.state.SetUpAt == "", nil
	}
	changes, err := w.Changes(ctx, w.state.SetUpAt, commit)
	return slices.ContainsFunc(changes, func(c git.Change) bool { return c.Submodule || project.IsManifest(c.Path) }), err
}

func (w *Workspace) setUp(ctx context.Context, commit git.ID) error {
	s := w.session
	if err := w.InitSubmodules(ctx, s.Repo.Path); err != nil {
		return fault.New(fault.Setup, "the submodules cannot be checked out: "+err.Error(), "run `git submodule update --init --recursive` in your checkout, then resume")
	}
	copies, err := s.Repo.Untracked(ctx, s.Run.Config.Copy)
	if err != nil {
		return err
	}
	// On record before they exist, so that a secret is never taken for work.
	if err := w.addForeign(copies, w.state.SetUpAt); err != nil {
		return err
	}
	if err := project.Copy(s.Repo.Path, w.Path, copies); err != nil {
		return err
	}
	if len(s.Run.Config.Setup) == 0 && len(copies) == 0 {
		return w.addForeign(nil, commit)
	}
	for _, command := range s.Run.Config.Setup {
		outcome, err := w.shell(ctx, "setup", command)
		if err != nil {
			return err
		}
		if !outcome.Passed {
			return fault.New(fault.Setup, fmt.Sprintf("setup failed: %s\n%s", command, outcome.Output), w.setupCure(commit))
		}
	}
	if err := w.Reset(ctx, w.branchAt(commit), commit); err != nil {
		return err
	}
	written, err := w.Work(ctx)
	if err = errors.Join(err, w.noteInstalled(ctx)); err != nil {
		return err
	}
	return w.addForeign(pathsOf(written), commit)
}

func (w *Workspace) setupCure(commit git.ID) string {
	run, cure := w.session.Run, "mend the cause and resume; after changing `setup` or `copy` in the config, add --reconfigure"
	if run.Build == nil || commit == run.Base {
		return cure
	}
	return "if the change altered the dependencies but not the lock file, install them in " + filepath.Join(run.WorktreeRoot, run.ID) + " and resume\notherwise " + cure
}

func (w *Workspace) addForeign(paths []string, setUpAt git.ID) error {
	w.session.View(func() { w.state.Foreign, w.state.SetUpAt = union(w.state.Foreign, paths), setUpAt })
	if len(paths) == 0 {
		return nil
	}
	return w.session.Update(func() {})
}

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
		strays, err := w.removeStrays(ctx)
		if err != nil {
			return nil, err
		}
		due, err := w.setUpDue(ctx, commit)
		if due && err == nil {
			err = w.setUp(ctx, commit)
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
