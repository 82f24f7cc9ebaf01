package ui

import (
	"fmt"
	"slices"

	"twofold/internal/issue"
	"twofold/internal/report/phrase"
)

const recentFindings = 5

// findingsPane counts all issues and shows those that changed last.
type findingsPane struct {
	states map[string]issue.State
	counts map[issue.State]int
	recent []issue.Issue
}

func (f *findingsPane) take(settled issue.Issue) {
	if f.states == nil {
		f.states = map[string]issue.State{}
		f.counts = map[issue.State]int{}
	}
	if before, known := f.states[settled.ID]; known {
		f.counts[before]--
	}
	f.states[settled.ID] = settled.State
	f.counts[settled.State]++
	f.recent = append(slices.DeleteFunc(f.recent, func(i issue.Issue) bool { return i.ID == settled.ID }), settled)
	f.recent = f.recent[max(len(f.recent)-recentFindings, 0):]
}

func (f *findingsPane) view(room int) []string {
	if len(f.recent) == 0 || room < 1 {
		return nil
	}
	lines := []string{bold.on("Issues: ") + phrase.Tally(f.counts)}
	for _, i := range f.recent[max(len(f.recent)-(room-1), 0):] {
		lines = append(lines, fmt.Sprintf("%3s %s %s %s %s", safe(i.ID),
			stateStyle(i.State).on(pad(string(i.State), len(issue.NeedsDecision))),
			severityStyle(i.Severity).on(pad(safe(string(i.Severity)), len("critical"))),
			safe(i.Title), faint.on(safe(issue.Place(i.Finding)))))
	}
	if len(lines) < room {
		return append([]string{""}, lines...)
	}
	return lines
}

func stateStyle(state issue.State) style {
	switch {
	case state == issue.Fixed:
		return green
	case state.Unsettled():
		return yellow
	}
	return faint
}
