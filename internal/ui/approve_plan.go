package ui

import (
	"slices"
	"strings"

	"twofold/internal/protocol"
)

// proposalLines lays out a plan, with what most needs a person's eye first.
func proposalLines(p Proposal, width int) []string {
	if p.Broken != nil {
		return spaced(
			wrapped(bold, "The plan's file cannot be used. It is kept as you left it.", width),
			quoted(p.Broken.Message, width),
			wrapped(faint, "Cure: "+p.Broken.Cure, width),
		)
	}
	parts := [][]string{
		wrapped(cyan, p.Ahead, width),
		remarkLines("The planner asks (answer with e or c)", p.Plan.Questions, width),
		remarkLines("The planner assumes", p.Plan.Assumptions, width),
	}
	for _, subtask := range p.Plan.Subtasks {
		parts = append(parts, subtaskLines(subtask, width))
	}
	return spaced(append(parts, wrapped(faint, "File: "+p.File, width))...)
}

func remarkLines(title string, remarks []string, width int) []string {
	if len(remarks) == 0 {
		return nil
	}
	return slices.Concat(wrapped(bold, title, width), quoted("- "+strings.Join(remarks, "\n- "), width))
}

func subtaskLines(subtask protocol.Subtask, width int) []string {
	return slices.Concat(
		wrapped(accent, "Subtask "+safe(subtask.ID), width),
		quoted(subtask.Description, width),
		nameLines("Creates", subtask.FilesToCreate, width),
		nameLines("Modifies", subtask.FilesToModify, width),
		nameLines("Depends on", subtask.DependsOn, width),
	)
}

func nameLines(label string, names []string, width int) []string {
	if len(names) == 0 {
		return nil
	}
	return wrapped(faint, label+": "+strings.ReplaceAll(strings.Join(names, ", "), "\n", " "), width)
}
