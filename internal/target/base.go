package target

import (
	"cmp"
	"context"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/git"
)

// forkPoint returns the merge base of head and ref, which is the default branch if it is empty.
func forkPoint(ctx context.Context, repo git.Repo, ref string, head git.ID) (fork git.ID, name string, err error) {
	tip, name, err := comparedWith(ctx, repo, ref)
	if err == nil && head != "" {
		fork, err = repo.MergeBase(ctx, head, tip)
	}
	if err != nil || fork != "" {
		return fork, name, err
	}
	cure := "name a --base that this branch started from"
	if shallow, _ := repo.IsShallow(ctx); shallow {
		cure = "this clone is shallow: fetch its history with `git fetch --unshallow`"
	}
	return "", "", fault.New(fault.Usage, "HEAD and "+name+" have no commit in common", cure)
}

func comparedWith(ctx context.Context, repo git.Repo, ref string) (tip git.ID, name string, err error) {
	if ref != "" {
		tip, err = commitNamed(ctx, repo, ref)
		return tip, ref, err
	}
	tip, name, err = defaultBranch(ctx, repo)
	if err == nil && tip == "" {
		err = fault.New(fault.Usage, "there is no origin/HEAD, main or master to compare with", "name one with --base REF, or use --uncommitted")
	}
	return tip, name, err
}

// lastTrusted returns where base left the default branch, since a commit's parent, or HEAD, may be a stranger's too.
// It is empty without a default branch.
func lastTrusted(ctx context.Context, repo git.Repo, base git.ID) (git.ID, error) {
	tip, _, err := defaultBranch(ctx, repo)
	if err != nil || tip == "" {
		return "", err
	}
	fork, err := repo.MergeBase(ctx, base, tip)
	return cmp.Or(fork, tip), err
}

// defaultBranch returns no tip if there is none.
func defaultBranch(ctx context.Context, repo git.Repo) (tip git.ID, name string, err error) {
	for _, candidate := range []struct{ prefix, name string }{{"refs/remotes/", "origin/HEAD"}, {"refs/heads/", "main"}, {"refs/heads/", "master"}} {
		tip, err = repo.Resolve(ctx, candidate.prefix+candidate.name)
		if err != nil || tip != "" {
			return tip, candidate.name, err
		}
	}
	return "", "", nil
}

func commitNamed(ctx context.Context, repo git.Repo, rev string) (git.ID, error) {
	commit, err := repo.Resolve(ctx, rev)
	if err == nil && commit == "" {
		err = fault.New(fault.Usage, fmt.Sprintf("%q is not a branch, tag or commit of this repository", rev), "check its spelling with `git branch --all`, or fetch it")
	}
	return commit, err
}
