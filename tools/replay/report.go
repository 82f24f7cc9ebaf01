package main

import (
	"fmt"
	"slices"

	"twofold/internal/config"
	"twofold/internal/fault"
)

// report is what -json prints.
type report struct {
	Version     int           `json:"version"`
	Reviewers   []config.Seat `json:"reviewers"`
	ReviewFlags []string      `json:"review_flags,omitempty"`
	Judge       config.Seat   `json:"judge,omitempty"`
	// Parts has those with a commit in this replay.
	Parts   []tally `json:"parts"`
	All     tally   `json:"all"`
	Commits []row   `json:"commits"`
}

func newReport(rows []row) report {
	r := report{Version: 1, All: tallyOf(all, rows), Commits: rows}
	for _, name := range parts {
		inPart := slices.DeleteFunc(slices.Clone(rows), func(one row) bool { return one.Part != name })
		if len(inPart) > 0 {
			r.Parts = append(r.Parts, tallyOf(string(name), inPart))
		}
	}
	return r
}

// failure is nil if every commit was measured.
func (r report) failure() error {
	failed := r.All.Bugs.Failed + r.All.Ordinary.Failed
	if failed == 0 {
		return nil
	}
	return fault.New(fault.Agent, fmt.Sprintf("%d of %d commits failed, so the figures are incomplete", failed, len(r.Commits)),
		"mend what the report names; the same command then repeats only what failed")
}
