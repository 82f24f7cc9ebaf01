package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/result"
	"twofold/internal/run"
)

// Prepare makes the workspace ready for an agent to build in: submodules, copied files and the setup commands.
// It leaves alone one in which an agent has unfinished work.
func (w *Workspace) Prepare(ctx context.Context) error {
	due, err := w.setupIsDue(ctx, w.Head())
	if err != nil || !due {
		return err
	}
	if w.hasNothingToSetUp(w.Head()) {
		return w.set.Journal.Apply(run.SetUp{Worktree: w.name, At: w.Head()})
	}
	if disturbed, _, err := w.Disturbed(ctx); err != nil || disturbed {
		return err
	}
	all, err := w.survey(ctx)
	if err != nil {
		return err
	}
	return w.chore(ctx, run.ChoreCommands, func(git.Worktree) ([]run.Change, error) {
		failure := w.set.Guard.Around(ctx, func(env []string) error { return w.setUp(ctx, w.Head(), all, env) })
		_, err := w.settleCommands(context.WithoutCancel(ctx), w.Head(), false)
		if _, isBroken := errors.AsType[*setupError](failure); isBroken && w.isCoders() && w.Head() != w.run().Origin() {
			// An earlier subtask may be only half of what the build needs. The checks will tell.
			w.set.Journal.Say("A coder goes on without `setup`, which fails on the work so far")
			failure = nil
		}
		return nil, errors.Join(failure, err)
	})
}

func (w *Workspace) isCoders() bool { return slices.Contains(w.run().CoderWorktrees(), w.name) }

func (w *Workspace) setupCommands(commit git.ID) []string {
	commands := slices.Clone(w.run().CommandsAt(commit).Setup)
	if w.isCoders() {
		for _, spare := range w.run().SpareSetup() {
			commands = append(commands, "("+spare+") || true")
		}
	}
	return commands
}

func (w *Workspace) hasNothingToSetUp(commit git.ID) bool {
	return len(w.setupCommands(commit)) == 0 && len(w.run().Config().Copy) == 0 && len(w.ledger.Files) == 0 && !w.ledger.Spoilt && !w.tree.HasSubmodules()
}

// setupIsDue is rule 2. What copy and setup made stands for another commit only if nobody has touched it,
// it is nothing but dependencies, and nothing that they follow from has changed.
func (w *Workspace) setupIsDue(ctx context.Context, commit git.ID) (bool, error) {
	setUpAt := w.record().SetUpAt
	commands := w.setupCommands(commit)
	isNew := func(command string) bool { return !slices.Contains(w.ledger.Commands, command) }
	switch {
	case setUpAt == "" || w.ledger.Spoilt || slices.ContainsFunc(commands, isNew):
		return true, nil
	case setUpAt == commit || w.hasNothingToSetUp(commit):
		return false, nil
	case !w.ledger.hasOnlyDependencies():
		return true, nil
	}
	changes, err := w.tree.Changes(ctx, setUpAt, commit)
	if err != nil || slices.ContainsFunc(changes, func(c git.Change) bool { return c.Submodule }) {
		return true, err
	}
	if len(commands) == 0 {
		return false, nil
	}
	inputs := project.SetupInputs(w.tree.Files(ctx, commit), commands)
	return slices.ContainsFunc(git.Paths(changes), inputs.Has), nil
}

func (l ledger) hasOnlyDependencies() bool {
	for name, known := range l.Files {
		if known.Maker == bySetup && !known.Stamp.is(unix.S_IFDIR) && !isDependency(name) && !project.IsLockFile(name) && !project.IsCache(name) {
			return false
		}
	}
	return true
}

// setUp runs copy and setup as in a new worktree, which has the commit checked out and these files beside it.
func (w *Workspace) setUp(ctx context.Context, commit git.ID, beside files, env []string) error {
	if err := w.set.Journal.Apply(run.SetupUndone{Worktree: w.name}); err != nil {
		return err
	}
	// A person may have given a blocked coder a file. No check runs in a coder's worktree.
	isGift := func(f file) bool {
		_, replacesOurs := w.ledger.Files[f.name]
		return w.run().HoldsSubtask(w.name) && f.maker == bySomeone && !replacesOurs && !isDependency(f.name)
	}
	if err := w.remove(ctx, beside.where(func(f file) bool { return !isGift(f) })); err != nil {
		return err
	}
	w.ledger = ledger{}
	if err := w.tree.InitSubmodules(ctx, w.set.Repo.Path); err != nil {
		return fault.New(fault.Setup, "the submodules cannot be checked out: "+err.Error(), "run `git submodule update --init --recursive` in your checkout, then resume")
	}
	if err := w.copyIn(ctx); err != nil {
		return err
	}
	commands := w.setupCommands(commit)
	if err := w.runSetup(ctx, commit, commands, env); err != nil {
		enterErr := w.enterOutput(context.WithoutCancel(ctx), beside.where(isGift))
		return errors.Join(err, enterErr)
	}
	w.ledger.Commands = commands
	// Files that are not entered would pass for somebody's work.
	return w.enterSetup(context.WithoutCancel(ctx), commit, beside.where(isGift))
}

func (w *Workspace) copyIn(ctx context.Context) error {
	wanted, err := w.set.Repo.Untracked(ctx, w.run().Config().Copy)
	if err != nil || len(wanted) == 0 {
		return err
	}
	plan, err := project.PlanCopy(w.set.Repo.Path, w.Dir(), wanted)
	if err != nil {
		return err
	}
	names := plan.Names()
	// Litter is never committed anyway, and a copied node_modules would swell the state.
	secrets := slices.DeleteFunc(slices.Clone(names), project.IsLitter)
	if err := w.set.Journal.Apply(run.FilesProvided{Worktree: w.name, Files: allStorable(secrets)}); err != nil {
		return err
	}
	err = plan.Make()
	for _, name := range names {
		if now, missing := stampOf(filepath.Join(w.Dir(), name)); missing == nil {
			w.ledger.enter(name, now, byCopy)
		}
	}
	return errors.Join(err, w.saveLedger())
}

func (w *Workspace) runSetup(ctx context.Context, commit git.ID, commands, env []string) error {
	for _, command := range commands {
		outcome, err := w.shell(ctx, "setup", command, env)
		if err != nil {
			return err
		}
		if !outcome.Passed {
			return &setupError{outcome, fault.New(fault.Setup, fmt.Sprintf("setup failed: %s\n%s", command, outcome.Output), w.setupCure(commit))}
		}
	}
	return nil
}

// enterSetup records what a setup that has worked made, and leads its links away from the user's checkout.
func (w *Workspace) enterSetup(ctx context.Context, commit git.ID, gifts files) error {
	made, err := w.appeared(ctx, gifts)
	if err != nil {
		return err
	}
	if links := made.where(func(f file) bool { return f.stamp.is(unix.S_IFLNK) }); len(links) > 0 {
		if err := project.Rehome(w.set.Repo.Path, w.Dir(), links.names()); err != nil {
			return err
		}
		if made, err = w.appeared(ctx, gifts); err != nil {
			return err
		}
	}
	status, err := w.status(ctx)
	if err != nil {
		return err
	}
	var provided []string
	for _, edit := range status.Edits {
		if edit.Untracked {
			provided = append(provided, edit.Path)
		} else if commit != w.run().Origin() || !project.IsLockFile(edit.Path) {
			w.ledger.ChangedTracked = true
		}
	}
	return w.enter(made, bySetup, run.FilesProvided{Worktree: w.name, Files: allStorable(provided)}, run.SetUp{Worktree: w.name, At: commit})
}

// setupError is a setup command that ran and failed.
type setupError struct {
	outcome result.Check
	cause   error
}

func (e *setupError) Error() string { return e.cause.Error() }
func (e *setupError) Unwrap() error { return e.cause }

func (w *Workspace) setupCure(commit git.ID) string {
	const cure = "mend the cause and resume; after changing `setup` or `copy` in the config, add --reconfigure"
	current := w.run()
	if current.Subject() != run.Task || commit == current.Base() || len(current.Commands().Relock) > 0 {
		return cure
	}
	return "if the change altered the dependencies but not the lock file, set `relock` and resume with --reconfigure, or install them in " +
		current.PathOf(current.ID()) + " and resume\notherwise " + cure
}
