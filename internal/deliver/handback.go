package deliver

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
	"twofold/internal/run"
	"twofold/internal/text"
)

// byHandBack puts a review's fixes into the user's checkout as uncommitted edits, around whatever they changed meanwhile.
type byHandBack struct{}

// handBackTries allows for an editor that saves just as the fixes are written.
const handBackTries = 3

func (byHandBack) Phases() []event.Phase { return []event.Phase{event.PhaseHandBack} }

func (byHandBack) Lacks(_ context.Context, _ git.Repo, finished run.Run, tip git.ID) (string, error) {
	if tip != finished.Head() {
		return "it has commits that were not handed back", nil
	}
	return "", nil
}

func (byHandBack) Deliver(ctx context.Context, with Means) error {
	current := with.Journal.Run()
	if current.Head() != current.Origin() {
		with.Journal.Emit(event.Entered{Phase: event.PhaseHandBack})
		if err := (handBack{Means: with, review: current}).do(ctx); err != nil {
			return err
		}
	}
	return with.Journal.Apply(run.Delivered{})
}

// handBack is one attempt at it. review is the run as that began.
type handBack struct {
	Means
	review run.Run
	// The fixes for the checkout are the change from origin to head.
	origin, head git.ID
}

func (h handBack) do(ctx context.Context) error {
	if err := h.Turns.TakeTurn(ctx); err != nil {
		return err
	}
	documents, err := h.documentFixes(ctx)
	if err != nil {
		return err
	}
	if err := h.tryDocuments(ctx, documents); err != nil {
		return err
	}
	h.origin, h.head, err = h.checkoutFixes(ctx)
	if err != nil {
		return err
	}
	if h.head != h.origin {
		if err := h.toCheckout(ctx); err != nil {
			return err
		}
	}
	return h.writeDocuments(ctx, documents)
}

func (h handBack) toCheckout(ctx context.Context) error {
	branch, err := h.Repo.CurrentBranch(ctx)
	if err != nil {
		return err
	}
	if branch != h.review.Into() {
		const detached = "a detached HEAD"
		return h.stuck(fmt.Sprintf("the fixes are for %s, but %s is checked out now", cmp.Or(h.review.Into(), detached), cmp.Or(branch, detached)), "switch back")
	}
	if killed := h.review.Delivery().Landing; killed != nil {
		if _, err := h.Repo.FinishWriting(ctx, killed.From, killed.To); err != nil {
			return err
		}
	}
	for range handBackTries {
		err := h.writeFixes(ctx)
		if !errors.Is(err, git.ErrEditedMeanwhile) {
			return err
		}
	}
	return h.stuck("files in your checkout keep changing", "stop whatever writes them")
}

func (h handBack) writeFixes(ctx context.Context) error {
	if err := h.Journal.Apply(run.LandingEnded{}); err != nil {
		return err
	}
	named, err := h.filesToRead(ctx)
	if err != nil {
		return err
	}
	now, err := h.Repo.Snapshot(ctx, named)
	if err != nil {
		return err
	}
	fixed, changes, err := h.withFixes(ctx, now.Tree)
	if err != nil || len(changes) == 0 {
		return err
	}
	// After a kill, these two trees tell which files are half written.
	for _, tree := range []git.ID{now.Tree, fixed} {
		if err := h.Repo.Hold(ctx, h.review.ID(), tree); err != nil {
			return err
		}
	}
	if err := h.Journal.Apply(run.LandingBegan{From: now.Tree, To: fixed, Began: time.Now()}); err != nil {
		return err
	}
	if err := h.Repo.RewriteFiles(ctx, named, now.Tree, fixed); err != nil {
		return err
	}
	return h.tell("The fixes are in your checkout as uncommitted edits: " + text.List(git.Paths(changes)))
}

func (h handBack) tell(line string) error {
	h.Journal.Say(line)
	return h.Journal.Apply(run.Noted{Line: line, Until: run.WhenReopened})
}

// withFixes merges the fixes into a tree of the user's files, and says what that changes.
func (h handBack) withFixes(ctx context.Context, now git.ID) (fixed git.ID, changes []git.Change, err error) {
	theirs, err := h.Repo.CommitTree(ctx, now, h.origin, "The checkout before the hand-back")
	if err != nil {
		return "", nil, err
	}
	fixed, conflicts, err := h.Repo.MergeTrees(ctx, theirs, h.head)
	if err != nil {
		return "", nil, err
	}
	if len(conflicts) > 0 {
		return "", nil, h.clash(conflicts)
	}
	changes, err = h.Repo.Changes(ctx, now, fixed)
	if occupied := inTheWay(h.Repo.Path, changes); len(occupied) > 0 {
		return "", nil, h.clash(occupied)
	}
	return fixed, changes, err
}

func (h handBack) clash(files []string) error {
	return run.Undeliverable("the fixes clash with what you have changed since the review began, in "+text.List(files),
		fmt.Sprintf("undo those edits, then `twofold merge %[1]s`; or take what you want from `twofold diff %[1]s`, then `twofold discard %[1]s`", h.review.ID()))
}

// filesToRead lists the files that must be taken as they are on disk, whatever git is told of them:
// those that the review named, and those that the fixes touch. Any other is read only if it is small.
func (h handBack) filesToRead(ctx context.Context) ([]string, error) {
	fixes, err := h.Repo.Changes(ctx, h.origin, h.head)
	if err != nil {
		return nil, err
	}
	named := slices.Clone(h.review.Target().Ignored)
	var absent []string
	for _, path := range git.Paths(fixes) {
		file := filepath.Join(h.Repo.Path, path)
		info, missing := os.Lstat(file)
		switch {
		case missing != nil:
			absent = append(absent, path)
		case info.Mode().IsRegular() && !isBehindLink(file):
			named = append(named, path)
		}
	}
	outside, err := h.Repo.Overlooked(ctx, absent)
	if err != nil || len(outside) == 0 {
		return named, err
	}
	return nil, h.stuck("the fixes change "+text.List(outside)+", which your sparse checkout leaves out", "check that out with `git sparse-checkout add`")
}

// isBehindLink says that git would refuse the path.
func isBehindLink(file string) bool {
	resolved, _ := filepath.EvalSymlinks(file)
	return resolved != file
}

// inTheWay lists the new files whose place an ignored file has, which git would overwrite.
func inTheWay(checkout string, changes []git.Change) (files []string) {
	for _, change := range changes {
		isNew := change.Old == "" || change.OldPath != change.Path
		info, missing := os.Lstat(filepath.Join(checkout, change.Path))
		if isNew && missing == nil && !info.IsDir() {
			files = append(files, change.Path)
		}
	}
	return files
}
