package review

import (
	"cmp"
	"context"

	"twofold/internal/change"
	"twofold/internal/event"
	"twofold/internal/git"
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

// check runs the project's checks on the head. In a review, one that is red is also tried on the user's own work.
func (l Loop) check(ctx context.Context) (err error) {
	l.enter(event.PhaseChecks, l.progress().Rounds+1)
	checked := run.Checked{Commit: l.in.Head()}
	checked.Checks, err = l.in.Check(ctx, checked.Commit)
	if err != nil {
		return err
	}
	checked.Baseline = checked.Checks
	if origin := l.run().Origin(); checked.Commit != origin && l.run().NeedsBaseline(checked.Checks) {
		// All of them, since one check may need what another has built.
		checked.Baseline, err = l.in.Check(ctx, origin)
		if err != nil {
			return err
		}
	}
	if err := l.Journal.Apply(checked); err != nil {
		return err
	}
	for _, check := range l.run().Gate().Checks {
		if check.RedBefore {
			l.Journal.Warn("This check was already red before any fix, so it cannot vouch for one: " + check.Command)
		}
	}
	return nil
}
