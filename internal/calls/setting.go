package calls

import (
	"context"
	"os"

	"twofold/internal/project"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
)

// Setting gathers what every prompt says of the job: the task, all that the maintainer has decided since, and the conventions
// around some files. Conventions never come from the worktree, which agents and strangers write.
func (c *Caller) Setting(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting {
	current := c.Journal.Run()
	setting := prompt.Setting{Task: current.Task(), Type: kind, Decisions: current.Decisions()}
	if current.Subject() == run.ReadOnlyReview {
		setting.Conventions = project.Conventions(c.Repo.Files(ctx, current.Trusted()), files)
		return setting
	}
	// Through a root, a link named CLAUDE.md cannot send a file from outside the checkout to a model.
	checkout, err := os.OpenRoot(c.Repo.Path)
	if err == nil {
		defer checkout.Close()
		setting.Conventions = project.Conventions(checkout.FS(), files)
	}
	return setting
}
