package workspace

import "context"

// clearForNext readies a borrowed worktree for another run, once its work has been kept. It says whether that worked.
func (w *Workspace) clearForNext(ctx context.Context) bool {
	// A submodule is a repository of its own, with more state than a spare can vouch for.
	if w.spare == nil || w.openErr != nil || w.tree.HasSubmodules() {
		return false
	}
	w.spare.preparation = w.lastingPreparation()
	now, err := stampsBelow(w.Dir())
	return err == nil && w.spare.forgetGitState() == nil && w.spare.renew(ctx, now, w.spare.commit) == nil
}

// lastingPreparation is zero unless setup ran to its end, and made nothing but dependencies.
func (w *Workspace) lastingPreparation() preparation {
	record := w.record()
	if record.SetUpAt == "" || w.ledger.Spoilt || w.ledger.ChangedTracked || !w.ledger.hasOnlyDependencies() {
		return preparation{}
	}
	lasting := preparation{
		recipe:  recipe{copy: w.run().Config().Copy, setup: w.ledger.Commands},
		ledger:  ledger{Commands: w.ledger.Commands},
		setUpAt: record.SetUpAt,
	}
	if lasting.recipe.equals(recipe{}) {
		return preparation{}
	}
	for name, known := range w.ledger.Files {
		if known.Maker.provides() {
			lasting.ledger.enter(name, known.Stamp, known.Maker)
		}
		if known.Maker.provides() && isListed(record.Provided, name) {
			lasting.provided = append(lasting.provided, storable(name))
		}
	}
	return lasting
}

// giveBack hands a cleared worktree to the queue. Another run gets it only once this one's record has let go of it.
func (w *Workspace) giveBack(ctx context.Context) error {
	if err := w.set.deeds().Give(w.Dir(), w.spare.shelf); err != nil {
		return err
	}
	if err := w.forget(); err != nil {
		return err
	}
	surplus := w.set.Spares.takeBack(w.spare)
	if surplus == nil {
		return nil
	}
	now, _ := stampsBelow(surplus.tree.Path)
	unused := &Workspace{set: w.set, tree: surplus.tree}
	if err := unused.takeOut(otherWork, surplus.lateEdits(now)); err != nil {
		return err
	}
	if err := w.set.Repo.RemoveWorktree(ctx, surplus.tree); err != nil {
		return err
	}
	return surplus.shelf.Remove(surplus.tree.Path)
}
