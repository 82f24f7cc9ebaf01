package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/target"
)

// reopen has a finished review look at the user's checkout again, with the settings of one that fixes.
func (p Project) reopen(ctx context.Context, owner *store.Owner, request run.Request, with Resumption) (none result.Result, err error) {
	finished := owner.Run()
	p.ConfigFile = cmp.Or(p.ConfigFile, finished.ConfigFile())
	if err := p.hasReviewedChange(ctx, finished); err != nil {
		return none, err
	}
	selection, err := p.selectionOf(ctx, finished)
	if err != nil {
		return none, err
	}
	again, err := p.resolve(ctx, selection)
	if err != nil {
		return none, p.explain(ctx, err)
	}
	reviewed, err := p.Repo.Resolve(ctx, string(finished.Head()))
	if err != nil {
		return none, err
	}
	reopened := run.Reopened{Again: again.ReviewOrder, IsComparable: reviewed != ""}
	asked := changeFor(request, owner)
	if _, refusal := finished.After(reopened, asked); refusal != nil {
		return none, refusal
	}
	for _, commit := range slices.Compact([]git.ID{again.Snapshot, cmp.Or(reviewed, again.Snapshot)}) {
		if err := p.Repo.Hold(ctx, finished.ID(), commit); err != nil {
			return none, err
		}
	}
	with.Reconfigure = true
	story, err := p.goOn(ctx, owner, with, continuation{before: []run.Change{reopened}, after: []run.Change{asked}, warnings: again.Warnings})
	if err != nil {
		_ = p.Repo.Release(context.WithoutCancel(ctx), finished.ID())
	}
	return story, err
}

// hasReviewedChange refuses to fix, and so to run, anything but the change that the user has checked out where it was reviewed.
func (p Project) hasReviewedChange(ctx context.Context, finished run.Run) error {
	branch, branchErr := p.Repo.CurrentBranch(ctx)
	head, headErr := p.Repo.Head(ctx)
	kept, keptErr := p.Repo.Tip(ctx, finished.Branch())
	if err := errors.Join(branchErr, headErr, keptErr); err != nil {
		return err
	}
	reviewed := finished.Target()
	refuse := func(why, cure string) error {
		return fault.New(fault.Usage, "a fix is made only in your own checkout of the change that was reviewed, and "+why, cure)
	}
	switch {
	case kept != "":
		return fault.New(fault.Usage, fmt.Sprintf("the branch %s was kept when the review ended", finished.Branch()), "take what you need from it, and delete it")
	case finished.Checkout() != p.Repo.Path && !store.CheckoutIsGone(finished):
		return refuse("that is "+finished.Checkout(), "run the command there")
	case reviewed.OfCommit && head != reviewed.Snapshot:
		return refuse("that was the commit "+reviewed.Snapshot.Short(), "if you trust it, check it out first")
	case !reviewed.OfCommit && branch != finished.Into():
		return refuse("that was on "+cmp.Or(string(finished.Into()), "a detached HEAD"), "switch back first")
	case !reviewed.OfCommit && branch == "" && !p.standsOn(ctx, reviewed.Snapshot, head):
		return refuse("HEAD has moved since", "check it out again, or start a new review")
	}
	return nil
}

// standsOn says that a snapshot is a commit, or that commit with uncommitted work.
func (p Project) standsOn(ctx context.Context, snapshot, commit git.ID) bool {
	parent, _ := p.Repo.FirstParent(ctx, snapshot)
	return snapshot == commit || parent == commit
}

// selectionOf asks for the same paths and base as a finished review had.
func (p Project) selectionOf(ctx context.Context, finished run.Run) (selection target.Selection, err error) {
	scope := finished.Loop(issue.StageChange).Scope
	selection.Type = scope.Type
	for _, path := range scope.Paths {
		selection.Paths = append(selection.Paths, cmp.Or(finished.Target().Outside[path], filepath.Join(p.Repo.Path, path)))
	}
	nothing, emptyErr := p.Repo.EmptyTree(ctx)
	hasBase, baseErr := p.sharesHistoryWith(ctx, scope.From)
	if err := errors.Join(emptyErr, baseErr); err != nil {
		return selection, err
	}
	switch {
	case scope.From == nothing && len(scope.Paths) == 0:
		selection.Paths = []string{p.Repo.Path} // The history began with the change, so all of it is new.
	case scope.From == nothing:
	case !hasBase:
		return selection, fault.New(fault.Usage, "the review's base "+scope.From.Short()+" is gone, since the history was rewritten", "start a new review")
	default:
		selection.Base = string(scope.From)
	}
	return selection, nil
}

// sharesHistoryWith says that a commit still exists, and that HEAD has an ancestor in common with it.
func (p Project) sharesHistoryWith(ctx context.Context, commit git.ID) (bool, error) {
	found, foundErr := p.Repo.Resolve(ctx, string(commit))
	head, headErr := p.Repo.Head(ctx)
	if err := errors.Join(foundErr, headErr); err != nil || found == "" || head == "" {
		return false, err
	}
	fork, err := p.Repo.MergeBase(ctx, head, found)
	return fork != "", err
}
