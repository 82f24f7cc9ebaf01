package report

import (
	"fmt"
	"io"
	"strings"

	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/text"
)

// DryRun writes what a run would work on, and what its first round would take.
func DryRun(w io.Writer, dry result.DryRun) error {
	var page textPage
	page.paragraph("Dry run: " + dry.Title)
	estimate := text.Count(dry.Estimate.Calls, "agent call")
	if dry.Estimate.Calls > 0 {
		estimate += fmt.Sprintf(", with about %d tokens of prompts", dry.Estimate.Tokens)
	}
	if dry.Kind == result.KindTask {
		estimate = "at least " + estimate
	}
	team := mapped(dry.Team, func(focus protocol.Focus) string { return string(focus) })
	page.facts([]fact{
		{"Type", string(dry.Type)}, {"Files", text.List(dry.Files)}, {"Left out", text.List(dry.NotReviewed)},
		{"Reviewers", strings.Join(dry.Reviewers, " and ")}, {"First side", strings.Join(team, ", ")}, {"First round", estimate},
	})
	if dry.Estimate.Calls > 0 {
		page.paragraph("What the agents read and write by themselves comes on top, and so do the calls that findings lead to.")
	}
	if len(dry.Notes) > 0 {
		page.block("", "Notes")
		page.add("  ", mapped(dry.Notes, oneLine)...)
	}
	return writeString(w, page.String())
}
