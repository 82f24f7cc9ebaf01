package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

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
}

// start stores a run that can begin, and drives it.
func (p Project) start(ctx context.Context, ordered run.Run, with opening) (none result.Result, err error) {
	settings, err := p.settingsOf(ctx, ordered)
	if err != nil {
		return none, err
	}
	configuration := run.Configured{Config: settings, File: p.ConfigFile}
	commands, err := p.detected(ctx, ordered, configuration)
	if err != nil {
		return none, err
	}
	configured, err := ordered.After(append([]run.Change{configuration, commands}, with.flags...)...)
	if err != nil {
		return none, err
	}
	notes, err := p.preflight(ctx, configured, settings)
	if err != nil {
		return none, err
	}
	beginning, err := p.beginning(with.name)
	if err != nil {
		return none, err
	}
	remembered, err := p.Memory().All()
	if err != nil {
		notes = append(notes, "The memory was not used: "+err.Error())
	}
	beginning.Memory = memory.Relevant(remembered, ordered.Task(), with.files)
	started, err := configured.After(beginning)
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
	d := p.driver(owner, settings)
	d.greet(false, with.line, slices.Concat(with.warnings, lasting(run.WhenReconfigured, notes)))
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
