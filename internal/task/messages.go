package task

import (
	"context"
	"sync"

	"twofold/internal/message"
	"twofold/internal/run"
)

func (b *builder) messageOf(subtask run.Subtask) message.Draft {
	if subtask.IsRevision {
		return message.Subtask(subtask.Description, subtask.Description, subtask.Summary)
	}
	return message.Subtask(b.run().Task(), subtask.Description, subtask.Summary)
}

// messageTrial finds a message that the hooks will refuse, before anyone is paid for the commit.
type messageTrial struct {
	needed bool
	// subtasks tries their messages once for all coders. failure is what came of it.
	subtasks sync.Once
	failure  error
}

// standInSummary takes the place of what an agent has yet to write.
const standInSummary = "What was changed, and why."

// tryMessages tries those that are known before the plan: a fix's and the merge's.
func (b *builder) tryMessages(ctx context.Context) error {
	b.trial.needed = b.Workspaces.HooksReadMessages(ctx)
	if !b.trial.needed {
		return nil
	}
	current := b.run()
	drafts := []message.Draft{message.FixOfChecks(standInSummary)}
	if current.Route() == run.ByMerge {
		merge := message.Delivery{Branch: string(current.Branch()), Into: string(current.Into()), Task: current.Task(), Verdict: standInSummary}
		drafts = append(drafts, message.Merge(merge))
	}
	main, err := b.Workspaces.Open(ctx, current.ID(), "")
	if err != nil {
		return err
	}
	return main.TryMessages(ctx, drafts)
}

// trySubtaskMessages tries those of all subtasks, in the worktree of the first to be coded. The run's own may be busy with the checks.
func (j job) trySubtaskMessages(ctx context.Context) error {
	if !j.trial.needed {
		return nil
	}
	j.trial.subtasks.Do(func() {
		var drafts []message.Draft
		for _, subtask := range j.run().Build().Subtasks {
			if subtask.Work == "" && subtask.Commit == "" {
				subtask.Summary = standInSummary
				drafts = append(drafts, j.messageOf(subtask))
			}
		}
		j.trial.failure = j.in.TryMessages(ctx, drafts)
	})
	return j.trial.failure
}
