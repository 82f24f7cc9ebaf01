package deliver

import (
	"context"
	"fmt"

	"twofold/internal/event"
	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/run"
)

// byPull pushes the commit that passed, and opens its pull request or brings that up to date.
// Each step first looks at what the forge has, so none is done twice, whenever the last attempt ended.
type byPull struct{}

func (byPull) Phases() []event.Phase { return []event.Phase{event.PhasePush} }

// Lacks goes by the forge's word, since a squash or a rebase leaves no trace of the branch's commits in the base.
func (byPull) Lacks(ctx context.Context, repo git.Repo, finished run.Run, tip git.ID) (string, error) {
	pull := finished.Pull()
	if pull.State != forge.Merged {
		return fmt.Sprintf("pull request %d is %s, and not merged", pull.Number, pull.State), nil
	}
	// A head that could not be fetched is not known to have anything.
	if isMerged, _ := repo.Contains(ctx, pull.MergedAt, tip); !isMerged {
		return fmt.Sprintf("it has commits that pull request %d was merged without", pull.Number), nil
	}
	return "", nil
}

func (byPull) Deliver(ctx context.Context, with Means) error {
	with.Journal.Emit(event.Entered{Phase: event.PhasePush})
	main, err := with.Workspaces.Main(ctx)
	if err != nil {
		return err
	}
	current := with.Journal.Run()
	client, err := with.Remotes.Forge(current.Pull().Address)
	if err != nil {
		return err
	}
	p := publisher{merger: merger{Means: with, main: main, into: current.Into()}, forge: client}
	if conflict := current.Delivery().Conflict; conflict != nil && current.Delivery().IsPushed {
		return p.resolvePushed(ctx, *conflict)
	} else if conflict != nil {
		return p.resolve(ctx, *conflict)
	}
	return p.publish(ctx)
}

// publisher is one attempt at a pull request.
type publisher struct {
	merger
	forge forge.Forge
}

func (p publisher) pull() run.Pull { return p.run().Pull() }

func (p publisher) publish(ctx context.Context) error {
	opened, err := p.findPull(ctx)
	switch {
	case err != nil:
		return err
	case opened.State == forge.Merged && opened.Commit == p.main.Head():
		return p.Journal.Apply(run.PullWritten{Number: opened.Number, URL: opened.URL}, run.Delivered{})
	case opened.State == forge.Merged:
		return run.Undeliverable(fmt.Sprintf("pull request %d was merged before this work was pushed", opened.Number),
			fmt.Sprintf("the branch %s has it: take what you need with `git cherry-pick`, then `twofold discard %s`", p.run().Branch(), p.run().ID()))
	case opened.State == forge.Closed:
		return p.stuck(fmt.Sprintf("pull request %d was closed", opened.Number), "reopen it")
	case opened.Number > 0 && p.run().IsRetargeted(opened.Into):
		return p.retarget(ctx, opened)
	}
	isPushed, err := p.push(ctx)
	if err != nil || !isPushed {
		return err
	}
	if err := p.describe(ctx, opened); err != nil {
		return err
	}
	if err := p.setStatus(ctx); err != nil {
		return err
	}
	if err := p.answer(ctx); err != nil {
		return err
	}
	p.Journal.Say("The pull request is " + p.pull().URL)
	return p.Journal.Apply(run.Answered{}, run.Delivered{})
}

// retarget follows a pull request to its new base. If that lacks the commit that the run began at, the change begins where the two part.
func (p publisher) retarget(ctx context.Context, opened forge.Pull) error {
	tip, err := p.fetchBranch(ctx, opened.Into)
	if err != nil {
		return err
	}
	base := p.run().Base()
	hasBase, err := p.Repo.Contains(ctx, tip, base)
	if err == nil && !hasBase {
		base, err = p.Repo.MergeBase(ctx, p.main.Head(), tip)
	}
	if err != nil {
		return err
	}
	if base == "" {
		return p.stuck(fmt.Sprintf("pull request %d now goes into %s, which has no commit in common with it", opened.Number, opened.Into),
			"give it its old base again, or in a shallow clone run `git fetch --unshallow`")
	}
	p.Journal.Say("The pull request now goes into " + string(opened.Into))
	return p.Journal.Apply(run.Retargeted{Into: opened.Into, Base: base})
}
