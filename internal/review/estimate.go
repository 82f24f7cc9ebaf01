package review

import (
	"context"
	"maps"
	"slices"

	"twofold/internal/calls"
	"twofold/internal/git"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
)

// Estimate renders the prompts of a review's first round, and asks nobody. It fills in what the reviewers would be given.
func Estimate(ctx context.Context, repo git.Repo, ordered run.Run, dry *result.DryRun) error {
	warn := func(line string) { dry.Notes = append(dry.Notes, line) }
	setting := func(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting {
		found, warnings := calls.SettingOf(ctx, repo, ordered, kind, files)
		dry.Notes = append(dry.Notes, warnings...)
		return found
	}
	m, err := gather(ctx, ordered, source{repo: repo, dir: repo.Dir, head: ordered.Head(), setting: setting, warn: warn})
	if err != nil {
		return err
	}
	dry.NotReviewed = slices.AppendSeq(dry.NotReviewed, maps.Keys(m.leftOut().Files))
	slices.Sort(dry.NotReviewed)
	dry.NotReviewed = slices.Compact(dry.NotReviewed)
	if m.hasNothingToRead() {
		return nil
	}
	dry.Team = m.team
	for _, section := range m.change.Sections {
		dry.Files = append(dry.Files, section.File)
	}
	for _, given := range m.readings() {
		shared := m.sharedPrompt(given)
		for _, reviewer := range m.blankOpinions() {
			dry.Estimate.Add(shared.Text, prompt.Render(prompt.Focus{Setting: m.job, Focus: reviewer.focus}).Text)
		}
	}
	return nil
}
