package review

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"twofold/internal/change"
	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/session"
)

// hasChecks says whether the project's checks apply to what this loop reviews.
func (l *Loop) hasChecks() bool {
	return l.stage == issue.StageChange && !l.Run.NoFix() && len(l.Run.Config.Checks) > 0
}

// hasQA says whether there is a task for QA to judge the change against.
func (l *Loop) hasQA() bool { return l.stage == issue.StageChange && l.Run.Build != nil }

func (l *Loop) qaOpen() bool { return l.hasQA() && l.Run.Gate.QAOpen }

func (l *Loop) red() []result.Check {
	if !l.hasChecks() {
		return nil
	}
	return l.Run.Gate.Red()
}

// checksDue says whether the head has yet to be checked: always for a task, and for a review after a fix.
// Only a review of documents whose fixes touched nothing else goes without.
func (l *Loop) checksDue(ctx context.Context) (bool, error) {
	gate := l.Run.Gate
	switch {
	case !l.hasChecks() || gate.CheckedAt == l.in.Head():
		return false, nil
	case l.Run.Target == nil || len(gate.Red()) > 0:
		return true, nil
	}
	since := cmp.Or(gate.CheckedAt, l.Run.Target.Snapshot)
	if since == l.in.Head() {
		return false, nil
	}
	changes, err := l.in.Changes(ctx, since, l.in.Head())
	return l.state.Type == protocol.TypeCode || change.HasCode(git.Paths(changes)), err
}

// check runs the project's checks on the head.
func (l *Loop) check(ctx context.Context) error {
	l.enter(event.PhaseChecks, l.state.Rounds+1)
	checks, err := l.in.Check(ctx, l.in.Head(), l.Run.Config.Checks)
	if err != nil {
		return err
	}
	wasGreen := map[string]bool{}
	maps.Copy(wasGreen, l.Run.Gate.WasGreen)
	if l.Run.Target != nil {
		if err := l.excuse(ctx, checks, wasGreen); err != nil {
			return err
		}
	}
	return l.Update(func() { l.Run.Gate.CheckedAt, l.Run.Gate.Checks, l.Run.Gate.WasGreen = l.in.Head(), checks, wasGreen })
}

// excuse marks the red checks that were red on the user's own work too.
func (l *Loop) excuse(ctx context.Context, checks []result.Check, wasGreen map[string]bool) (err error) {
	snapshot := l.Run.Target.Snapshot
	before := checks
	unexplained := func(check result.Check) bool {
		_, known := wasGreen[check.Command]
		return !check.Passed && !known
	}
	if l.in.Head() != snapshot && slices.ContainsFunc(checks, unexplained) {
		// All of them, since one check may need what another has built.
		if before, err = l.in.Check(ctx, snapshot, l.Run.Config.Checks); err != nil {
			return err
		}
	}
	for i, check := range checks {
		if _, known := wasGreen[check.Command]; !known {
			wasGreen[check.Command] = check.Passed || !slices.ContainsFunc(before, func(old result.Check) bool { return old.Command == check.Command && !old.Passed })
		}
		if checks[i].RedBefore = !check.Passed && !wasGreen[check.Command]; checks[i].RedBefore {
			l.Warn("This check was already red before any fix, so it cannot vouch for one: " + check.Command)
		}
	}
	return nil
}

// qaDiffBytes is how much of the diff QA is handed. It can read the rest itself.
const qaDiffBytes = 200 << 10

// qa has the whole change judged against the task.
func (r *round) qa(ctx context.Context) (err error) {
	whole := r.change
	if r.delta {
		if whole, err = change.Load(ctx, r.in.Dir, change.Span{From: r.state.From, To: r.in.Head(), Base: r.Run.Base}); err != nil {
			return err
		}
	}
	diff, omitted := whole.Excerpt(qaDiffBytes, func(string) bool { return true })
	data := prompt.QA{
		Setting: r.Setting(ctx, r.kind, whole.Files), Base: string(r.Run.Base), Diff: diff, Checks: r.Run.Config.Checks,
		Omitted: slices.Concat(omitted, slices.Sorted(maps.Keys(whole.LeftOut))),
	}
	if earlier := r.Run.Gate.QA; earlier != nil {
		data.Earlier = earlier.Issues
	}
	answer, err := session.Call[protocol.QAAnswer](ctx, r.Session, session.Ask{
		Key: r.key("qa", nil), Label: "qa", Role: protocol.RoleQA, Seat: r.Run.Config.Roles.QA, In: r.in, Prompt: prompt.Render(data), Input: r.Input(),
	})
	r.qaAnswer = &answer
	return err
}
