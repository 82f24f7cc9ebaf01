package calls

import (
	"context"

	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/rules"
	"twofold/internal/run"
)

// Setting gathers what every prompt says of the job: the task, all that the maintainer has decided since, and the rules
// for some files, or for any if there are none. Rules never come from the worktree, which agents and strangers write.
func (c *Caller) Setting(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting {
	current := c.Journal.Run()
	source := rules.SourceFor(c.Repo.Dir)
	if current.Subject() == run.ReadOnlyReview {
		source.Trusted = current.Trusted()
	}
	found := rules.Load(ctx, source, files)
	// An interrupted search says nothing about the rules, and no call follows it.
	if ctx.Err() == nil {
		for _, warning := range found.Warnings {
			c.Journal.Warn(warning)
		}
	}
	return prompt.Setting{
		Task: current.Task(), Type: kind, Decisions: current.Decisions(),
		Revisions: current.Revisions(), Follows: current.Follows(), Assumptions: current.Assumptions(), Relock: current.PossibleCommands().Relock,
		Conventions: found.General, UnsentRules: found.Unsent, ReviewRules: found.Review,
	}
}
