package pipeline

import (
	"context"

	"twofold/internal/calls"
	"twofold/internal/config"
	"twofold/internal/conflict"
	"twofold/internal/deliver"
	"twofold/internal/guard"
	"twofold/internal/issue"
	"twofold/internal/refusal"
	"twofold/internal/review"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/task"
	"twofold/internal/workspace"
)

// driver is one process's hold on one run. It gives each use case the few things that it asks for.
type driver struct {
	project    Project
	owner      *store.Owner
	agents     *calls.Caller
	workspaces *workspace.Set
	turn       *mergeTurn
}

// driver takes the settings with the agents' keys, which a run does not store.
func (p Project) driver(owner *store.Owner, settings config.Config) driver {
	owner.Watch(p.Emit)
	secrets := secretsOf(settings)
	turn := &mergeTurn{store: p.Store, say: owner.Say}
	return driver{
		project: p, owner: owner, turn: turn,
		agents:     &calls.Caller{Journal: owner, Repo: p.Repo, Agents: agentsOf(settings), Secrets: secrets, Purse: p.shared.purse, BeforeLongWait: turn.giveUp},
		workspaces: &workspace.Set{Journal: owner, Repo: p.Repo, Guard: p.guard(owner), Turns: p.Store, Secrets: secrets, Spares: p.shared.spares},
	}
}

func (p Project) guard(owner *store.Owner) guard.Guard {
	return guard.Guard{Repo: p.Repo, Dir: p.Store.Dir, WorktreeRoot: owner.Run().WorktreeRoot(), KeepIn: owner.Dir(), Warn: owner.Warn}
}

func (d driver) run() run.Run { return d.owner.Run() }

func (d driver) conflicts() conflict.Resolver {
	return conflict.Resolver{Journal: d.owner, Agents: d.agents}
}

func (d driver) refusals() refusal.Mender {
	return refusal.Mender{Journal: d.owner, Repo: d.project.Repo, Agents: d.agents}
}

func (d driver) forTask() task.Means {
	return task.Means{
		Journal: d.owner, Repo: d.project.Repo, Agents: d.agents, Workspaces: d.workspaces,
		Conflicts: d.conflicts(), Refusals: d.refusals(), ReviewPlan: d.reviewPlan, Bases: d.project.shared.bases,
	}
}

func (d driver) forDelivery() deliver.Means {
	return deliver.Means{
		Journal: d.owner, Repo: d.project.Repo, Workspaces: d.workspaces, Conflicts: d.conflicts(), Turns: d.turn,
		Remotes: d.project.remotes(d.run().Config()),
	}
}

func (d driver) loop(stage issue.Stage, in *workspace.Workspace) review.Loop {
	return review.NewLoop(review.Means{Journal: d.owner, Repo: d.project.Repo, Agents: d.agents, Workspaces: d.workspaces, Refusals: d.refusals()}, stage, in)
}

func (d driver) reviewPlan(ctx context.Context, in *workspace.Workspace) error {
	loop := d.loop(issue.StagePlan, in)
	if err := loop.TakeEdits(ctx); err != nil {
		return err
	}
	return loop.Finish(ctx)
}
