package task

import (
	"context"
	"errors"
	"fmt"

	"twofold/internal/conflict"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/plan"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// integrate takes a coded subtask one step towards the branch: it resolves a conflict or a hook's refusal, meets one, or commits.
func (j job) integrate(ctx context.Context) error {
	if waiting := j.subtask().Conflict; waiting != nil {
		return j.resolve(ctx, *waiting)
	}
	if j.subtask().Refusal.Waits() {
		return j.mend(ctx)
	}
	main, err := j.awaitMain()
	if err != nil {
		return err
	}
	j.landing.Lock()
	defer j.landing.Unlock()
	if j.subtask().Replay || j.in.Head() != main.Head() {
		err := j.replayOn(ctx, main.Head())
		if err != nil || j.subtask().Conflict != nil {
			return err
		}
	}
	commit, err := j.in.CommitAs(ctx, j.messageOf(j.subtask()))
	if err != nil {
		return j.Refusals.Enter(ctx, j.in, err)
	}
	if err := main.MoveTo(ctx, commit, run.SubtaskCommitted{ID: j.id, Commit: commit}); err != nil {
		return err
	}
	j.Journal.Say("Committed " + commit.Short() + " " + text.Line(plan.Headline(j.subtask().Description), 72))
	return nil
}

// mend holds no lock: other subtasks go on landing while the fixer works.
func (j job) mend(ctx context.Context) error {
	if err := j.awaitBase(); err != nil {
		return err // The hook may run the checks, and no fixer is paid for a red base.
	}
	if err := j.Refusals.Mend(ctx, j.in, nil); err != nil {
		return err
	}
	return j.captureAgain(ctx, workspace.KeepEndings) // The hook may have asked for other line endings.
}

// replayOn applies the subtask's work on top of what others have committed meanwhile.
func (j job) replayOn(ctx context.Context, tip git.ID) error {
	if err := j.Journal.Apply(run.ReplayBegan{ID: j.id}); err != nil {
		return err
	}
	return j.in.Replay(ctx, j.subtask().Work, tip, func(clash run.Clash) run.Change {
		return run.Replayed{ID: j.id, Onto: tip, Clash: clash}
	})
}

const subtaskMeeting = "The first side of each conflict is what other subtasks of this task have committed (see `git log`). The second is this subtask:\n"

// resolve holds no lock: other subtasks go on landing while the fixer works.
func (j job) resolve(ctx context.Context, waiting run.Conflict) error {
	// The fixer may run the checks, whose files must be known by then.
	if err := j.awaitBase(); err != nil {
		return err
	}
	err := j.Conflicts.Resolve(ctx, j.in, waiting, subtaskMeeting+j.subtask().Description)
	if unresolved, stands := errors.AsType[*conflict.UnresolvedError](err); stands {
		return fault.New(fault.Conflict, fmt.Sprintf("the subtask %q conflicts with another, and %s", j.id, unresolved.Why),
			conflict.ByHand(j.in)+" and resume, or just resume to have the fixer try again")
	}
	if err != nil {
		return err
	}
	return j.captureAgain(ctx, workspace.UndoStraySwaps)
}
