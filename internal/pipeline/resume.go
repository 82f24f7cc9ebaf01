package pipeline

import (
	"context"
	"fmt"
	"time"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/review"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/task"
)

// Resumption is what `twofold resume` may change about a run.
type Resumption struct {
	Flags
	RedOK bool
	// Reconfigure reads the config files again, which a run otherwise does only once.
	Reconfigure bool
}

// Resume goes on with a run. An error means that the run is as it was.
func (p Project) Resume(ctx context.Context, prefix string, with Resumption) (none result.Result, err error) {
	run, owner, err := p.own(ctx, prefix, func(run *store.Run) bool { return !run.Outcome.Finished() })
	if err != nil {
		return none, err
	}
	defer owner.Release()
	if run.Outcome.Finished() {
		return run.Result(), nil
	}
	if p, err = p.takeOver(ctx, run); err != nil {
		return none, err
	}
	if err := p.reconfigure(ctx, run, with); err != nil {
		return none, err
	}
	if run.Outcome == result.NeedsDecision && run.Undecided() > 0 {
		run.Reason = review.Undecided(run.Undecided())
		return run.Result(), owner.Save(run)
	}
	var notes []string
	if !run.Passed() {
		if notes, err = p.preflight(ctx, run); err != nil {
			return none, err
		}
	}
	grant(run)
	return p.carryOn(ctx, run, owner, notes, nil)
}

func (p Project) reconfigure(ctx context.Context, run *store.Run, with Resumption) error {
	if p.ConfigFile == "" {
		p.ConfigFile = run.ConfigFile
	}
	if with.Reconfigure {
		settings, err := p.settingsOf(ctx, run)
		if err != nil {
			return err
		}
		run.Config, run.ConfigFile, run.Gate.CheckedAt = settings, p.ConfigFile, ""
		if run.Gate.Checks = nil; run.Step == store.StepDeliver && run.Build != nil && run.Delivery == (store.Delivery{}) {
			run.Step = store.StepJudge
		}
		for _, worktree := range run.Worktrees {
			worktree.SetUpAt = ""
		}
		run.Limits = nil // The agents may have another account by now.
	} else if err := run.Config.RestoreEnv(p.UserFile, p.ConfigFile); err != nil {
		return err
	}
	if with.apply(run); with.Rounds > 0 {
		run.ActiveLoop().Limit = run.ActiveLoop().Rounds + with.Rounds
	}
	if with.RedOK && run.Build != nil {
		run.Build.BaseSettled = true
	}
	return nil
}

// grant gives a run back what it had used up, so that what a person has asked for can be made and reviewed.
func grant(run *store.Run) {
	switch loop := run.ActiveLoop(); run.Outcome {
	case result.MaxRounds:
		loop.Grant(run.Config.Rounds)
	case result.QAFailed:
		run.Gate.Retries = run.Config.QARetries
		loop.Grant(min(run.Config.Rounds, run.Config.QARetries))
	case result.NeedsDecision, result.NoSkill:
		loop.Grant(1)
	default:
		return
	}
	if len(run.Gate.Red()) > 0 {
		run.Gate.CheckedAt = "" // The cause may have been outside the tree.
	}
}

// carryOn drives a run that another process began. then, if set, follows taking in a person's edits.
func (p Project) carryOn(ctx context.Context, run *store.Run, owner *store.Owner, notes []string, then func(context.Context, *session.Session) error) (result.Result, error) {
	var stopped time.Time
	if run.Worktrees[0].Chore == "" {
		stopped = run.Updated // Otherwise a newer file may as well be a killed check's.
	}
	run.Outcome, run.Reason, run.Error = result.Running, "", nil
	if err := owner.Save(run); err != nil {
		return result.Result{}, err
	}
	s := p.session(run, owner)
	return drive(ctx, s, true, func(ctx context.Context) error {
		for _, note := range notes {
			s.Warn(note)
		}
		if err := takeEdits(ctx, s, stopped); err != nil || then == nil {
			return err
		}
		return then(ctx, s)
	}), nil
}

// takeEdits deals with what a person did in the run's worktree while it was stopped.
func takeEdits(ctx context.Context, s *session.Session, stopped time.Time) error {
	delivered := s.Run.Step == store.StepCleanUp || s.Run.Step == store.StepDone
	if delivered && !s.Run.Worktrees[0].Made {
		return nil
	}
	main, err := s.Main(ctx)
	if err != nil {
		return err
	}
	if !stopped.IsZero() {
		if err := main.RescueSince(ctx, stopped); err != nil {
			return err
		}
	}
	if delivered || s.Run.Delivery.Landing != nil || s.Run.NoFix() {
		return main.KeepAside(ctx, "someone working in "+main.Path)
	}
	if midMerge, err := task.MidMerge(ctx, s, main); midMerge || err != nil {
		return err
	}
	if err := review.OfChange(s, main).TakeEdits(ctx); err != nil || s.Run.Passed() {
		return err
	}
	// A fix would move the branch under that checkout, whose next commit would then undo it.
	holder, held, err := s.Repo.HolderBeside(ctx, s.Run.Branch, main.Path)
	if held {
		return fault.New(fault.Git, fmt.Sprintf("%s has yet to pass review, and is checked out in %s", s.Run.Branch, holder.Path), "switch to another branch there, then resume")
	}
	return err
}
