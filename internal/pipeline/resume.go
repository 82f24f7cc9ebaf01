package pipeline

import (
	"context"
	"fmt"
	"slices"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/workspace"
)

// Resumption is what `twofold resume` may change about a run.
type Resumption struct {
	Flags run.FlagsGiven
	RedOK bool
	// Trust has the logins whose comments a revision takes though they have no write access.
	Trust []string
	// Reconfigure reads the config files again, which a run otherwise does only once.
	Reconfigure bool
}

// Resume goes on with a run. An error means that the run is as it was.
func (p Project) Resume(ctx context.Context, prefix string, with Resumption) (none result.Result, err error) {
	owner, err := p.own(ctx, prefix, func(r run.Run) bool { return !r.Outcome().Finished() })
	if err != nil {
		return none, err
	}
	defer owner.Release()
	stopped := owner.Run()
	if stopped.Outcome().Finished() {
		return stopped.Result(), nil
	}
	return p.goOn(ctx, owner, with, continuation{})
}

// continuation is what a person's command adds to a run as it goes on.
type continuation struct {
	// before is applied ahead of the settings, and after behind them.
	before, after []run.Change
	warnings      []string
}

// goOn records a command's changes in one write, and drives the run on. An error means that the run is as it was.
func (p Project) goOn(ctx context.Context, owner *store.Owner, with Resumption, adding continuation) (none result.Result, err error) {
	p, err = p.takeOver(ctx, owner.Run())
	if err != nil {
		return none, err
	}
	stopped, err := owner.Run().After(adding.before...)
	if err != nil {
		return none, err
	}
	settings, changes, err := p.amendments(ctx, stopped, with)
	if err != nil {
		return none, err
	}
	if stopped.Waits() == run.ForDecisions && len(adding.after) == 0 {
		err := owner.Apply(changes...)
		return owner.Run().Result(), err
	}
	changes = slices.Concat(adding.before, changes, []run.Change{run.Regranted{}}, adding.after, []run.Change{run.Resumed{}})
	notes, err := p.preflightAfter(ctx, owner.Run(), changes, settings)
	if err != nil {
		return none, err
	}
	if err := owner.Apply(changes...); err != nil {
		return none, err
	}
	d := p.driver(owner, settings)
	d.greet(true, "", slices.Concat(lasting(run.WhenReopened, adding.warnings), lasting(run.WhenReconfigured, notes)))
	return d.drive(ctx, p.guard(owner).Recover, d.followRemote, d.takeEdits), nil
}

// amendments returns what going on changes about a run, and its settings with the agents' keys.
func (p Project) amendments(ctx context.Context, stopped run.Run, with Resumption) (settings config.Config, changes []run.Change, err error) {
	changes = append(changes, run.Relocated{Checkout: p.Repo.Path})
	if with.Reconfigure {
		settings, changes, err = p.reconfigured(ctx, stopped, changes)
	} else {
		settings = stopped.Config()
		err = settings.RestoreEnv(p.UserFile, p.ConfigFile)
	}
	if with.RedOK {
		changes = append(changes, run.RedExcused{})
	}
	return settings, append(changes, with.Flags), err
}

func (p Project) reconfigured(ctx context.Context, stopped run.Run, changes []run.Change) (config.Config, []run.Change, error) {
	settings, err := p.settingsOf(ctx, stopped)
	if err != nil {
		return settings, nil, err
	}
	configuration := run.Configured{Config: settings, File: p.ConfigFile}
	commands, err := p.detected(ctx, stopped, configuration)
	return settings, append(changes, configuration, commands), err
}

// preflightAfter asks nothing of a run that only has to be delivered.
func (p Project) preflightAfter(ctx context.Context, stopped run.Run, changes []run.Change, settings config.Config) (notes []string, err error) {
	amended, err := stopped.After(changes...)
	if err != nil || amended.Passed() {
		return nil, err
	}
	return p.preflight(ctx, amended, settings)
}

// takeEdits deals with what a person did in the run's worktree while it was stopped.
func (d driver) takeEdits(ctx context.Context) error {
	stopped := d.run()
	if stopped.Next() == run.StepCleanUp || stopped.Next() == run.StepDone || stopped.Delivery().Landing != nil {
		return nil // It is too late to review them. They are kept when the worktree goes.
	}
	main, err := d.workspaces.Main(ctx)
	if err != nil {
		return err
	}
	if stopped.Subject() == run.ReadOnlyReview {
		return main.SetAsideStrayEdits(ctx)
	}
	if err := d.forgetEndedMerge(ctx, main); err != nil {
		return err
	}
	if err := d.loop(issue.StageChange, main).TakeEdits(ctx); err != nil {
		return err
	}
	return d.refuseSharedBranch(ctx, main)
}

// forgetEndedMerge lets a merge of the base that a person has concluded or aborted count as any edit by hand.
func (d driver) forgetEndedMerge(ctx context.Context, main *workspace.Workspace) error {
	if d.run().Delivery().Conflict == nil {
		return nil
	}
	waiting, err := main.IsMidMerge(ctx)
	if err != nil || waiting {
		return err
	}
	return d.owner.Apply(run.ClashForgotten{})
}

// refuseSharedBranch keeps a fix from moving the branch under another checkout, whose next commit would then undo it.
func (d driver) refuseSharedBranch(ctx context.Context, main *workspace.Workspace) error {
	if d.run().Passed() {
		return nil
	}
	branch := d.run().Branch()
	holder, held, err := d.project.Repo.HolderBeside(ctx, branch, main.Dir())
	if held {
		return fault.New(fault.Git, fmt.Sprintf("%s has yet to pass review, and is checked out in %s", branch, holder.Path), "switch to another branch there, then resume")
	}
	return err
}
