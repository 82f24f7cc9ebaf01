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
	if err := m.requireOwnBranch(ctx, string(m.into)); err != nil {
		return err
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

// requireOwnBranch refuses to move the run's branch under a person who is trying it out.
func (m merger) requireOwnBranch(ctx context.Context, moved string) error {
	branch := m.run().Branch()
	holder, held, err := m.Repo.HolderBeside(ctx, branch, m.main.Dir())
	if err != nil || !held {
		return err
	}
	return m.stuck(fmt.Sprintf("%s has moved and must be merged into %s, which is checked out in %s", moved, branch, holder.Path), "switch to another branch there")
}

// commitCleanMerge adds nothing to review, unless a hook has written in it or the base has moved the change's lines to another path.
func (m merger) commitCleanMerge(ctx context.Context, tree git.Worktree, tip git.ID) (moved run.BaseMoved, err error) {
	moved.Base = tip
	moved.IsTrial = true
	merged, err := tree.Stage(ctx, nil)
	if err != nil {
		return moved, err
	}
	moved.Head, err = m.commitCatchUp(ctx, string(m.into), nil)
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

func (m merger) commitCatchUp(ctx context.Context, from string, conflicts []string) (git.ID, error) {
	return m.main.CommitAs(ctx, message.CatchUp(from, string(m.run().Branch()), conflicts))
}

const baseMeeting = "The first side of each conflict is the change made for the task. The second is what others have committed since it began (see `git log HEAD..MERGE_HEAD`)."

// resolve has the fixer settle a conflict with the base. The whole change is then judged again.
func (m merger) resolve(ctx context.Context, waiting run.Conflict) error {
	commit, err := m.commitResolved(ctx, waiting, string(m.into))
	if err != nil {
		return err
	}
	return m.Journal.Apply(run.BaseMoved{Base: m.run().Delivery().Incoming, Head: commit})
}

// commitResolved concludes the merge that waits. from names what is merged in.
func (m merger) commitResolved(ctx context.Context, waiting run.Conflict, from string) (git.ID, error) {
	delivery := m.run().Delivery()
	// A forced merge calls no agent: it stops once, and then takes what a person has resolved.
	if delivery.ForcedPast != "" && (waiting.Attempt == 0 || len(m.main.Unresolved(ctx, waiting.Files)) > 0) {
		saveErr := m.Journal.Apply(run.ConflictStands{Key: waiting.Key})
		return "", errors.Join(saveErr, m.stuck(fmt.Sprintf("the change conflicts with %s in %s", from, text.List(waiting.Files)), conflict.ByHand(m.main)))
	}
	err := m.Conflicts.Resolve(ctx, m.main, waiting, baseMeeting)
	if unresolved, stands := errors.AsType[*conflict.UnresolvedError](err); stands {
		return "", m.stuck(fmt.Sprintf("the change conflicts with %s, and %s", from, unresolved.Why), conflict.ByHand(m.main))
	}
	if err != nil {
		return "", err
	}
	if err := m.main.StageMerge(ctx, delivery.Incoming); err != nil {
		return "", err
	}
	return m.commitCatchUp(ctx, from, waiting.Files)
}
