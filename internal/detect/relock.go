package detect

import (
	"context"

	"twofold/internal/git"
	"twofold/internal/run"
)

// Relocks says whether the run has a command that writes this lock file of a commit. A configured one is taken to write them all.
func Relocks(ctx context.Context, repo git.Dir, current run.Run, commit git.ID, lock string) (bool, error) {
	if settings := current.Config(); settings.Relock != nil || settings.Checks != nil {
		return len(settings.Relock) > 0, nil
	}
	units, _, err := unitsAt(ctx, repo, commit)
	return len(units.RelockFor([]string{lock})) > 0, err
}
