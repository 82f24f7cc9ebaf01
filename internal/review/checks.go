package review

import (
	"cmp"
	"context"
	"slices"

	"twofold/internal/change"
	"twofold/internal/detect"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/result"
	"twofold/internal/run"
)

// checkUnlessWaived lets a review of documents go without checks if its fixes touched nothing else.
func (l Loop) checkUnlessWaived(ctx context.Context) error {
	current := l.run()
	if !current.MayWaiveChecks() {
		return l.check(ctx)
	}
	changes, err := l.Repo.Changes(ctx, cmp.Or(current.Gate().CheckedAt, current.Origin()), current.Head())
	switch {
	case err != nil:
		return err
	case change.HasCode(git.Paths(changes)):
		return l.check(ctx)
	}
	return l.Journal.Apply(run.ChecksWaived{})
}

// detect finds the commands that the head calls for.
func (l Loop) detect(ctx context.Context) error {
	found, err := detect.Commands(ctx, l.Repo.Dir, l.run())
	if err != nil {
		return err
	}
	return l.Journal.Apply(found)
}

// check brings the lock files up to date, and runs the project's checks on the head. If the head moves instead, the loop comes back.
func (l Loop) check(ctx context.Context) (err error) {
	l.enter(event.PhaseChecks, l.progress().Rounds+1)
	checked := run.Checked{Commit: l.in.Head()}
	if l.run().MayCommitLocks() {
		checked.Checks, err = l.in.Relock(ctx)
		if err != nil || l.in.Head() != checked.Commit {
			return err
		}
	}
	if len(checked.Checks) == 0 && l.run().HasChecks() {
		checked.Checks, err = l.in.Check(ctx, checked.Commit)
		if err != nil {
			return err
		}
	}
	checked.Baseline, err = l.baseline(ctx, checked)
	if err != nil {
		return err
	}
	if err := l.Journal.Apply(checked); err != nil {
		return err
	}
	for _, check := range l.run().Gate().Checks {
		if check.RedBefore && l.run().Subject() == run.Review {
			l.Journal.WarnUntil(run.WhenReopened, "This check was already red before any fix, so it cannot vouch for one: "+check.Command)
		}
	}
	return nil
}

// baseline tries the checks without the run's edits, where that decides what a red one means.
func (l Loop) baseline(ctx context.Context, checked run.Checked) ([]result.Check, error) {
	current := l.run()
	switch {
	case checked.Commit == current.Origin() && !current.Build().BaseSettled:
		return checked.Checks, current.RefuseRedBase(checked.Checks) // A follow-up that only fixes has no coder's step to try its base in.
	case checked.Commit == current.Origin():
		return checked.Checks, nil
	case !current.NeedsBaseline(checked.Checks):
		return nil, nil
	}
	// All of them, since one check may need what another has built.
	before, err := l.in.Check(ctx, current.Origin())
	if err != nil {
		return nil, err
	}
	ofTheRed := slices.DeleteFunc(slices.Clone(before), func(old result.Check) bool {
		return !slices.ContainsFunc(run.Red(checked.Checks), func(now result.Check) bool { return now.Command == old.Command })
	})
	if err := current.RefuseRedBase(ofTheRed); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(ofTheRed, func(old result.Check) bool { return old.Passed }) {
		return before, l.setUpForFixer(ctx)
	}
	return before, nil
}

// setUpForFixer gives the workspace the head's dependencies again, after it has had those from before the run's edits.
func (l Loop) setUpForFixer(ctx context.Context) error {
	err := l.in.Prepare(ctx)
	if err != nil && fault.From(err).Kind == fault.Setup {
		return nil // The fixer can read and edit without them.
	}
	return err
}
