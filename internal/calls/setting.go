package calls

import (
	"context"

	"twofold/internal/git"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/rules"
	"twofold/internal/run"
)

// Setting is SettingOf for the caller's run, which is warned of any rules that were cut or passed over.
func (c *Caller) Setting(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting {
	setting, warnings := SettingOf(ctx, c.Repo, c.Journal.Run(), kind, files)
	// An interrupted search says nothing about the rules, and no call follows it.
	if ctx.Err() == nil {
		for _, warning := range warnings {
			c.Journal.Warn(warning)
		}
	}
	return setting
}

// SettingOf gathers what every prompt says of the job: the task, all that the maintainer has decided since, and the rules
// for some files, or for any if there are none. Rules never come from the worktree, which agents and strangers write.
func SettingOf(ctx context.Context, repo git.Repo, current run.Run, kind protocol.TargetType, files []string) (setting prompt.Setting, warnings []string) {
	source := rules.SourceFor(repo.Dir)
	if current.Subject() == run.ReadOnlyReview {
		source.Trusted = current.Trusted()
	}
	found := rules.Load(ctx, source, files)
	return prompt.Setting{
		Task: current.Task(), Intent: current.Intent(), Type: kind, Decisions: current.Decisions(),
		Revisions: current.Revisions(), Follows: current.Follows(), Assumptions: current.Assumptions(), Relock: current.PossibleCommands().Relock,
		Conventions: found.General, UnsentRules: found.Unsent, ReviewRules: found.Review, Network: current.Config().Network,
	}, found.Warnings
}
