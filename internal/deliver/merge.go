package deliver

import (
	"context"
	"fmt"

	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// byMerge merges the change into its branch. If that has moved, the run goes back to be judged with it.
type byMerge struct{}

func (byMerge) Phases() []event.Phase { return []event.Phase{event.PhaseMerge} }

func (byMerge) Lacks(ctx context.Context, repo git.Repo, finished run.Run, tip git.ID) (string, error) {
	why := fmt.Sprintf("it has commits that %s lacks", finished.Into())
	into, err := repo.Tip(ctx, finished.Into())
	if err != nil || into == "" {
		return why, err
	}
	merged, err := repo.Contains(ctx, into, tip)
	if merged {
		return "", nil
	}
	return why, err
}

func (byMerge) Deliver(ctx context.Context, with Means) error {
	with.Journal.Emit(event.Entered{Phase: event.PhaseMerge})
	main, err := with.Workspaces.Main(ctx)
	if err != nil {
		return err
	}
	m := merger{Means: with, main: main, into: with.Journal.Run().Into()}
	if err := with.Turns.TakeTurn(ctx); err != nil {
		return err
	}
	if conflict := m.run().Delivery().Conflict; conflict != nil {
		return m.resolve(ctx, *conflict)
	}
	for m.run().Next() == run.StepDeliver && m.run().Delivery().Conflict == nil {
		if err := m.advance(ctx); err != nil {
			return err
		}
	}
	return nil
}

// merger is one attempt at a merge.
type merger struct {
	Means
	main *workspace.Workspace
	into git.Branch
}

func (m merger) run() run.Run { return m.Journal.Run() }

func (m merger) advance(ctx context.Context) error {
	base := m.run().Base()
	quotedInto := text.ShellWord(string(m.into))
	tip, err := m.Repo.Tip(ctx, m.into)
	switch {
	case err != nil:
		return err
	case tip == "":
		return m.stuck(fmt.Sprintf("the branch %s is gone", m.into), fmt.Sprintf("make it again (`git branch %s %s`)", quotedInto, base.Short()))
	case m.run().Delivery().Landing != nil:
		return m.finishLanding(ctx, tip)
	}
	merged, err := m.Repo.Contains(ctx, tip, m.main.Head())
	switch {
	case err != nil:
		return err
	case merged:
		return m.Journal.Apply(run.Delivered{})
	case m.hasLandedInPlaceOfTrial(ctx, tip):
		return m.main.MoveTo(ctx, m.run().Trial().Merge, run.TrialReplaced{})
	case tip == base:
		return m.land(ctx, tip)
	}
	grew, err := m.Repo.Contains(ctx, tip, base)
	switch {
	case err != nil:
		return err
	case !grew:
		return m.stuckOnRewrite(string(m.into), quotedInto, base)
	}
	return m.catchUp(ctx, tip)
}

// stuckOnRewrite is for a branch that no longer has the commit that the run built on.
func (m merger) stuckOnRewrite(branch, tip string, builtOn git.ID) error {
	return m.stuck(fmt.Sprintf("the history of %s was rewritten, and merging would bring back commits that were dropped from it", branch),
		fmt.Sprintf("run `git -C %s rebase --onto %s %s`", text.ShellWord(m.main.Dir()), tip, builtOn.Short()))
}
