package task

import (
	"context"
	"slices"

	"twofold/internal/calls"
	"twofold/internal/change"
	"twofold/internal/git"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
)

// Estimate renders the prompts of a task up to the end of its first round, and asks nobody.
// It is the least that the task can take: there is no diff yet, and a planner is taken to make one subtask.
func Estimate(ctx context.Context, repo git.Repo, ordered run.Run, dry *result.DryRun) {
	build := ordered.Build()
	subtasks := build.Plan()
	dry.Files = append(dry.Files, filesOf(subtasks)...)
	setting, warnings := calls.SettingOf(ctx, repo, ordered, protocol.TypeCode, dry.Files)
	setting.Memory = ordered.Memory()
	dry.Notes = append(dry.Notes, warnings...)
	dry.Team = teamFor(ordered)
	addRound := func(team []protocol.Focus, diff string) {
		shared := prompt.Render(prompt.Review{Setting: setting, Diff: diff})
		for _, focus := range append(slices.Clone(team), protocol.FocusAll) {
			dry.Estimate.Add(shared.Text, prompt.Render(prompt.Focus{Setting: setting, Focus: focus}).Text)
		}
	}
	if len(subtasks) == 0 && whyOneCoder(ordered) == "" {
		dry.Estimate.Add(prompt.Render(prompt.Plan{Setting: setting, Document: build.Prose(), Jobs: ordered.Config().Jobs}).Text)
	}
	if len(subtasks) == 0 {
		subtasks = []protocol.Subtask{{Description: ordered.Task()}}
	}
	if build.ReviewPlan {
		addRound(teamOr(ordered, change.TeamFor(protocol.TypePlan, nil, true)), build.Prose())
	}
	for _, subtask := range subtasks {
		dry.Estimate.Add(prompt.Render(prompt.Code{Setting: setting, Document: build.Prose(), Subtask: subtask}).Text)
	}
	dry.Estimate.Add(prompt.Render(prompt.QA{Setting: setting}).Text)
	addRound(dry.Team, "")
}

// callsAhead counts the coders, QA and one round of review that finds nothing.
func callsAhead(current run.Run) int {
	const qaAndSecondSide = 2
	return len(current.Build().Subtasks) + len(teamFor(current)) + qaAndSecondSide
}

// teamFor is the first side's team for the files that are planned.
func teamFor(current run.Run) []protocol.Focus {
	files := filesOf(current.Build().Plan())
	return teamOr(current, change.TeamFor(change.TypeOf(files), files, true))
}

func teamOr(current run.Run, usual []protocol.Focus) []protocol.Focus {
	if chosen := current.Config().Team(); len(chosen) > 0 {
		return chosen
	}
	return usual
}

func filesOf(subtasks []protocol.Subtask) (files []string) {
	for _, subtask := range subtasks {
		files = append(files, subtask.Files()...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
