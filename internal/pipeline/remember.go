package pipeline

import (
	"context"
	"fmt"
	"slices"

	"twofold/internal/change"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/memory"
	"twofold/internal/project"
	"twofold/internal/run"
	"twofold/internal/text"
)

// lessonsPerRun keeps one noisy run from pushing out what the others taught.
const lessonsPerRun = 10

// remember records what a finished run did and caught. Decisions are recorded as they are made.
func (p Project) remember(ctx context.Context, finished run.Run) error {
	var lessons []memory.Entry
	fixed := finished.IssuesIn(issue.StageChange, issue.Fixed)
	fixed = slices.DeleteFunc(fixed, func(one issue.Issue) bool { return one.Requested })
	slices.SortStableFunc(fixed, func(a, b issue.Issue) int { return b.Severity.Rank() - a.Severity.Rank() })
	for _, one := range fixed[:min(len(fixed), lessonsPerRun)] {
		lessons = append(lessons, memory.Entry{Kind: memory.Review, Text: "Caught and fixed: " + one.Title, Files: fileOf(one)})
	}
	if finished.Subject() == run.Task {
		changes, err := p.Repo.Changes(ctx, finished.Base(), finished.Head())
		if err != nil {
			return err
		}
		files := mostTellingFirst(git.Paths(changes), finished.IssuesIn(issue.StageChange, issue.Fixed, issue.Dismissed))
		caught := finished.Gate().Caught
		for _, problem := range caught[:min(len(caught), lessonsPerRun)] {
			lessons = append(lessons, memory.Entry{Kind: memory.QA, Text: problem, Files: files})
		}
		lessons = append(lessons, memory.Entry{Kind: memory.Task, Text: finished.Title(), Files: files})
	}
	if len(lessons) == 0 {
		return nil
	}
	return p.Memory().Add(ctx, lessons...)
}

// mostTellingFirst orders a task's files, of which an entry keeps only a few: those with a lesson, then the code, then the rest.
func mostTellingFirst(files []string, issues []issue.Issue) []string {
	rank := func(file string) int {
		switch {
		case slices.ContainsFunc(issues, func(one issue.Issue) bool { return one.File == file }):
			return 0
		case !change.IsDocument(file) && !change.IsTestPath(file) && !project.IsLockFile(file):
			return 1
		}
		return 2
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b string) int { return rank(a) - rank(b) })
}

func decisionEntry(decided issue.Issue) memory.Entry {
	title := text.Line(decided.Title, 150)
	lesson := fmt.Sprintf("On %q, chose this fix: %s", title, decided.Fix)
	if decided.State == issue.Dismissed {
		lesson = "Dismissed: " + title
	} else if decided.Decision.Action == issue.Instruct {
		lesson = fmt.Sprintf("On %q, instructed: %s", title, decided.Decision.Instruction)
	}
	return memory.Entry{Kind: memory.Decision, Text: lesson, Files: fileOf(decided)}
}

func fileOf(one issue.Issue) []string {
	if one.File == "" {
		return nil
	}
	return []string{one.File}
}
