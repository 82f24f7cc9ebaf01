package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/text"
)

// Revise gives a run a person's request, and drives it on. An error means that the run is as it was.
func (p Project) Revise(ctx context.Context, prefix string, request run.Request, with Resumption) (none result.Result, err error) {
	owner, err := p.own(ctx, prefix, func(r run.Run) bool { return !request.FromPR || r.Route() == run.ByPull && !r.Delivery().Done })
	if err != nil {
		return none, err
	}
	defer owner.Release()
	stopped := owner.Run()
	if stopped.IsUnderWay(request) {
		return p.goOn(ctx, owner, with, continuation{})
	}
	if err := stopped.MayBeRevised(); err != nil {
		return none, err
	}
	if request.FromPR {
		return p.reviseFromPull(ctx, owner, with)
	}
	isMerged, err := p.isMerged(ctx, owner)
	stopped = owner.Run()
	switch {
	case err != nil:
		return none, err
	case isMerged:
		return p.followUp(ctx, stopped, request, with)
	case stopped.Subject() != run.Task && stopped.Outcome().Finished():
		return p.reopen(ctx, owner, request, with)
	}
	// The flags come again, since a run that has passed takes no notice of --ignore-red.
	return p.goOn(ctx, owner, with, continuation{after: []run.Change{changeFor(request, owner), with.Flags}})
}

func changeFor(request run.Request, owner *store.Owner) run.Change {
	if len(request.Fix) > 0 {
		return run.FixAsked{Issues: request.Fix}
	}
	revised := run.Revised{Text: request.Text}
	if owner.Run().Build().Approval == run.ApprovalWaiting {
		revised.EarlierPlan, _ = text.ReadFile(owner.PlanFile(), maxPlanFileBytes) // Without it, the planner gets its own plan.
	}
	return revised
}

// isMerged also knows of a branch that a person has merged by hand, and refuses one of which nothing is left.
func (p Project) isMerged(ctx context.Context, owner *store.Owner) (bool, error) {
	stopped := owner.Run()
	if stopped.Route() == run.ByPull {
		return p.isPullMerged(ctx, owner)
	}
	if !stopped.AwaitsMerge() {
		return stopped.Subject() == run.Task && stopped.Delivery().Done, nil
	}
	head, err := p.Repo.Resolve(ctx, string(stopped.Head()))
	if err != nil {
		return false, err
	}
	if head == "" {
		return false, fault.New(fault.Usage, fmt.Sprintf("the branch %s was deleted, and its commits are gone", stopped.Branch()), "start anew with `twofold run`")
	}
	tip, err := p.Repo.Tip(ctx, stopped.Into())
	if err != nil || tip == "" {
		return false, err
	}
	return p.Repo.Contains(ctx, tip, head)
}

// isPullMerged refuses a pull request that was closed, or merged under a run that is not over.
func (p Project) isPullMerged(ctx context.Context, owner *store.Owner) (bool, error) {
	if err := p.hearFromForge(ctx, owner); err != nil {
		return false, err
	}
	stopped := owner.Run()
	isKnownOpen := stopped.AwaitsForge() && stopped.Pull().State == forge.Open
	if stopped.Delivery().Done || stopped.Pull().Number == 0 || isKnownOpen {
		return stopped.Delivery().Done, nil
	}
	_, _, err := p.openPullOf(ctx, stopped)
	return false, err
}

// followUp starts a new run, unless the same request has one that was cut off.
func (p Project) followUp(ctx context.Context, merged run.Run, request run.Request, with Resumption) (none result.Result, err error) {
	order, earlierFlags, err := merged.FollowUp(request)
	if err != nil {
		return none, err
	}
	begun, err := p.Store.All(func(other run.Run) bool {
		return other.Task() == order.Text && !other.Outcome().Finished() && other.Result().Follows == merged.ID()
	})
	if err != nil {
		return none, err
	}
	if at := slices.IndexFunc(begun, func(entry store.Entry) bool { return entry.Err == nil }); at >= 0 {
		return p.Resume(ctx, begun[at].ID, with)
	}
	p.ConfigFile = cmp.Or(p.ConfigFile, merged.ConfigFile())
	order.RedOK = with.RedOK
	again := TaskRequest{TaskOrder: order, Flags: []run.Change{earlierFlags, with.Flags}, Deliver: config.DeliverMerge}
	switch {
	case merged.Route() == run.ByPull:
		again.Deliver = config.DeliverPR
		again.Into = git.Branch(merged.BaseRef())
	case order.NoMerge:
		again.Deliver = config.DeliverBranch
	}
	return p.RunTask(ctx, again)
}
