package pipeline

import (
	"context"
	"fmt"

	"twofold/internal/git"
	"twofold/internal/session"
	"twofold/internal/store"
)

// cleanUp removes a delivered run's worktrees, and its branch once nothing would be lost with it.
func cleanUp(ctx context.Context, s *session.Session) error {
	if err := remember(ctx, s); err != nil {
		s.Warn("The memory was not updated: " + err.Error())
	}
	if len(s.Run.Worktrees) > 1 {
		if err := s.DropOthers(ctx); err != nil {
			return err
		}
	}
	if err := s.Drop(ctx, s.Run.ID); err != nil {
		return err
	}
	if s.Run.Delivery.Done {
		if err := dropBranch(ctx, s); err != nil {
			return err
		}
	}
	return s.Update(func() { s.Run.Step = store.StepDone })
}

func dropBranch(ctx context.Context, s *session.Session) error {
	s.Repo.ClearBranchLock(s.Run.Branch)
	tip, err := s.Repo.Tip(ctx, s.Run.Branch)
	if err != nil || tip == "" {
		return err
	}
	why, err := Project{Repo: s.Repo}.whyKeepBranch(ctx, s.Run, tip)
	if err != nil {
		return err
	}
	if why != "" {
		s.Warn(fmt.Sprintf("The branch %s is kept, since %s.", s.Run.Branch, why))
		return nil
	}
	return s.Repo.DeleteBranch(ctx, s.Run.Branch, tip)
}

// whyKeepBranch is empty if a finished run's branch holds nothing that is not delivered.
func (p Project) whyKeepBranch(ctx context.Context, run *store.Run, tip git.ID) (string, error) {
	if holder, held, err := p.Repo.Holder(ctx, run.Branch); err != nil || held {
		return "it is checked out in " + holder.Path, err
	}
	if run.Build == nil {
		if tip != run.Head() {
			return "it has commits that were not handed back", nil
		}
		return "", nil
	}
	into, err := p.Repo.Tip(ctx, run.Into)
	contained := false
	if err == nil && into != "" {
		contained, err = p.Repo.Contains(ctx, into, tip)
	}
	if !contained {
		return fmt.Sprintf("it has commits that %s lacks", run.Into), err
	}
	return "", err
}
