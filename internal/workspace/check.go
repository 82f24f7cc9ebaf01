package workspace

import (
	"context"
	"errors"
	"slices"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
)

// Check runs the project's checks on a commit, with nothing beside it but what copy and setup make for it.
// The workspace is then at its head again. If they wrote lock files that the change needs, those are a new head, which is yet to be checked.
func (w *Workspace) Check(ctx context.Context, commit git.ID) (checks []result.Check, err error) {
	removed, left, err := w.sweep(ctx)
	if err != nil {
		return nil, err
	}
	err = w.chore(ctx, run.ChoreCommands, func(git.Worktree) ([]run.Change, error) {
		if err := w.visit(ctx, commit); err != nil {
			return nil, err
		}
		failure := w.set.Guard.Around(ctx, func(env []string) (err error) {
			checks, err = w.setUpAndCheck(ctx, commit, left, env)
			return err
		})
		locked, err := w.settleCommands(outlasting(ctx, failure), commit, failure == nil && len(run.Red(checks)) == 0)
		if err = errors.Join(failure, err); err != nil || locked == "" {
			return nil, err
		}
		return []run.Change{run.LocksCommitted{Commit: locked}}, nil
	})
	return withHint(checks, removed), err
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

func (w *Workspace) setUpAndCheck(ctx context.Context, commit git.ID, beside files, env []string) (checks []result.Check, err error) {
	err = w.setUpForChecks(ctx, commit, beside, env)
	if broken, ok := errors.AsType[*setupError](err); ok && w.isCodeToBlame(ctx, commit) {
		return []result.Check{broken.outcome}, nil
	}
	if err != nil {
		return nil, err
	}
	for _, command := range w.run().Config().Checks {
		var check result.Check
		if check, err = w.shell(ctx, w.checkName(commit), command, env); err != nil {
			break
		}
		checks = append(checks, check)
	}
	enterErr := w.enterOutput(context.WithoutCancel(ctx), nil)
	return checks, errors.Join(err, enterErr, w.dropReproduced())
}

func (w *Workspace) setUpForChecks(ctx context.Context, commit git.ID, beside files, env []string) error {
	due, err := w.setupIsDue(ctx, commit)
	switch {
	case err != nil || !due && !w.ledger.ChangedTracked:
		return err
	case w.hasNothingToSetUp():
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

// isCodeToBlame says that a failed setup is a red check, for the fixer to mend: the run has changed the code, but not the dependencies.
func (w *Workspace) isCodeToBlame(ctx context.Context, commit git.ID) bool {
	changes, err := w.tree.Changes(ctx, w.run().Origin(), commit)
	dependencies := slices.ContainsFunc(changes, func(c git.Change) bool { return c.Submodule || project.IsManifest(c.Path) })
	return err == nil && len(changes) > 0 && !dependencies
}

// checkName keeps a check that may well fail from reading as if the run's own were red.
func (w *Workspace) checkName(commit git.ID) string {
	switch {
	case w.branch == "":
		return "check with the new test"
	case commit != w.Head():
		return "check before the fix"
	}
	return "check"
}

// withHint tells the reader of a red check which files it may have missed.
func withHint(checks []result.Check, removed files) []result.Check {
	missed := removed.where(func(f file) bool { return !project.IsCache(f.name) }).tops()
	for i, check := range checks {
		if !check.Passed && len(missed) > 0 {
			checks[i].Output += "\n[removed before the checks, since git does not track them and neither copy nor setup made them: " + text.List(missed) + "]"
		}
	}
	return checks
}
