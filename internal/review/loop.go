// Package review is the cross-review loop: review, cross-examine, prove, triage, fix, and again.
package review

import (
	"context"

	"twofold/internal/agent"
	"twofold/internal/calls"
	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/workspace"
)

// Means is what a review works with.
type Means struct {
	Journal    Journal
	Repo       git.Repo
	Agents     Agents
	Workspaces Workspaces
	Refusals   Refusals
}

// Journal is the run that is reviewed.
type Journal interface {
	Run() run.Run
	Apply(...run.Change) error
	// Dir is the run's directory, which gets the round files.
	Dir() string
	Emit(event.Event)
	Say(line string)
	Note(line string)
	Warn(line string)
	WarnUntil(expiry run.Expiry, line string)
}

// Agents calls the reviewers, QA, the provers and the fixer.
type Agents interface {
	Capabilities(config.Seat) agent.Capabilities
	Setting(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting
	KeyFor(calls.Question) (string, error)
	ReadOnly(ctx context.Context, in calls.Place, ask func() error) error
	Review(context.Context, calls.Question) (protocol.ReviewAnswer, error)
	Examine(context.Context, calls.Question) (protocol.ExamineAnswer, error)
	Reply(context.Context, calls.Question) (protocol.ReplyAnswer, error)
	QA(context.Context, calls.Question) (protocol.QAAnswer, error)
	Work(context.Context, calls.Question) (protocol.WorkAnswer, error)
}

// Workspaces has the worktrees of the provers and the readers.
type Workspaces interface {
	Open(ctx context.Context, name string, at git.ID) (*workspace.Workspace, error)
	Drop(ctx context.Context, name string) error
}

// Refusals has a fixer mend what a commit hook refuses.
type Refusals interface {
	Enter(ctx context.Context, in *workspace.Workspace, failure error) error
	Mend(ctx context.Context, in *workspace.Workspace, guarded []string) error
}

// Loop reviews what one workspace holds. Its next step always follows from the stored state,
// so resuming is no special case.
type Loop struct {
	Means
	in    *workspace.Workspace
	stage issue.Stage
}

// NewLoop returns a stage's loop, in the worktree that has the plan or the run's branch.
func NewLoop(with Means, stage issue.Stage, in *workspace.Workspace) Loop {
	return Loop{Means: with, in: in, stage: stage}
}

// Finish returns nil once the workspace's head has passed, after the one round of --no-fix, or when a revision is to be coded.
// Every other exit is a *run.Stop or a failure.
func (l Loop) Finish(ctx context.Context) (err error) {
	for err == nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		guide, warnings := l.findGuide()
		for _, warning := range warnings {
			l.Journal.Warn(warning)
		}
		move := l.run().NextInLoop(guide != nil)
		switch move.Due {
		case run.DueDetection:
			err = l.detect(ctx)
		case run.DueChecks:
			err = l.checkUnlessWaived(ctx)
		case run.DueNewRound:
			err = l.Journal.Apply(run.RoundBegan{})
		case run.DueRound:
			err = l.round(ctx, guide != nil)
		case run.DueDropMerge:
			err = l.dropMerge(ctx)
		case run.DueDropRound:
			err = l.dropRound(ctx)
		case run.DueRevision:
			return l.Journal.Apply(run.RevisionBegan{})
		case run.DueNewFix:
			err = l.beginFix(guide != nil)
		case run.DueFix:
			err = l.fix(ctx, guide)
		case run.DueStop:
			return move.Stop
		case run.DuePass:
			return nil
		}
	}
	return err
}

func (l Loop) run() run.Run { return l.Journal.Run() }

func (l Loop) progress() run.Loop { return l.run().Loop(l.stage) }

func (l Loop) enter(phase event.Phase, round int) {
	l.Journal.Emit(event.Entered{Phase: phase, Round: round})
}

// announce tells of each issue that is new since an earlier moment of the run, or in another state.
func (l Loop) announce(since run.Run) {
	earlier := since.Issues()
	for i, one := range l.run().Issues() {
		if i >= len(earlier) || earlier[i].State != one.State {
			l.Journal.Emit(event.Settled{Issue: one})
		}
	}
}
