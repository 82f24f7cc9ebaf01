package task

import (
	"context"
	"fmt"

	"twofold/internal/event"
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
