package target

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"twofold/internal/fault"
	"twofold/internal/git"
)

// fork is the commit at which a history left a ref.
type fork struct {
	commit git.ID
	// from names the ref. It is empty if the commit is HEAD for want of one.
	from string
}

// history finds where the checked-out work began.
type history struct {
	repo git.Repo
	// head is the checked-out commit, or "" before the first.
	head git.ID
	// headName is what a message calls head, if that is not HEAD.
	headName string
	branches
}

func readHistory(ctx context.Context, repo git.Repo, head git.ID, current git.Branch) (history, error) {
	all, err := repo.Branches(ctx)
	h := history{repo: repo, head: head, branches: branches{all: all}}
	h.current, _ = h.first("", current)
	return h, err
}

// forkFrom returns where HEAD left the ref that the user named.
func (h history) forkFrom(ctx context.Context, rev string) (fork, error) {
	tip, err := commitNamed(ctx, h.repo, rev)
	if err != nil {
		return fork{}, err
	}
	if h.head == "" {
		return fork{}, h.unrelated(ctx, rev)
	}
	commit, err := h.repo.MergeBase(ctx, h.head, tip)
	if err == nil && commit == "" {
		err = h.unrelated(ctx, rev)
	}
	return fork{commit: commit, from: rev}, err
}

// ownFork returns where HEAD's own commits begin: its nearest fork from the default branch or from a parent.
// On a default branch with nothing else to compare with, that is HEAD.
func (h history) ownFork(ctx context.Context) (fork, error) {
	candidates := h.defaults()
	for _, ref := range h.possibleParents() {
		isCopy, err := h.isCopyOfCurrent(ctx, ref)
		if err != nil {
			return fork{}, err
		}
		if !isCopy {
			candidates = append(candidates, ref)
		}
	}
	if len(candidates) == 0 {
		return fork{}, fault.New(fault.Usage, "there is no origin/HEAD, main, master, trunk or develop to compare with", "name one with --base REF, or use --uncommitted")
	}
	candidates = h.withoutCurrent(candidates)
	if h.isCurrent(candidates[0]) {
		return fork{commit: h.head}, nil
	}
	nearest, err := h.nearestFork(ctx, h.head, candidates)
	if err == nil && nearest.commit == "" {
		err = h.unrelated(ctx, candidates[0].Short())
	}
	return nearest, err
}

// isCopyOfCurrent says whether a ref holds the current branch's own work, which comparing with it would hide.
// In doubt it does: the review is then too wide, and not too narrow.
func (h history) isCopyOfCurrent(ctx context.Context, ref git.Ref) (bool, error) {
	if ref.Remote == "" {
		return h.isCurrent(ref), nil
	}
	if h.nameOf(ref) == h.current.Branch || ref.Name == h.current.PushesTo {
		return true, nil
	}
	namesake, hasNamesake := h.first("", h.nameOf(ref))
	if hasNamesake {
		isItsCopy, err := h.repo.Contains(ctx, namesake.Tip, ref.Tip)
		if err != nil || isItsCopy {
			return false, err
		}
	}
	holdsEverything, err := h.repo.Contains(ctx, ref.Tip, h.head)
	if err != nil || holdsEverything {
		return holdsEverything, err
	}
	return h.holdsCommitMadeHere(ctx, ref)
}

// holdsCommitMadeHere says whether a ref has a commit that was made on the current branch and is not in the default one.
func (h history) holdsCommitMadeHere(ctx context.Context, ref git.Ref) (bool, error) {
	if h.current.Name == "" {
		return false, nil
	}
	made, err := h.repo.MadeOn(ctx, h.current.Branch)
	if err != nil || len(made) == 0 {
		return false, err
	}
	commits, err := h.repo.CommitsBeyond(ctx, ref.Tip, slices.DeleteFunc(h.defaults(), h.isCurrent))
	return slices.ContainsFunc(commits, func(commit git.ID) bool { return made[commit] }), err
}

// nearestFork returns the fork with the fewest commits between it and commit; of equals, the first.
// It is empty if commit shares no history with any of the refs.
func (h history) nearestFork(ctx context.Context, commit git.ID, refs []git.Ref) (nearest fork, err error) {
	least := math.MaxInt
	tried := map[git.ID]bool{}
	for _, ref := range refs {
		if tried[ref.Tip] {
			continue
		}
		tried[ref.Tip] = true
		base, err := h.repo.MergeBase(ctx, commit, ref.Tip)
		if err != nil {
			return fork{}, err
		}
		if base == "" {
			continue
		}
		distance, err := h.repo.CountSince(ctx, base, commit)
		if err != nil {
			return fork{}, err
		}
		if distance < least {
			least = distance
			nearest = fork{commit: base, from: ref.Short()}
		}
	}
	return nearest, nil
}

// lastTrusted returns where base left the default branch, since a parent branch, a commit's parent or HEAD may be a stranger's too.
// It is empty without a default branch.
func (h history) lastTrusted(ctx context.Context, base git.ID) (git.ID, error) {
	defaults := h.withoutCurrent(h.defaults())
	if len(defaults) == 0 {
		return "", nil
	}
	nearest, err := h.nearestFork(ctx, base, defaults)
	return cmp.Or(nearest.commit, defaults[0].Tip), err
}

func (h history) unrelated(ctx context.Context, name string) error {
	cure := "name a --base that this branch started from"
	if shallow, _ := h.repo.IsShallow(ctx); shallow {
		cure = "this clone is shallow: fetch its history with `git fetch --unshallow`"
	}
	return fault.New(fault.Usage, name+" has no commit in common with "+cmp.Or(h.headName, "HEAD"), cure)
}

func commitNamed(ctx context.Context, repo git.Repo, rev string) (git.ID, error) {
	commit, err := repo.Resolve(ctx, rev)
	if err == nil && commit == "" {
		err = fault.New(fault.Usage, fmt.Sprintf("%q is not a branch, tag or commit of this repository", rev), "check its spelling with `git branch --all`, or fetch it")
	}
	return commit, err
}
