package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"twofold/internal/git"
	"twofold/internal/proc"
	"twofold/internal/project"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/safefile"
	"twofold/internal/store"
)

// try is one pass over some checks.
type try struct {
	commit   git.ID
	commands []string
	// isAlone has each check wait until no other of the repository is running.
	isAlone bool
	// awaitBase, if set, comes between running the commands and judging what they did.
	awaitBase func() error

	checks []result.Check
	// setupFailed says that checks has only the failure of setup.
	setupFailed bool
	// wroteFiles says that one check may have needed what another wrote. It is known only of a red try.
	wroteFiles bool
	// wasShared says that another check began while a red one ran.
	wasShared bool
}

// tryChecks runs them with nothing beside the commit but what copy and setup make for it. It returns what was removed for that.
func (w *Workspace) tryChecks(ctx context.Context, t *try) (removed files, err error) {
	removed, left, err := w.sweep(ctx)
	if err != nil {
		return nil, err
	}
	return removed, w.chore(ctx, run.ChoreCommands, func(git.Worktree) ([]run.Change, error) {
		if err := w.visit(ctx, t.commit); err != nil {
			return nil, err
		}
		failure := w.set.Guard.Around(ctx, func(env []string) error { return w.setUpAndCheck(ctx, t, left, env) })
		if failure == nil && t.awaitBase != nil {
			// The coders' worktrees go meanwhile, and what they built may be what the checks have.
			failure = errors.Join(t.awaitBase(), w.dropReproduced())
		}
		passed := failure == nil && !slices.ContainsFunc(t.checks, w.run().Gates)
		locked, err := w.settleCommands(outlasting(ctx, failure), t.commit, passed)
		if err = errors.Join(failure, err); err != nil || locked == "" {
			return nil, err
		}
		return []run.Change{run.LocksCommitted{Commit: locked}}, nil
	})
}

// outlasting lets the tidying after an interrupted command finish.
func outlasting(ctx context.Context, failure error) context.Context {
	if failure != nil {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

// visit gives the workspace a commit's files as a clone would have them. The run's branch does not move.
func (w *Workspace) visit(ctx context.Context, commit git.ID) error {
	if commit != w.Head() {
		if err := w.checkOut(ctx, "", w.Head(), commit); err != nil {
			return err
		}
	}
	if origin := w.run().Origin(); commit != origin {
		return w.tree.WriteAfresh(ctx, origin)
	}
	return nil
}

func (w *Workspace) setUpAndCheck(ctx context.Context, t *try, beside files, env []string) error {
	err := w.setUpForChecks(ctx, t.commit, beside, env)
	if broken, ok := errors.AsType[*setupError](err); ok && w.isChangeToBlame(ctx, t.commit, broken.outcome) {
		t.checks = []result.Check{broken.outcome}
		t.setupFailed = true
		return nil
	}
	if err != nil {
		return err
	}
	about, err := w.describeChange(ctx, t.commit)
	for _, command := range t.commands {
		if err == nil {
			err = w.runCheck(ctx, t, command, slices.Concat(env, about))
		}
	}
	if err == nil && len(t.checks) > 1 && len(run.Red(t.checks)) > 0 {
		t.wroteFiles, err = w.checksWroteFiles(ctx)
	}
	enterErr := w.enterOutput(context.WithoutCancel(ctx), nil)
	return errors.Join(err, enterErr, w.dropReproduced())
}

// describeChange gives the variables that tell a check what it is to judge.
func (w *Workspace) describeChange(ctx context.Context, commit git.ID) (env []string, err error) {
	base := w.run().Base()
	var changes []git.Change
	if commit != base {
		if changes, err = w.tree.Changes(ctx, base, commit); err != nil {
			return nil, err
		}
	}
	var lines []byte
	for _, name := range git.Paths(changes) {
		if strings.ContainsAny(name, "\r\n") {
			name = strconv.Quote(name)
		}
		lines = append(lines, name+"\n"...)
	}
	list := filepath.Join(w.run().ScratchDir(), w.name+".changed")
	if err := os.MkdirAll(filepath.Dir(list), safefile.DirMode); err != nil {
		return nil, err
	}
	return []string{"TWOFOLD_BASE=" + string(base), "TWOFOLD_CHANGED_FILES=" + list}, os.WriteFile(list, lines, safefile.FileMode)
}

func (w *Workspace) runCheck(ctx context.Context, t *try, command string, env []string) error {
	turn, err := w.takeTurn(ctx, t.isAlone)
	if err != nil {
		return err
	}
	check, err := w.shell(ctx, w.checkName(t.commit), command, env)
	wasShared := turn.End()
	t.wasShared = t.wasShared || wasShared && !check.Passed
	t.checks = append(t.checks, check)
	return err
}

// takeTurn has a second try wait no longer than one check may take, since the other run may be suspended.
func (w *Workspace) takeTurn(ctx context.Context, isAlone bool) (*store.Turn, error) {
	if w.run().Config().SerialChecks {
		return w.set.Turns.BeginCheckAlone(ctx)
	}
	if isAlone {
		waiting, stop := proc.WithTimeout(ctx, w.run().Config().CheckTimeout.Duration)
		defer stop()
		turn, err := w.set.Turns.BeginCheckAlone(waiting)
		if waiting.Err() == nil || err == nil {
			return turn, err
		}
	}
	return w.set.Turns.BeginCheck(ctx)
}

func (w *Workspace) checksWroteFiles(ctx context.Context) (bool, error) {
	made, err := w.appeared(ctx, nil)
	if err != nil || slices.ContainsFunc(made, func(f file) bool { return !project.IsCache(f.name) }) {
		return true, err
	}
	status, err := w.status(ctx)
	return len(status.Edits) > 0, err
}

func (w *Workspace) setUpForChecks(ctx context.Context, commit git.ID, beside files, env []string) error {
	due, err := w.setupIsDue(ctx, commit)
	switch {
	case err != nil || !due && !w.ledger.ChangedTracked:
		return err
	case w.hasNothingToSetUp(commit):
		return w.set.Journal.Apply(run.SetUp{Worktree: w.name, At: commit})
	}
	if commit != w.Head() {
		// The visit may have made some of those files tracked.
		if beside, err = w.survey(ctx); err != nil {
			return err
		}
	}
	return w.setUp(ctx, commit, beside, env)
}

// isChangeToBlame says that a failed setup is a red check, for the fixer to mend.
// No fixer can help a lock file that is out of date, or install a program.
func (w *Workspace) isChangeToBlame(ctx context.Context, commit git.ID, setup result.Check) bool {
	current := w.run()
	changes, err := w.tree.Changes(ctx, current.Origin(), commit)
	switch {
	case err != nil || len(changes) == 0 || slices.ContainsFunc(changes, func(c git.Change) bool { return c.Submodule }):
		return false
	case !slices.ContainsFunc(git.Paths(changes), project.IsManifest):
		return true
	case setup.ExitCode == run.CommandNotFound:
		return false
	}
	isNewProject := !slices.Contains(current.CommandsAt(current.Origin()).Setup, setup.Command)
	return isNewProject || len(current.Commands().Relock) > 0
}
