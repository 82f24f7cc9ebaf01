package report

import (
	"fmt"
	"strings"

	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/text"
)

func diffstatTitle(stat result.Diffstat) string {
	return fmt.Sprintf("Changed %s, +%d -%d", text.Count(stat.Files, "file"), stat.Insertions, stat.Deletions)
}

func diffstatLines(stat result.Diffstat) []string {
	lines := mapped(stat.Largest, func(file result.FileStat) string {
		return fmt.Sprintf("%-12s %s", fmt.Sprintf("+%d -%d", file.Insertions, file.Deletions), oneLine(file.File))
	})
	if rest := stat.Files - len(stat.Largest); rest > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", rest))
	}
	return lines
}

// accounts has what each coder said of its own work.
func accounts(run result.Result) []string {
	done := filtered(run.Subtasks, func(one result.Subtask) bool { return one.Commit != "" && !blank(one.Summary) })
	return mapped(done, func(one result.Subtask) string { return one.ID + ": " + one.Summary })
}

func assumptions(run result.Result) []string {
	return mapped(run.Assumptions, func(one protocol.Assumption) string { return one.By + ": " + one.Text })
}

// planQuestionsTitle keeps questions that the run has gone past from reading as if they waited.
func planQuestionsTitle(run result.Result) string {
	if run.AwaitsApproval() {
		return "The planner asks"
	}
	return "The planner asked"
}

func timesRevised(run result.Result) string {
	if len(run.Revisions) == 0 {
		return ""
	}
	return text.Count(len(run.Revisions), "time")
}

func whoAsks(blocked result.Subtask) string { return "The coder of " + blocked.ID + " asks" }

func revisions(run result.Result) []string {
	return mapped(run.Revisions, func(one protocol.Revision) string {
		if len(one.Answers) == 0 {
			return one.Text
		}
		return fmt.Sprintf("%s\n\n(in answer to: %s)", one.Text, strings.Join(one.Answers, "; "))
	})
}
