package deliver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// land makes the merge commit in the run's own worktree, so that the user's checkout
// only ever moves forward in one step and is never mid-merge.
func (m merger) land(ctx context.Context, tip git.ID) error {
	if err := m.checkRoom(ctx, tip); err != nil {
		return err
	}
	if err := m.main.PrepareForHooks(ctx); err != nil {
		return err
	}
	incoming, err := m.toMerge(ctx, tip)
	if err != nil {
		return err
	}
	err = m.main.Chore(ctx, func(git.Worktree) ([]run.Change, error) {
		commit, err := m.mergeCommit(ctx, tip, incoming)
		changes := []run.Change{run.LandingBegan{From: tip, To: commit, Began: time.Now()}}
		if incoming != m.main.Head() {
			changes = append(changes, run.TrialToBeReplaced{Merge: commit})
		}
		return changes, err
	})
	if err != nil {
		return m.stuckIfRefused(err)
	}
	return m.moveBranch(ctx)
}

// toMerge is the head or, where that is only a trial, the run's own commit before it, if merging that gives the very tree that was checked.
func (m merger) toMerge(ctx context.Context, tip git.ID) (git.ID, error) {
	head := m.main.Head()
	own := m.run().Trial().Own
	if own == "" {
		return head, nil
	}
	merged, conflicts, mergeErr := m.Repo.MergeTrees(ctx, tip, own)
	checked, treeErr := m.Repo.TreeOf(ctx, head)
	if len(conflicts) > 0 || merged != checked {
		own = head
	}
	return own, errors.Join(mergeErr, treeErr)
}

func (m merger) hasLandedInPlaceOfTrial(ctx context.Context, tip git.ID) bool {
	merge := m.run().Trial().Merge
	if merge == "" {
		return false
	}
	hasLanded, _ := m.Repo.Contains(ctx, tip, merge) // A commit that is gone has not.
	return hasLanded
}

func (m merger) stuckIfRefused(err error) error {
	refusal := fault.From(err)
	if _, isMessage := errors.AsType[*workspace.MessageRefusedError](err); isMessage {
		return run.Undeliverable(refusal.Message, refusal.Cure)
	}
	switch refusal.Kind {
	case fault.Git:
		return m.stuck(refusal.Message, "mend what git, the hook or commit signing objects to")
	case fault.Timeout:
		return m.stuck(refusal.Message, "unlock your signing key or mend the hook")
	}
	return err
}

// checkRoom refuses if the merge would touch what the user is in the middle of.
func (m merger) checkRoom(ctx context.Context, tip git.ID) error {
	holder, held, err := m.Repo.Holder(ctx, m.into)
	if err != nil || !held {
		return err
	}
	if _, err := os.Stat(holder.Path); err != nil {
		return m.stuck(fmt.Sprintf("%s is checked out in %s, which is not there", m.into, holder.Path), "bring that directory back, or run `git worktree prune`")
	}
	operation, err := holder.Operation(ctx)
	if err != nil {
		return err
	}
	if operation != "" {
		return m.stuck(fmt.Sprintf("a %s is under way in %s", operation, holder.Path), "finish or abort it")
	}
	overlap, err := m.editsInTheWay(ctx, holder, tip)
	if err != nil || len(overlap) == 0 {
		return err
	}
	return m.stuck(fmt.Sprintf("the merge would overwrite your uncommitted edits to %s in %s", text.List(overlap), holder.Path), "commit them or move them away")
}

func (m merger) editsInTheWay(ctx context.Context, holder git.Dir, tip git.ID) ([]string, error) {
	edits, err := holder.Edits(ctx)
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	edited := map[string]bool{}
	for _, edit := range edits {
		edited[edit.Path] = true
	}
	changes, err := m.Repo.Changes(ctx, tip, m.main.Head())
	return slices.DeleteFunc(git.Paths(changes), func(file string) bool { return !edited[file] }), err
}

func (m merger) mergeCommit(ctx context.Context, tip, incoming git.ID) (git.ID, error) {
	commit, err := m.main.MergeInto(ctx, tip, incoming, mergeMessage(m.run()))
	if err != nil {
		return "", err
	}
	changes, err := m.Repo.Changes(ctx, m.main.Head(), commit)
	if err != nil || len(changes) == 0 {
		return commit, err
	}
	return "", m.stuck("a hook changed "+text.List(git.Paths(changes))+" in the merge commit, which is then not what passed", "have the hook leave merges alone")
}

// moveBranch carries out the landing that is on record. The next step sees that the branch contains the change.
func (m merger) moveBranch(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	landing := *m.run().Delivery().Landing
	holder, held, err := m.Repo.Holder(ctx, m.into)
	if err != nil {
		return err
	}
	var refusal error
	if held {
		refusal = m.fastForward(ctx, holder, landing.To)
	} else {
		refusal = m.Repo.MoveBranch(ctx, m.into, landing.From, landing.To)
	}
	if refusal != nil && fault.From(refusal).Kind == fault.Disk {
		return refusal // Files may be half written, so the landing stays on record.
	}
	now, tipErr := m.Repo.Tip(ctx, m.into)
	err = errors.Join(tipErr, m.Journal.Apply(run.LandingEnded{}))
	switch {
	case err != nil || now != landing.From:
		return err
	case refusal != nil:
		return m.stuck(refusal.Error(), "clear what is in the way")
	}
	return m.stuck("the branch did not move", "clear what is in the way")
}

// fastForward never moves another branch, whatever git's list of worktrees says.
func (m merger) fastForward(ctx context.Context, holder git.Dir, to git.ID) error {
	checkedOut, err := holder.CurrentBranch(ctx)
	if err != nil {
		return err
	}
	if checkedOut != m.into {
		return fmt.Errorf("%s is checked out somewhere, but not in %s", m.into, holder.Path)
	}
	return holder.FastForward(ctx, m.into, to)
}

// finishLanding completes a landing during which Twofold was killed.
func (m merger) finishLanding(ctx context.Context, tip git.ID) error {
	landing := *m.run().Delivery().Landing
	holder, held, err := m.Repo.Holder(ctx, m.into)
	if err != nil {
		return err
	}
	if !held {
		holder = m.main.Git()
	}
	if err := m.Repo.ClearLocksSince(ctx, holder, m.into, landing.Began); err != nil {
		return err
	}
	if tip != landing.From {
		return m.Journal.Apply(run.LandingEnded{})
	}
	if err := m.Journal.Apply(run.LandingBegan{From: landing.From, To: landing.To, Began: time.Now()}); err != nil {
		return err
	}
	if held {
		written, err := holder.FinishWriting(ctx, landing.From, landing.To)
		if err != nil {
			return err
		}
		if err := holder.Stage(ctx, written); err != nil {
			return err
		}
	}
	return m.moveBranch(ctx)
}
