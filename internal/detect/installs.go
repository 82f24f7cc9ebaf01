package detect

import (
	"context"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/run"
)

// Installs gives the relock and the setup for some manifests of a commit or a tree that is not the run's head.
func Installs(ctx context.Context, repo git.Dir, current run.Run, at git.ID, manifests []string) (project.Commands, error) {
	settings := current.Config()
	commands := project.Commands{Relock: settings.Relock, Setup: settings.Setup}
	if settings.Checks != nil {
		return commands, nil
	}
	units, _, err := unitsAt(ctx, repo, at)
	if commands.Relock == nil {
		commands.Relock = units.RelockFor(manifests)
	}
	if commands.Setup == nil {
		commands.Setup = units.AffectedBy(manifests).Commands().Setup
	}
	return commands, err
}
