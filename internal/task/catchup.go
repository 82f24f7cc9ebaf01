package task

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"twofold/internal/git"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
)

// catchUp merges a moved base into the run's worktree.
func (m *merger) catchUp(ctx context.Context, tip git.ID) error {
	// After --no-merge, a person may be trying the branch out.
	if holder, held, err := m.Repo.HolderBeside(ctx, m.Run.Branch, m.main.Path); err != nil {
		return err
	} else if held {
		return m.stuck(fmt.Sprintf("%s has moved and must be merged into %s, which is checked out in %s", m.Run.Into, m.Run.Branch, holder.Path), "switch to another branch there")
	}
	m.Say(fmt.Sprintf("%s has moved: bringing it in", m.Run.Into))
	return m.main.Chore(ctx, store.ChoreGit, func() (func(), error) {
		if err := m.makeWayFor(ctx, tip); err != nil {
			return nil, err
		}
		conflicts, err := m.main.StartMerge(ctx, m.Run.Branch, tip)
		if err != nil || len(conflicts) > 0 {
			conflict := m.main.NewConflict(ctx, conflicts)
			return func() {
				m.Run.Loop.FixCalls++
				m.delivery.Incoming, m.delivery.Conflict, conflict.Key = tip, conflict, fmt.Sprintf("merge-conflict-%d", m.Run.Loop.FixCalls)
			}, err
		}
		commit, reviewed, err := m.commitCleanMerge(ctx)
		return func() { m.caughtUp(tip, commit, reviewed) }, err
	})
}

// makeWayFor removes what setup wrote and the moved base outdates. An untracked file would stop the merge,
// and a submodule that stayed at its old commit would pass for an edit that moves it back.
func (m *merger) makeWayFor(ctx context.Context, tip git.ID) error {
	changes, changesErr := m.Repo.Changes(ctx, m.Run.Base, tip)
	edits, err := m.main.Edits(ctx)
	if err = errors.Join(changesErr, err); err != nil {
		return err
	}
	root, err := os.OpenRoot(m.main.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, change := range changes {
		if slices.Contains(edits, git.Edit{Path: change.Path, Untracked: true}) {
			err = errors.Join(err, root.Remove(change.Path))
		}
		if _, absent := root.Lstat(filepath.Join(change.OldPath, ".git")); absent == nil {
			err = errors.Join(err, root.RemoveAll(change.OldPath), root.Mkdir(change.OldPath, 0o777))
		}
	}
	return err
}

// commitCleanMerge also returns the commit that counts as reviewed. That is the merge, in which no line
// of the change is new, unless a hook has written some.
func (m *merger) commitCleanMerge(ctx context.Context) (commit, reviewed git.ID, err error) {
	merged, err := m.main.Stage(ctx, nil)
	if err != nil {
		return "", "", err
	}
	if commit, err = m.commitCatchUp(ctx, ""); err != nil {
		return "", "", err
	}
	if committed, err := m.Repo.TreeOf(ctx, commit); err != nil || committed != merged {
		return commit, "", err
	}
	return commit, commit, nil
}

func (m *merger) commitCatchUp(ctx context.Context, body string) (git.ID, error) {
	return m.main.CommitStaged(ctx, fmt.Sprintf("Merge branch '%s' into %s", m.Run.Into, m.Run.Branch), body)
}

func (m *merger) caughtUp(base, head, reviewed git.ID) {
	m.main.SetHead(head)
	m.Run.Base, m.Run.Loop.From, m.Run.Loop.Reviewed = base, base, reviewed
	m.Run.Loop.Grant(1)
	m.delivery.Incoming, m.delivery.Conflict = "", nil
	if m.delivery.ForcedPast == "" {
		m.Run.Step = store.StepJudge
	}
}

// resolve has the fixer settle a conflict with the base. The whole change is then judged again.
func (m *merger) resolve(ctx context.Context) error {
	conflict, byHand := m.delivery.Conflict, resolveByHand(m.main)
	if m.delivery.ForcedPast != "" {
		// A forced merge calls no agent: it stops once, and then takes what a person has resolved.
		if conflict.Attempt == 0 || len(m.main.Unresolved(ctx, conflict.Files)) > 0 {
			return errors.Join(m.Update(func() { conflict.Attempt++ }), m.stuck(fmt.Sprintf("the change conflicts with %s in %s", m.Run.Into, text.List(conflict.Files)), byHand))
		}
	}
	err := m.main.Resolve(ctx, conflict, "The first side of each conflict is the change made for the task. The second is what others have committed since it began (see `git log HEAD..MERGE_HEAD`).")
	if unresolved, ok := errors.AsType[*session.UnresolvedError](err); ok {
		return m.stuck(fmt.Sprintf("the change conflicts with %s, and %s", m.Run.Into, unresolved.Why), byHand)
	} else if err != nil {
		return err
	}
	if err := m.main.StageMerge(ctx, m.delivery.Incoming); err != nil {
		return err
	}
	commit, err := m.commitCatchUp(ctx, "Conflicts: "+text.List(conflict.Files))
	if err != nil {
		return err
	}
	return m.Update(func() { m.caughtUp(m.delivery.Incoming, commit, "") })
}

// MidMerge says whether a conflict with the base still waits in the run's worktree. If a person has
// concluded or aborted that merge, it is forgotten, and what they did counts as any edit by hand.
func MidMerge(ctx context.Context, s *session.Session, main *session.Workspace) (bool, error) {
	if s.Run.Delivery.Conflict == nil {
		return false, nil
	}
	if operation, err := main.Operation(ctx); err != nil || operation == "merge" {
		return true, err
	}
	return false, s.Update(func() { s.Run.Delivery.Incoming, s.Run.Delivery.Conflict = "", nil })
}
