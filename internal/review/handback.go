package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
)

// HandBack puts a review's fixes into the user's checkout as uncommitted edits, around whatever they changed meanwhile.
func HandBack(ctx context.Context, s *session.Session) error {
	if s.Run.Head() != s.Run.Target.Snapshot {
		s.Emit(event.Entered{Phase: event.PhaseHandBack})
		if err := handBack(ctx, s); err != nil {
			return err
		}
	}
	return s.Update(func() { s.Run.Delivery.Landing, s.Run.Delivery.Done, s.Run.Step = nil, true, store.StepCleanUp })
}

func handBack(ctx context.Context, s *session.Session) error {
	unlock, err := s.Store.LockMerges(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	branch, err := s.Repo.CurrentBranch(ctx)
	if err != nil {
		return err
	}
	if branch != s.Run.Into {
		return session.Stuck(
			fmt.Sprintf("the fixes are for %s, but %s is checked out now", cmp.Or(s.Run.Into, "a detached HEAD"), cmp.Or(branch, "a detached HEAD")),
			"switch back, then `twofold merge "+s.Run.ID+"`")
	}
	if killed := s.Run.Delivery.Landing; killed != nil {
		if _, err := s.Repo.FinishWriting(ctx, killed.From, killed.To); err != nil {
			return err
		}
	}
	for range 3 {
		if err := writeFixes(ctx, s); !errors.Is(err, git.ErrEditedMeanwhile) {
			return err
		}
	}
	return session.Stuck("files in your checkout keep changing", "stop whatever writes them, then `twofold merge "+s.Run.ID+"`")
}

func writeFixes(ctx context.Context, s *session.Session) error {
	target := s.Run.Target
	if err := s.Update(func() { s.Run.Delivery.Landing = nil }); err != nil {
		return err
	}
	named, err := filesToRead(ctx, s)
	if err != nil {
		return err
	}
	snapshot, err := s.Repo.Snapshot(ctx, named)
	if err != nil {
		return err
	}
	now := snapshot.Tree
	theirs, err := s.Repo.CommitTree(ctx, now, target.Snapshot, "The checkout before the hand-back")
	if err != nil {
		return err
	}
	merged, conflicts, err := s.Repo.MergeTrees(ctx, theirs, s.Run.Head())
	if err != nil {
		return err
	}
	var changes []git.Change
	if len(conflicts) == 0 {
		if changes, err = s.Repo.Changes(ctx, now, merged); err != nil {
			return err
		}
		conflicts = inTheWay(s.Repo.Path, changes)
	}
	if len(conflicts) > 0 {
		return session.Stuck("the fixes clash with what you have changed since the review began, in "+text.List(conflicts),
			fmt.Sprintf("undo those edits, then `twofold merge %[1]s`; or take what you want from `twofold diff %[1]s`, then `twofold discard %[1]s`", s.Run.ID))
	}
	if len(changes) == 0 {
		return nil
	}
	if err := s.Update(func() { s.Run.Delivery.Landing = &store.Landing{From: now, To: merged, Began: time.Now()} }); err != nil {
		return err
	}
	if err := s.Repo.RewriteFiles(ctx, named, now, merged); err != nil {
		return err
	}
	s.Note("The fixes are in your checkout as uncommitted edits: " + text.List(git.Paths(changes)))
	return nil
}

// filesToRead lists the files that must be taken as they are on disk, whatever git is told of them:
// those that the review named, and those that the fixes touch.
func filesToRead(ctx context.Context, s *session.Session) ([]string, error) {
	fixes, err := s.Repo.Changes(ctx, s.Run.Target.Snapshot, s.Run.Head())
	if err != nil {
		return nil, err
	}
	named, absent := slices.Clone(s.Run.Target.Ignored), []string{}
	for _, path := range git.Paths(fixes) {
		file := filepath.Join(s.Repo.Path, path)
		if info, err := os.Lstat(file); err != nil {
			absent = append(absent, path)
		} else if info.Mode().IsRegular() && resolveParents(file) == file { // git takes no path through a link.
			named = append(named, path)
		}
	}
	outside, err := s.Repo.Overlooked(ctx, absent)
	if err != nil || len(outside) == 0 {
		return named, err
	}
	return nil, session.Stuck("the fixes change "+text.List(outside)+", which your sparse checkout leaves out",
		"check that out with `git sparse-checkout add`, then `twofold merge "+s.Run.ID+"`")
}

// inTheWay lists the new files whose place an ignored file has, which git would overwrite.
func inTheWay(checkout string, changes []git.Change) (files []string) {
	for _, change := range changes {
		if info, err := os.Lstat(filepath.Join(checkout, change.Path)); err == nil && !info.IsDir() && (change.Old == "" || change.OldPath != change.Path) {
			files = append(files, change.Path)
		}
	}
	return files
}
