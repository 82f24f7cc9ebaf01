package deliver

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/run"
	"twofold/internal/text"
)

// mergeMessage says who signed the change off, and names every file that they were not shown.
func mergeMessage(passed run.Run) string {
	loop := passed.Loop(issue.StageChange)
	paragraphs := []string{fmt.Sprintf("Merge %s: %s", passed.Branch(), text.Line(passed.Title(), 72)), signOff(loop)}
	if past := passed.Delivery().ForcedPast; past != "" {
		paragraphs[1] = fmt.Sprintf("Merged with --force: the run had not passed (%s).", past)
	}
	if len(loop.NotReviewed) > 0 {
		paragraphs = append(paragraphs, leftOut(loop.NotReviewed))
	}
	return text.Printable(strings.Join(paragraphs, "\n\n")) + "\n"
}

// signOff does not count a round that had nothing for reviewers to read.
func signOff(loop run.Loop) string {
	rounds := text.Count(len(loop.Reviewers), "round")
	var pairs []string
	for _, seats := range slices.Compact(loop.Reviewers) {
		pairs = append(pairs, fmt.Sprintf("%s and %s", seats[0], seats[1]))
	}
	return fmt.Sprintf("Passed QA and %s of review by %s.", rounds, strings.Join(pairs, ", then by "))
}

func leftOut(reasons map[string]string) string {
	lines := []string{"Not reviewed:"}
	for _, file := range slices.Sorted(maps.Keys(reasons)) {
		name := file
		if quoted := strconv.Quote(file); quoted != `"`+file+`"` {
			name = quoted // A line break in a name must not start a trailer.
		}
		lines = append(lines, fmt.Sprintf("- %s (%s)", name, reasons[file]))
	}
	return strings.Join(lines, "\n")
}
