package task

import (
	"context"
	"errors"
	"fmt"

	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
)

// merger delivers a change that has passed.
type merger struct {
	*session.Session
	main     *session.Workspace
	delivery *store.Delivery
}

// Merge takes the change towards its branch. If that has moved, the run goes back to be judged with it.
func Merge(ctx context.Context, s *session.Session) error {
	if s.Run.Delivery.NoMerge {
		return s.Update(func() { s.Run.Step = store.StepCleanUp })
	}
	s.Emit(event.Entered{Phase: event.PhaseMerge})
	main, err := s.Main(ctx)
	if err != nil {
		return err
	}
	m := &merger{Session: s, main: main, delivery: &s.Run.Delivery}
	if m.delivery.Conflict != nil {
		return m.resolve(ctx)
	}
	unlock, err := s.Store.LockMerges(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	for s.Run.Step == store.StepDeliver && m.delivery.Conflict == nil && err == nil {
		err = m.advance(ctx)
	}
	return err
}

func (m *merger) advance(ctx context.Context) error {
	tip, err := m.Repo.Tip(ctx, m.Run.Into)
	switch {
	case err != nil:
		return err
	case tip == "":
		return m.stuck(fmt.Sprintf("the branch %s is gone", m.Run.Into), fmt.Sprintf("make it again (`git branch %s %s`)", text.ShellWord(string(m.Run.Into)), m.Run.Base.Short()))
	case m.delivery.Landing != nil:
		return m.finishLanding(ctx, tip)
	}
	if merged, err := m.Repo.Contains(ctx, tip, m.main.Head()); err != nil {
		return err
	} else if merged {
		return m.Update(func() { m.delivery.Done, m.Run.Step = true, store.StepCleanUp })
	}
	if tip == m.Run.Base {
		return m.land(ctx, tip)
	}
	if grew, err := m.Repo.Contains(ctx, tip, m.Run.Base); err != nil {
		return err
	} else if !grew {
		return m.stuck(fmt.Sprintf("the history of %s was rewritten, and merging would bring back commits that were dropped from it", m.Run.Into),
			fmt.Sprintf("run `git -C %s rebase --onto %s %s`", text.ShellWord(m.main.Path), text.ShellWord(string(m.Run.Into)), m.Run.Base.Short()))
	}
	return m.catchUp(ctx, tip)
}

func (m *merger) stuck(message, cure string) error {
	return session.Stuck(message, cure+", then `twofold merge "+m.Run.ID+"`")
}

// catchUp merges a moved base into the run's worktree.
func (m *merger) catchUp(ctx context.Context, tip git.ID) error {
	m.Say(fmt.Sprintf("%s has moved: bringing it in", m.Run.Into))
	return m.main.Chore(ctx, store.ChoreGit, func() (func(), error) {
		conflicts, err := m.main.StartMerge(ctx, m.Run.Branch, tip)
		if err != nil || len(conflicts) > 0 {
			return func() {
				m.Run.Loop.FixCalls++
				m.delivery.Incoming, m.delivery.Conflict = tip, &store.Conflict{Key: fmt.Sprintf("merge-conflict-%d", m.Run.Loop.FixCalls), Files: conflicts}
			}, err
		}
		commit, err := m.commitCatchUp(ctx, "")
		// Every line of the change has been reviewed, so only the checks are due.
		return func() { m.caughtUp(tip, commit, commit) }, err
	})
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
	conflict, byHand := m.delivery.Conflict, "resolve it in "+m.main.Path
	if m.delivery.ForcedPast != "" {
		// A forced merge calls no agent: it stops once, and then takes what a person has resolved.
		if conflict.Attempt == 0 || len(m.main.Marked(ctx, conflict.Files)) > 0 {
			return errors.Join(m.Update(func() { conflict.Attempt++ }), m.stuck(fmt.Sprintf("the change conflicts with %s in %s", m.Run.Into, text.List(conflict.Files)), byHand))
		}
	}
	err := m.main.Resolve(ctx, conflict, "The first side of each conflict is the change made for the task. The second is what others have committed since it began (see `git log HEAD..MERGE_HEAD`).")
	if unresolved, ok := errors.AsType[*session.UnresolvedError](err); ok {
		return m.stuck(fmt.Sprintf("the change conflicts with %s, and %s", m.Run.Into, unresolved.Why), byHand)
	} else if err != nil {
		return err
	}
	if _, err := m.main.StageWork(ctx); err != nil {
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
