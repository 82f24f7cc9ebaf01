package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/run"
)

// push puts the head on the remote's branch, unless something must first be brought in and judged.
func (p publisher) push(ctx context.Context) (isPushed bool, err error) {
	pull := p.pull()
	head := p.main.Head()
	branch := p.run().Branch()
	base, err := p.fetchBase(ctx)
	if err != nil {
		return false, err
	}
	link := p.Remotes.Link(pull.PushRemote, pull.Address)
	tip, hasAll, err := p.lookAt(ctx, link)
	switch {
	case err != nil:
		return false, err
	case tip == head:
		return true, p.Journal.Apply(run.Pushed{Commit: head})
	case !hasAll:
		return false, p.bringInPushed(ctx, tip)
	}
	isMergeable, err := p.isMergeable(ctx, base)
	if err != nil {
		return false, err
	}
	if !isMergeable {
		return false, p.catchUp(ctx, base)
	}
	if err := p.main.VetPush(ctx, git.Push{Remote: pull.PushRemote, Branch: branch, From: tip, To: head}); err != nil {
		return false, err
	}
	if refusal := link.Push(ctx, head, branch, tip); refusal != nil {
		// If the lease was broken, the next attempt brings in what came.
		if now, err := link.PushedTipOf(ctx, branch.Ref()); err != nil || now == tip {
			return false, refusal
		}
		return false, nil
	}
	return true, p.Journal.Apply(run.Pushed{Commit: head})
}

// fetchBase refuses a base that has lost the commit that the run began at: the pull request would hold commits that nobody has reviewed.
func (p publisher) fetchBase(ctx context.Context) (git.ID, error) {
	tip, err := p.fetchBranch(ctx, p.into)
	if err != nil {
		return "", err
	}
	grew, err := p.Repo.Contains(ctx, tip, p.run().Base())
	if err == nil && !grew {
		err = p.stuckOnRewrite(p.pull().Remote+"/"+string(p.into), tip.Short(), p.run().Base())
	}
	return tip, err
}

// fetchBranch returns the tip of a branch that the project must have.
func (p publisher) fetchBranch(ctx context.Context, branch git.Branch) (git.ID, error) {
	pull := p.pull()
	tip, err := p.Remotes.Link(pull.Remote, pull.Address).FetchBranch(ctx, branch)
	if err == nil && tip == "" {
		err = p.stuck("the branch "+pull.Remote+"/"+string(branch)+" is gone", "push it again")
	}
	return tip, err
}

// isMergeable is false only where the moved base conflicts. Any other move is the forge's to merge, and costs no call.
func (p publisher) isMergeable(ctx context.Context, base git.ID) (bool, error) {
	if base == p.run().Base() || p.run().Delivery().ForcedPast != "" {
		return true, nil
	}
	_, conflicts, err := p.Repo.MergeTrees(ctx, p.main.Head(), base)
	return len(conflicts) == 0, err
}

// lookAt finds the remote's branch. hasAll says that moving it to the head would undo nothing that others have done to it.
func (p publisher) lookAt(ctx context.Context, link git.Link) (tip git.ID, hasAll bool, err error) {
	ref := p.run().Branch().Ref()
	tip, err = link.PushedTipOf(ctx, ref)
	if err != nil || tip == "" || tip == p.pull().Pushed {
		return tip, true, err
	}
	if _, err := link.FetchPushed(ctx, ref, tip); err != nil {
		return "", false, err
	}
	hasAll, err = p.Repo.Contains(ctx, p.main.Head(), tip)
	if err != nil || !hasAll {
		return tip, false, err
	}
	bringsBack, err := p.bringsBackDropped(ctx, tip)
	return tip, !bringsBack, err
}

// bringsBackDropped says that the head has a commit which the remote's branch once had, and has no longer at tip.
func (p publisher) bringsBackDropped(ctx context.Context, tip git.ID) (bool, error) {
	last, err := p.Repo.Resolve(ctx, string(cmp.Or(p.pull().Pushed, tip)))
	if err != nil || last == "" {
		return false, err // A commit that git has collected is not in the head.
	}
	shared, err := p.Repo.MergeBase(ctx, p.main.Head(), last)
	if err != nil || shared == "" {
		return false, err
	}
	isKept, err := p.Repo.Contains(ctx, tip, shared)
	return !isKept, err
}

func (p publisher) remoteBranch() string { return p.pull().PushRemote + "/" + string(p.run().Branch()) }

// bringInPushed takes in the commits that others have pushed, which are then judged like any others.
func (p publisher) bringInPushed(ctx context.Context, tip git.ID) error {
	head := p.main.Head()
	last := p.pull().Pushed
	hasHead, headErr := p.Repo.Contains(ctx, tip, head)
	hasLast, lastErr := p.Repo.Contains(ctx, tip, cmp.Or(last, head))
	if err := errors.Join(headErr, lastErr, p.requireOwnBranch(ctx, p.remoteBranch())); err != nil {
		return err
	}
	switch {
	case hasHead || head == last:
		p.Journal.Say("Others have pushed to " + p.remoteBranch() + ": bringing that in")
		return p.moveTo(ctx, tip)
	case hasLast:
		p.Journal.Say("Others have pushed to " + p.remoteBranch() + ": merging that in")
		return p.mergePushed(ctx, tip)
	case last == "":
		return p.stuck(fmt.Sprintf("somebody else has made the branch %s since the run began", p.remoteBranch()), "have it renamed, or merge it into "+p.main.Dir())
	}
	return p.stuckOnRewrite(p.remoteBranch(), tip.Short(), last)
}

func (p publisher) moveTo(ctx context.Context, tip git.ID) error {
	// The next round compares with what was reviewed, which a rewritten branch no longer has.
	if err := p.Repo.Hold(ctx, p.run().ID(), p.main.Head()); err != nil {
		return err
	}
	edited, err := p.asEdited(ctx, tip)
	if err != nil {
		return err
	}
	return p.main.MoveTo(ctx, tip, edited)
}

func (p publisher) mergePushed(ctx context.Context, tip git.ID) error {
	if err := p.main.PrepareForHooks(ctx); err != nil {
		return err
	}
	return p.main.Chore(ctx, func(git.Worktree) ([]run.Change, error) {
		clash, err := p.main.StartMerge(ctx, tip)
		if err != nil || len(clash.Files) > 0 {
			return []run.Change{run.BaseClashed{Incoming: tip, IsPushed: true, Clash: clash}}, err
		}
		commit, err := p.commitCatchUp(ctx, p.remoteBranch(), nil)
		if err != nil {
			return nil, err
		}
		edited, err := p.asEdited(ctx, commit)
		return []run.Change{edited}, err
	})
}

func (p publisher) resolvePushed(ctx context.Context, waiting run.Conflict) error {
	commit, err := p.commitResolved(ctx, waiting, p.remoteBranch())
	if err != nil {
		return err
	}
	edited, err := p.asEdited(ctx, commit)
	if err != nil {
		return err
	}
	return p.Journal.Apply(run.ClashForgotten{}, edited)
}

// asEdited finds the base anew: whoever pushed may have merged it in, or rebased on it.
func (p publisher) asEdited(ctx context.Context, head git.ID) (run.Change, error) {
	tip, err := p.Repo.Resolve(ctx, p.run().BaseRef())
	if err != nil {
		return nil, err
	}
	fork, err := p.Repo.MergeBase(ctx, head, cmp.Or(tip, p.run().Base()))
	return run.EditedByHand{Stage: issue.StageChange, Head: head, Base: cmp.Or(fork, p.run().Base())}, err
}
