package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"twofold/internal/change"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/protocol"
	"twofold/internal/store"
	"twofold/internal/text"
)

// Selection is what the user asked to have reviewed.
type Selection struct {
	// Paths are absolute.
	Paths       []string
	Base        string
	Uncommitted bool
	Commit      string
	Type        protocol.TargetType
	NoFix       bool
	FailOn      protocol.Severity
}

// Target is a selection resolved to commits.
type Target struct {
	store.Target
	Title string
	// Base is a commit, or the empty tree where the history begins.
	Base  git.ID
	Loop  store.Loop
	Files []string
	// NoDefaultBranch says that a --no-fix review has only its base to take settings from.
	NoDefaultBranch bool
}

// Resolve finds and snapshots the target. It changes nothing of the user's, and refuses a target with nothing to read.
func Resolve(ctx context.Context, repo git.Repo, selection Selection) (target Target, err error) {
	target.NoFix, target.FailOn = selection.NoFix, selection.FailOn
	target.Loop.Whole = len(selection.Paths) > 0 && selection.Base == "" && selection.Commit == "" && !selection.Uncommitted
	if target.Loop.Paths, err = repositoryPaths(repo, selection.Paths, target.Loop.Whole); err != nil {
		return target, err
	}
	head, err := repo.Head(ctx)
	if err != nil {
		return target, err
	}
	if selection.Commit != "" {
		err = target.ofCommit(ctx, repo, selection.Commit, head)
	} else {
		err = target.ofCheckout(ctx, repo, selection, head)
	}
	if err != nil {
		return target, err
	}
	if target.NoFix && selection.Base == "" && target.Base != "" {
		if target.Trusted, err = lastTrusted(ctx, repo, target.Base); err != nil {
			return target, err
		}
		target.NoDefaultBranch = target.Trusted == ""
	}
	if target.Loop.From = target.Base; target.Base == "" || target.Loop.Whole {
		if target.Loop.From, err = repo.EmptyTree(ctx); err != nil {
			return target, err
		}
		target.Base = cmp.Or(target.Base, target.Loop.From)
	}
	if target.Loop.Whole {
		target.Title = text.List(target.Loop.Paths)
	} else if len(target.Loop.Paths) > 0 {
		target.Title += ", in " + text.List(target.Loop.Paths)
	}
	return target, target.load(ctx, repo, selection.Type)
}

func (t *Target) load(ctx context.Context, repo git.Repo, kind protocol.TargetType) error {
	loaded, err := change.Load(ctx, repo.Dir, change.Span{From: t.Loop.From, To: t.Snapshot, Paths: t.Loop.Paths, Base: t.Base})
	switch {
	case err != nil:
		return err
	case len(loaded.Files) == 0:
		return fault.New(fault.Usage, "there is nothing to review: "+t.Title+" is empty", "name a PATH, or choose what to compare with --base REF or --commit REV")
	case len(loaded.Sections) == 0:
		return fault.New(fault.Usage, "there is nothing that a reviewer can read, only binary, lock or generated files: "+text.List(slices.Sorted(maps.Keys(loaded.LeftOut))),
			"name another target")
	}
	t.Files, t.Loop.Type, t.Loop.TypeGiven = loaded.Files, cmp.Or(kind, change.TypeOf(loaded.Shown())), kind != ""
	return nil
}

func (t *Target) ofCommit(ctx context.Context, repo git.Repo, rev string, head git.ID) (err error) {
	if t.Snapshot, err = resolve(ctx, repo, rev); err != nil {
		return err
	}
	t.Title, t.NoFix = "commit "+t.Snapshot.Short(), t.NoFix || t.Snapshot != head
	if t.Base, err = repo.FirstParent(ctx, t.Snapshot); err != nil || t.Base == "" {
		return err
	}
	if parent, err := repo.Resolve(ctx, string(t.Base)); err != nil || parent != "" {
		return err
	}
	return fault.New(fault.Usage, "this shallow clone lacks the parent of "+rev, "fetch it with `git fetch --deepen=1`")
}

func (t *Target) ofCheckout(ctx context.Context, repo git.Repo, selection Selection, head git.ID) (err error) {
	t.Title, t.Base = "the uncommitted work", head
	if selection.Base != "" || head != "" && !selection.Uncommitted && !t.Loop.Whole {
		var ref string
		if t.Base, ref, err = forkPoint(ctx, repo, selection.Base, head); err != nil {
			return err
		}
		t.Title = "the change since " + ref
	}
	if t.Ignored, err = ignoredFiles(ctx, repo, t.Loop.Paths); err != nil {
		return err
	}
	files, err := repo.Snapshot(ctx, t.Ignored)
	if err != nil {
		return err
	}
	t.Loop.NotReviewed = map[string]string{}
	for _, nested := range files.Unborn {
		if within(t.Loop.Paths, nested) {
			t.Loop.NotReviewed[nested] = "a repository of its own"
		}
	}
	if t.Snapshot = head; head != "" {
		if committed, err := repo.TreeOf(ctx, head); err != nil || committed == files.Tree {
			return err
		}
	}
	t.Snapshot, err = repo.CommitTree(ctx, files.Tree, head, "Uncommitted work, as the review found it")
	return err
}

// forkPoint returns the merge base of head and ref, which is the default branch if it is empty.
func forkPoint(ctx context.Context, repo git.Repo, ref string, head git.ID) (fork git.ID, name string, err error) {
	var tip git.ID
	if name = ref; ref != "" {
		tip, err = resolve(ctx, repo, ref)
	} else if tip, name, err = defaultBranch(ctx, repo); err == nil && tip == "" {
		err = fault.New(fault.Usage, "there is no origin/HEAD, main or master to compare with", "name one with --base REF, or use --uncommitted")
	}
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
	for _, candidate := range [][2]string{{"refs/remotes/", "origin/HEAD"}, {"refs/heads/", "main"}, {"refs/heads/", "master"}} {
		if tip, err = repo.Resolve(ctx, candidate[0]+candidate[1]); err != nil || tip != "" {
			return tip, candidate[1], err
		}
	}
	return "", "", nil
}

func resolve(ctx context.Context, repo git.Repo, rev string) (git.ID, error) {
	commit, err := repo.Resolve(ctx, rev)
	if err == nil && commit == "" {
		err = fault.New(fault.Usage, fmt.Sprintf("%q is not a branch, tag or commit of this repository", rev), "check its spelling with `git branch --all`, or fetch it")
	}
	return commit, err
}
