package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"

	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/proc"
	"twofold/internal/result"
	"twofold/internal/review"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/task"
	"twofold/internal/text"
)

// drive takes a run through its steps until it is done or stops. prepare comes first.
func drive(ctx context.Context, s *session.Session, resumed bool, prepare func(context.Context) error) result.Result {
	ctx = proc.WithOwner(ctx, s.Owner.Dir())
	s.Emit(event.Started{Run: s.Run.ID, Title: s.Run.Title, Resumed: resumed, Phases: phasesOf(s.Run), Spent: s.Run.Spent()})
	err := prepare(ctx)
	for err == nil && s.Run.Step != store.StepDone {
		err = advance(ctx, s)
	}
	tidy(s)
	if saveErr := s.Update(func() { conclude(ctx, s.Run, err) }); saveErr != nil && err == nil {
		conclude(ctx, s.Run, saveErr)
	}
	told := s.Run.Result()
	told.Notify = s.Run.Config.Notify
	return told
}

func advance(ctx context.Context, s *session.Session) error {
	switch s.Run.Step {
	case store.StepPlan, store.StepCode:
		return task.Build(ctx, s)
	case store.StepJudge:
		return judge(ctx, s)
	case store.StepDeliver:
		if s.Run.Build == nil {
			return review.HandBack(ctx, s)
		}
		return task.Merge(ctx, s)
	case store.StepCleanUp:
		return cleanUp(ctx, s)
	}
	return fault.New(fault.State, fmt.Sprintf("the run is at the unknown step %q", s.Run.Step), "upgrade Twofold")
}

func judge(ctx context.Context, s *session.Session) error {
	main, err := s.Main(ctx)
	if err != nil {
		return err
	}
	if err := review.OfChange(s, main).Finish(ctx); err != nil {
		return err
	}
	if s.Run.Target != nil && len(s.Run.Config.Checks) == 0 && s.Run.Head() != s.Run.Target.Snapshot {
		s.Note("There are no checks, so the fixes were reviewed but not tested.")
	}
	return s.Update(func() { s.Run.Step = store.StepDeliver })
}

func phasesOf(run *store.Run) []event.Phase {
	switch {
	case run.NoFix():
		return []event.Phase{event.PhaseReview, event.PhaseExamine}
	case run.Build == nil:
		return []event.Phase{event.PhaseReview, event.PhaseExamine, event.PhaseProve, event.PhaseFix, event.PhaseChecks, event.PhaseHandBack}
	}
	return []event.Phase{event.PhasePlan, event.PhaseCode, event.PhaseChecks, event.PhaseReview, event.PhaseExamine, event.PhaseProve, event.PhaseFix, event.PhaseMerge}
}

// tidy removes what is only of use while a process drives the run.
func tidy(s *session.Session) {
	if !s.Run.KeepRounds {
		review.RemoveRoundFiles(s.Owner.Dir())
	} else if s.Run.ActiveLoop().Rounds > 0 {
		s.Note("The round files are kept in " + s.Owner.Dir())
	}
	_ = os.RemoveAll(s.Run.ScratchDir())
	for name, one := range s.Agents {
		called := false
		for _, call := range s.Run.Calls {
			called = called || config.Seat(call.Agent).Agent() == name
		}
		if tidier, ok := one.(agent.Tidier); ok && called && !s.Store.LiveBeside(s.Run.ID) {
			tidier.Tidy(s.Repository())
		}
	}
}

// conclude turns how the run ended into its outcome. Only a run that is done can be clean.
func conclude(ctx context.Context, run *store.Run, err error) {
	err = session.Gravest(err)
	stop, stopped := errors.AsType[*session.Stop](err)
	switch run.Error = nil; {
	case err == nil:
		run.Outcome, run.Reason = verdictOn(run)
	case ctx.Err() != nil:
		run.Outcome, run.Reason = result.Interrupted, "The run was interrupted. Everything is kept."
	case stopped:
		run.Outcome, run.Reason, run.Error = stop.Outcome, stop.Reason, stop.Problem
	default:
		run.Outcome, run.Reason, run.Error = result.Failed, "The run failed. Everything is kept.", fault.From(err)
	}
}

func verdictOn(run *store.Run) (result.Outcome, string) {
	switch {
	case run.NoFix():
		return verdictOnFindings(run)
	case run.Delivery.ForcedPast != "":
		return result.Forced, fmt.Sprintf("Delivered with --force, although the run had not passed (%s).", run.Delivery.ForcedPast)
	case run.Build == nil:
		return result.Clean, "Both sides signed off."
	case run.Delivery.Done:
		return result.Clean, fmt.Sprintf("QA and both sides signed off, and the change is merged into %s.", run.Into)
	}
	return result.Clean, fmt.Sprintf("QA and both sides signed off. The change waits on the branch %s.", run.Branch)
}

func verdictOnFindings(run *store.Run) (result.Outcome, string) {
	standing, failing := 0, 0
	for _, one := range run.Issues {
		if one.State == issue.Open || one.State == issue.NeedsDecision {
			if standing++; one.Severity.Rank() >= run.Target.FailOn.Rank() {
				failing++
			}
		}
	}
	switch {
	case failing > 0:
		return result.Findings, "The review left " + text.Count(standing, "issue") + " open or disputed."
	case standing > 0:
		return result.Clean, fmt.Sprintf("The review left %s open or disputed, none of them %s or worse.", text.Count(standing, "issue"), run.Target.FailOn)
	}
	return result.Clean, "Both sides signed off."
}
