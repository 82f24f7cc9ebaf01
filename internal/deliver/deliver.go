// Package deliver takes a change that has passed to the user: as a merge, a branch, a pull request, edits in their checkout,
// or a review on a forge.
package deliver

import (
	"context"

	"twofold/internal/event"
	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/workspace"
)

// Delivery is one way for a change to reach the user. It has no state: its progress is in the run.
type Delivery interface {
	// Phases are those that a person sees it pass through.
	Phases() []event.Phase
	// Deliver takes at least one step. The last applies run.Delivered; one that changes the head sends the run back to be judged.
	Deliver(ctx context.Context, with Means) error
	// Lacks says why the run's branch, which is at tip, holds something that the user does not have. It is empty if it does not.
	Lacks(ctx context.Context, repo git.Repo, finished run.Run, tip git.ID) (why string, err error)
}

// For returns the delivery of a route.
func For(route run.Route) Delivery {
	switch route {
	case run.ByBranch:
		return byBranch{}
	case run.ByHandBack:
		return byHandBack{}
	case run.ByPull:
		return byPull{}
	case run.ByComment:
		return byComment{}
	default:
		return byMerge{}
	}
}

// Means is what a delivery works with.
type Means struct {
	Journal    Journal
	Repo       git.Repo
	Workspaces Workspaces
	Conflicts  Conflicts
	Turns      Turns
	Remotes    Remotes
}

// Journal is the run that is delivered.
type Journal interface {
	Run() run.Run
	Apply(...run.Change) error
	Emit(event.Event)
	Say(line string)
	Note(line string)
	WarnUntil(expiry run.Expiry, line string)
}

// Workspaces has the run's own worktree.
type Workspaces interface {
	Main(context.Context) (*workspace.Workspace, error)
}

// Conflicts has a fixer resolve a merge.
type Conflicts interface {
	Resolve(ctx context.Context, in *workspace.Workspace, conflict run.Conflict, meeting string) error
}

// Turns lets one of a repository's runs at a time change the user's side. A run keeps its turn until it is delivered, stops, or must wait out a usage limit.
type Turns interface {
	TakeTurn(context.Context) error
}

// Remotes reaches a forge, and the git remotes on it.
type Remotes interface {
	Forge(forge.Address) (forge.Forge, error)
	Link(remote string, on forge.Address) git.Link
}

// stuck stops the run with a cure, after which `twofold merge` goes on.
func (m Means) stuck(message, cure string) error {
	return run.Undeliverable(message, cure+", then `twofold merge "+m.Journal.Run().ID()+"`")
}
