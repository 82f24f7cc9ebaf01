package pipeline

import (
	"context"
	"errors"
	"os"
	"slices"

	"twofold/internal/deliver"
	"twofold/internal/event"
	"twofold/internal/issue"
	"twofold/internal/proc"
	"twofold/internal/result"
	"twofold/internal/review"
	"twofold/internal/run"
	"twofold/internal/task"
)

// action is something that a process does for its run.
type action func(context.Context) error

// drive does the preliminaries, and then whatever the run says is next, until it is done or stops.
func (d driver) drive(ctx context.Context, preliminaries ...action) result.Result {
	ctx = proc.WithOwner(ctx, d.owner.Dir())
	ctx, stopListening := d.owner.UntilStopped(ctx)
	defer stopListening()
	// Any step may be the first to move the branch, and a killed git may have left it locked.
	d.project.Repo.ClearBranchLock(d.run().Branch())
	err := d.advanceToEnd(ctx, preliminaries)
	d.turn.giveUp()
	err = errors.Join(err, d.tidy())
	d.measure(ctx)
	saveErr := d.owner.Apply(run.Ended{Cause: err, Interrupted: ctx.Err() != nil})
	if err == nil && saveErr != nil {
		_ = d.owner.Apply(run.Ended{Cause: saveErr}) // What is not stored is not clean.
	}
	ended := d.run().Result()
	ended.Notify = d.run().Config().Notify
	d.owner.Emit(event.Finished{Outcome: ended.Outcome, Reason: ended.Reason})
	return ended
}

func (d driver) advanceToEnd(ctx context.Context, preliminaries []action) error {
	for _, do := range preliminaries {
		if err := do(ctx); err != nil {
			return err
		}
	}
	for d.run().Next() != run.StepDone {
		if err := d.advance(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (d driver) advance(ctx context.Context) error {
	switch d.run().Next() {
	case run.StepPlan, run.StepCode:
		return task.Build(ctx, d.forTask())
	case run.StepJudge:
		return d.judge(ctx)
	case run.StepDeliver:
		return d.deliver(ctx)
	default:
		d.turn.giveUp()
		return d.cleanUp(ctx)
	}
}

func (d driver) judge(ctx context.Context) error {
	main, err := d.workspaces.Main(ctx)
	if err != nil {
		return err
	}
	if err := d.loop(issue.StageChange, main).Finish(ctx); err != nil || d.run().Next() != run.StepJudge {
		return err
	}
	return d.owner.Apply(run.Passed{})
}

func (d driver) deliver(ctx context.Context) error {
	if bases := d.project.shared.bases; bases != nil {
		bases.Learn(ctx, d.project.Repo, d.run())
	}
	return deliver.For(d.run().Route()).Deliver(ctx, d.forDelivery())
}

// greet sends the first events. line may be empty.
func (d driver) greet(resumed bool, line string, warnings []run.Noted) {
	current := d.run()
	d.owner.Emit(event.Started{Run: current.ID(), Title: current.Title(), Resumed: resumed, Phases: phasesOf(current), Spent: current.Spent()})
	if line != "" {
		d.owner.Say(line)
	}
	for _, warning := range warnings {
		d.owner.WarnUntil(warning.Until, warning.Line)
	}
	if current.Subject() == run.Task && len(current.PossibleCommands().Checks) == 0 {
		// The summary says it only if it is still so: the change may add a project.
		d.owner.Emit(event.Noted{Text: run.NoChecks, Warning: true})
	}
}

// lasting makes notes of lines that hold until the same event.
func lasting(until run.Expiry, lines []string) (notes []run.Noted) {
	for _, line := range lines {
		notes = append(notes, run.Noted{Line: line, Until: until})
	}
	return notes
}

func phasesOf(current run.Run) []event.Phase {
	judging := []event.Phase{event.PhaseReview, event.PhaseExamine}
	fixing := []event.Phase{event.PhaseProve, event.PhaseFix}
	delivering := deliver.For(current.Route()).Phases()
	switch current.Subject() {
	case run.ReadOnlyReview:
		if current.Route() == run.ByComment {
			return slices.Concat(judging, delivering)
		}
		return judging
	case run.Review:
		return slices.Concat(judging, fixing, []event.Phase{event.PhaseChecks}, delivering)
	default:
		return slices.Concat([]event.Phase{event.PhasePlan, event.PhaseCode, event.PhaseChecks}, judging, fixing, delivering)
	}
}

// tidy removes what is only of use while a process drives the run.
func (d driver) tidy() error {
	current := d.run()
	if !current.KeepsRounds() {
		review.RemoveRoundFiles(d.owner.Dir())
	} else if current.Loop(current.Stage()).Rounds > 0 {
		d.owner.Note("The round files are kept in " + d.owner.Dir())
	}
	_ = os.RemoveAll(current.ScratchDir())
	if !d.project.Store.LiveBeside(current.ID()) {
		d.agents.Tidy()
	}
	return d.workspaces.SettleDoubts()
}
