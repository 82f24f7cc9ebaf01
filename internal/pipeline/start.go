package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"twofold/internal/config"
	"twofold/internal/memory"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
)

// opening is what a new run starts with, beside its order.
type opening struct {
	// name gives the words of the run's id.
	name  string
	files []string
	// flags are laid over each other, the weakest first.
	flags []run.Change
	// line says what is worked on.
	line     string
	warnings []run.Noted
	// isFresh keeps a review from building on an earlier one.
	isFresh bool
}

// draft is a run that has all that it needs but a name and a place. Nothing of it is stored.
type draft struct {
	run run.Run
	// settings has the agents' keys, which a run does not store.
	settings config.Config
	memory   []memory.Entry
	warnings []run.Noted
	// recalled says what came of an earlier review of the same change.
	recalled string
}

func (p Project) draft(ctx context.Context, ordered run.Run, with opening) (made draft, err error) {
	made.settings, err = p.settingsOf(ctx, ordered)
	if err != nil {
		return made, err
	}
	configuration := run.Configured{Config: made.settings, File: p.ConfigFile}
	commands, err := p.detected(ctx, ordered, configuration)
	if err != nil {
		return made, err
	}
	made.run, err = ordered.After(append([]run.Change{configuration, commands}, with.flags...)...)
	if err != nil {
		return made, err
	}
	made.warnings = with.warnings
	remembered, unreadable := p.Memory().All()
	if unreadable != nil {
		made.warnings = append(made.warnings, run.Noted{Line: "The memory was not used: " + unreadable.Error(), Until: run.WhenReconfigured})
	}
	made.memory = memory.Relevant(remembered, ordered.Task(), with.files)
	if ordered.Subject() != run.Task && !with.isFresh {
		made.run, made.recalled, err = p.recall(ctx, made.run)
	}
	return made, err
}

// start stores a run that can begin, and drives it.
func (p Project) start(ctx context.Context, ordered run.Run, with opening) (none result.Result, err error) {
	made, err := p.draft(ctx, ordered, with)
	if err != nil {
		return none, err
	}
	notes, err := p.preflight(ctx, made.run, made.settings)
	if err != nil {
		return none, p.withPassedOverConfig(ctx, made.run, err)
	}
	beginning, err := p.beginning(with.name)
	if err != nil {
		return none, err
	}
	beginning.Memory = made.memory
	started, err := made.run.After(beginning)
	if err != nil {
		return none, err
	}
	owner, err := p.Store.Own(ctx, started.ID())
	if err != nil {
		return none, err
	}
	defer owner.Release()
	if err := owner.Create(started); err != nil {
		return none, errors.Join(err, owner.Delete())
	}
	if err := p.listReview(started, with.isFresh); err != nil {
		return none, errors.Join(err, owner.Delete())
	}
	d := p.driver(owner, made.settings)
	d.greet(false, with.line, slices.Concat(made.warnings, lasting(run.WhenReconfigured, notes)))
	if made.recalled != "" {
		owner.Note(made.recalled)
	}
	return d.drive(ctx), nil
}

// beginning names a run, and gives it its places.
func (p Project) beginning(name string) (run.Started, error) {
	root, err := p.worktreeRoot()
	if err != nil {
		return run.Started{}, err
	}
	cache, err := p.cacheDir()
	return run.Started{ID: store.NewID(name), At: time.Now(), Checkout: p.Repo.Path, WorktreeRoot: root, CacheDir: cache}, err
}
