package task

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/store"
	"twofold/internal/text"
)

// land makes the merge commit in the run's own worktree, so that the user's checkout
// only ever moves forward in one step and is never mid-merge.
func (m *merger) land(ctx context.Context, tip git.ID) error {
	if err := m.checkRoom(ctx, tip); err != nil {
		return err
	}
	err := m.main.Chore(ctx, store.ChoreGit, func() (func(), error) {
		commit, err := m.mergeCommit(ctx, tip)
		if err == nil {
			err = m.main.Restore(ctx, m.main.Head())
		}
		return func() { m.delivery.Landing = &store.Landing{From: tip, To: commit, Began: time.Now()} }, err
	})
	if refusal, ok := errors.AsType[*fault.Error](err); ok && (refusal.Kind == fault.Git || refusal.Kind == fault.Timeout) {
		return m.stuck(refusal.Message, strings.TrimSuffix(refusal.Cure, ", then try again"))
	} else if err != nil {
		return err
	}
	return m.moveBranch(ctx)
}

// checkRoom refuses if the merge would touch what the user is in the middle of.
func (m *merger) checkRoom(ctx context.Context, tip git.ID) error {
	holder, held, err := m.Repo.Holder(ctx, m.Run.Into)
	if err != nil || !held {
		return err
	}
	if _, err := os.Stat(holder.Path); err != nil {
		return m.stuck(fmt.Sprintf("%s is checked out in %s, which is not there", m.Run.Into, holder.Path), "bring that directory back, or run `git worktree prune`")
	}
	if operation, err := holder.Operation(ctx); err != nil {
		return err
	} else if operation != "" {
		return m.stuck(fmt.Sprintf("a %s is under way in %s", operation, holder.Path), "finish or abort it")
	}
	edits, err := holder.Edits(ctx)
	if err != nil || len(edits) == 0 {
		return err
	}
	changes, err := m.Repo.Changes(ctx, tip, m.main.Head())
	if err != nil {
		return err
	}
	edited := map[string]bool{}
	for _, edit := range edits {
		edited[edit.Path] = true
	}
	if overlap := slices.DeleteFunc(git.Paths(changes), func(file string) bool { return !edited[file] }); len(overlap) > 0 {
		return m.stuck(fmt.Sprintf("the merge would overwrite your uncommitted edits to %s in %s", text.List(overlap), holder.Path), "commit them or move them away")
	}
	return nil
}

func (m *merger) mergeCommit(ctx context.Context, tip git.ID) (git.ID, error) {
	if err := m.main.Reset(ctx, "", tip); err != nil {
		return "", err
	}
	commit, err := m.main.Merge(ctx, m.main.Head(), m.message(), m.main.Authority())
	if err != nil {
		return "", err
	}
	changes, err := m.Repo.Changes(ctx, m.main.Head(), commit)
	if err == nil && len(changes) > 0 {
		err = fault.New(fault.Git, "a hook changed "+text.List(git.Paths(changes))+" in the merge commit, which is then not what passed", "have the hook leave merges alone")
	}
	return commit, err
}

func (m *merger) message() string {
	reviewers := m.Run.Config.Roles.Reviewers
	verdict := fmt.Sprintf("Passed QA and %s of review by %s and %s.", text.Count(m.Run.Loop.Rounds, "round"), reviewers[0], reviewers[1])
	if m.delivery.ForcedPast != "" {
		verdict = fmt.Sprintf("Merged with --force: the run had not passed (%s).", m.delivery.ForcedPast)
	}
	return fmt.Sprintf("Merge %s: %s\n\n%s\n", m.Run.Branch, text.Line(m.Run.Title, 72), text.Printable(verdict))
}

// moveBranch carries out the landing that is on record. The next step sees that the branch contains the change.
func (m *merger) moveBranch(ctx context.Context) error {
	ctx, landing := context.WithoutCancel(ctx), m.delivery.Landing
	holder, held, err := m.Repo.Holder(ctx, m.Run.Into)
	switch {
	case err != nil:
		return err
	case held:
		err = m.fastForward(ctx, holder, landing.To)
	default:
		err = m.Repo.MoveBranch(ctx, m.Run.Into, landing.From, landing.To)
	}
	if err != nil && fault.From(err).Kind == fault.Disk {
		return err // Files may be half written, so the landing stays on record.
	}
	now, tipErr := m.Repo.Tip(ctx, m.Run.Into)
	if saveErr := errors.Join(tipErr, m.Update(func() { m.delivery.Landing = nil })); saveErr != nil || now != landing.From {
		return saveErr
	}
	if err == nil {
		err = errors.New("the branch did not move")
	}
	return m.stuck(err.Error(), "clear what is in the way")
}

// fastForward never moves another branch, whatever git's list of worktrees says.
func (m *merger) fastForward(ctx context.Context, holder git.Dir, to git.ID) error {
	if current, err := holder.CurrentBranch(ctx); err != nil {
		return err
	} else if current != m.Run.Into {
		return fmt.Errorf("%s is checked out somewhere, but not in %s", m.Run.Into, holder.Path)
	}
	return holder.FastForward(ctx, m.Run.Into, to)
}

// finishLanding completes a landing during which Twofold was killed.
func (m *merger) finishLanding(ctx context.Context, tip git.ID) error {
	landing := m.delivery.Landing
	holder, held, err := m.Repo.Holder(ctx, m.Run.Into)
	if err != nil {
		return err
	}
	if !held {
		holder = m.main.Dir
	}
	if err := m.Repo.ClearLocksSince(ctx, holder, m.Run.Into, landing.Began); err != nil {
		return err
	}
	if tip != landing.From {
		return m.Update(func() { m.delivery.Landing = nil })
	}
	if err := m.Update(func() { landing.Began = time.Now() }); err != nil {
		return err
	}
	if held {
		written, err := holder.FinishWriting(ctx, landing.From, landing.To)
		if err == nil {
			err = holder.Stage(ctx, written)
		}
		if err != nil {
			return err
		}
	}
	return m.moveBranch(ctx)
}
