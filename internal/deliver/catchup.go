package deliver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"twofold/internal/conflict"
	"twofold/internal/git"
	"twofold/internal/message"
	"twofold/internal/run"
	"twofold/internal/text"
)

// catchUp merges a moved base into the run's worktree.
func (m merger) catchUp(ctx context.Context, tip git.ID) error {
	// After --no-merge, a person may be trying the branch out.
	branch := m.run().Branch()
	holder, held, err := m.Repo.HolderBeside(ctx, branch, m.main.Dir())
	if err != nil {
		return err
	}
	if held {
		return m.stuck(fmt.Sprintf("%s has moved and must be merged into %s, which is checked out in %s", m.into, branch, holder.Path), "switch to another branch there")
	}
	m.Journal.Say(fmt.Sprintf("%s has moved: bringing it in", m.into))
	if err := m.main.PrepareForHooks(ctx); err != nil {
		return err
	}
	return m.main.Chore(ctx, func(tree git.Worktree) ([]run.Change, error) {
		clash, err := m.main.StartMerge(ctx, tip)
		if err != nil || len(clash.Files) > 0 {
			return []run.Change{run.BaseClashed{Incoming: tip, Clash: clash}}, err
		}
		moved, err := m.commitCleanMerge(ctx, tree, tip)
		return []run.Change{moved}, err
	})
}

// commitCleanMerge adds nothing to review, unless a hook has written in it or the base has moved the change's lines to another path.
func (m merger) commitCleanMerge(ctx context.Context, tree git.Worktree, tip git.ID) (moved run.BaseMoved, err error) {
	moved.Base = tip
	merged, err := tree.Stage(ctx, nil)
	if err != nil {
		return moved, err
	}
	moved.Head, err = m.commitCatchUp(ctx, nil)
	if err != nil {
		return moved, err
	}
	committed, err := m.Repo.TreeOf(ctx, moved.Head)
	if err != nil || committed != merged {
		return moved, err
	}
	before, beforeErr := m.Repo.Changes(ctx, m.run().Base(), m.main.Head())
	after, afterErr := m.Repo.Changes(ctx, tip, moved.Head)
	moved.NothingNew = isAmong(git.Paths(after), git.Paths(before))
	return moved, errors.Join(beforeErr, afterErr)
}

func isAmong(some, all []string) bool {
	slices.Sort(all)
	return !slices.ContainsFunc(some, func(one string) bool {
		_, found := slices.BinarySearch(all, one)
		return !found
	})
}

func (m merger) commitCatchUp(ctx context.Context, conflicts []string) (git.ID, error) {
	return m.main.CommitAs(ctx, message.CatchUp(string(m.into), string(m.run().Branch()), conflicts))
}

const baseMeeting = "The first side of each conflict is the change made for the task. The second is what others have committed since it began (see `git log HEAD..MERGE_HEAD`)."

// resolve has the fixer settle a conflict with the base. The whole change is then judged again.
func (m merger) resolve(ctx context.Context, waiting run.Conflict) error {
	delivery := m.run().Delivery()
	// A forced merge calls no agent: it stops once, and then takes what a person has resolved.
	if delivery.ForcedPast != "" && (waiting.Attempt == 0 || len(m.main.Unresolved(ctx, waiting.Files)) > 0) {
		saveErr := m.Journal.Apply(run.ConflictStands{Key: waiting.Key})
		return errors.Join(saveErr, m.stuck(fmt.Sprintf("the change conflicts with %s in %s", m.into, text.List(waiting.Files)), conflict.ByHand(m.main)))
	}
	err := m.Conflicts.Resolve(ctx, m.main, waiting, baseMeeting)
	if unresolved, stands := errors.AsType[*conflict.UnresolvedError](err); stands {
		return m.stuck(fmt.Sprintf("the change conflicts with %s, and %s", m.into, unresolved.Why), conflict.ByHand(m.main))
	}
	if err != nil {
		return err
	}
	if err := m.main.StageMerge(ctx, delivery.Incoming); err != nil {
		return err
	}
	commit, err := m.commitCatchUp(ctx, waiting.Files)
	if err != nil {
		return err
	}
	return m.Journal.Apply(run.BaseMoved{Base: delivery.Incoming, Head: commit})
}
