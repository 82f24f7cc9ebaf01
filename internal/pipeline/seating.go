package pipeline

import (
	"context"
	"maps"
	"slices"

	"twofold/internal/agent"
	"twofold/internal/calls"
	"twofold/internal/config"
)

// Seating is which agent CLIs work on this machine, and how to seat them. It is only ever advice.
type Seating struct {
	// Usable are installed and logged in.
	Usable []config.AgentKind `json:"usable"`
	// Roles is nil if none is.
	Roles *config.Roles `json:"roles"`
	// IsNeeded says that the settings seat a CLI that is not usable.
	IsNeeded bool `json:"needed"`
	// NeedsNoSandbox says that Roles work only with sandbox = false.
	NeedsNoSandbox bool `json:"needs_no_sandbox"`
}

// seating is nil for a user who seats only programs of their own: no CLI is started for them.
// known has the agents that were inspected already.
func seating(ctx context.Context, settings config.Config, repository agent.Repository, known map[string]agent.Health) *Seating {
	isCLI := func(name string) bool { return settings.Agents[name].Kind != config.KindCommand }
	if !slices.ContainsFunc(settings.Roles.Seats(), func(seat config.Seat) bool { return isCLI(seat.Agent()) }) {
		return nil
	}
	unknown := map[string]agent.Access{}
	for _, kind := range config.CLIKinds {
		if _, isKnown := known[string(kind)]; !isKnown && isCLI(string(kind)) {
			unknown[string(kind)] = agent.Read
		}
	}
	agents := agentsOf(settings)
	found := inspect(ctx, agents, unknown, repository)
	maps.Copy(found, known)

	advice := &Seating{Usable: []config.AgentKind{}}
	for _, kind := range config.CLIKinds {
		name := string(kind)
		switch {
		case !isCLI(name):
		case isUsable(found[name]):
			advice.Usable = append(advice.Usable, kind)
		case slices.ContainsFunc(settings.Roles.Seats(), func(seat config.Seat) bool { return seat.Agent() == name }):
			advice.IsNeeded = true
		}
	}
	if len(advice.Usable) > 0 {
		advice.Roles = new(config.RolesFor(advice.Usable...))
		advice.NeedsNoSandbox = agents[advice.Roles.Coder.Agent()].Capabilities().OnlyReads
	}
	return advice
}

// isUsable leaves aside trouble with the settings or the sandbox, whose cure is not another CLI.
func isUsable(health agent.Health) bool {
	return !slices.ContainsFunc(health.Checks, func(check agent.Check) bool {
		return check.Problem != nil && check.Name != agent.SettingsCheck && check.Name != agent.SandboxCheck
	})
}

// checkout is the repository as a task that began now would find it.
func (p Project) checkout(ctx context.Context) agent.Repository {
	head, _ := p.Repo.Resolve(ctx, "HEAD") // There may be no commit yet.
	return calls.RepositoryOf(p.Repo, head)
}
