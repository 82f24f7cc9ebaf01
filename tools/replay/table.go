package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/text"
)

// noFigure stands where nothing was measured, so that it cannot be read as zero.
const noFigure = "-"

// printTables writes the report for a person: the commits, the totals, and last what failed.
func printTables(w io.Writer, r report) error {
	var page strings.Builder
	fmt.Fprintf(&page, "reviewers %s and %s, judge %s", r.Reviewers[0], r.Reviewers[1], cmp.Or(r.Judge, "none"))
	if len(r.ReviewFlags) > 0 {
		fmt.Fprintf(&page, ", with %s", strings.Join(r.ReviewFlags, " "))
	}
	writeTable(&page, commitLines(r.Commits))
	writeTable(&page, totalLines(append(slices.Clone(r.Parts), r.All)))
	page.WriteString("\n")
	for _, one := range r.Commits {
		if one.Error != nil {
			fmt.Fprintf(&page, "\n%s, %s: %s\n  %s\n", one.commit, one.Status, text.Printable(one.Error.Message), text.Printable(one.Error.Cure))
		}
	}
	_, err := io.WriteString(w, page.String())
	return err
}

func writeTable(page *strings.Builder, lines [][]string) {
	page.WriteString("\n")
	columns := tabwriter.NewWriter(page, 0, 0, 2, ' ', 0)
	for _, cells := range lines {
		fmt.Fprint(columns, "\n", strings.Join(cells, "\t"))
	}
	_ = columns.Flush() // A Builder cannot fail.
}

func commitLines(rows []row) [][]string {
	lines := [][]string{{"commit", "folder", "part", "kind", "result", "findings", "issues", "to fix", "questions", "calls", "prompts", "usage"}}
	for _, r := range rows {
		cells := []string{r.String(), r.Folder, string(r.Part), string(r.Kind), resultOf(r)}
		if r.Status != statusReviewFailed {
			for _, n := range []int{r.Effort.Findings, r.Effort.Issues, r.count(issue.Open), r.count(issue.NeedsDecision), r.Effort.Calls} {
				cells = append(cells, strconv.Itoa(n))
			}
			cells = append(cells, kilobytes(r.Effort.PromptBytes), usageText(r.Effort.Usage))
		}
		for len(cells) < len(lines[0]) {
			cells = append(cells, noFigure)
		}
		lines = append(lines, cells)
	}
	return lines
}

func resultOf(r row) string {
	if r.Status != statusJudged {
		return string(r.Status)
	}
	if r.Kind == kindBug {
		return string(r.Bug)
	}
	var alone ordinaryTally
	alone.add(r)
	if alone.JudgedIssues == 0 {
		return "left alone"
	}
	return fmt.Sprintf("%d of %d worth it", alone.WorthIt, alone.JudgedIssues)
}

// figure is one cell of the totals, with the label of its line.
type figure struct{ label, value string }

// totalLines has a column for each tally.
func totalLines(tallies []tally) (lines [][]string) {
	for column, t := range tallies {
		for index, one := range figuresOf(t) {
			if column == 0 {
				lines = append(lines, []string{one.label})
			}
			lines[index] = append(lines[index], one.value)
		}
	}
	return lines
}

func figuresOf(t tally) []figure {
	bugs := t.Bugs
	ordinary := t.Ordinary
	return slices.Concat(
		[]figure{
			{"", t.Part},
			{"bug commits", coverageText(bugs.coverage)},
			{"  bugs raised", share(bugs.Raised, bugs.Judged)},
			{"  only informational or deferred", countAmong(bugs.OnlyNoted, bugs.Judged)},
			{"  only withdrawn", countAmong(bugs.Withdrawn, bugs.Judged)},
			{"  missed", countAmong(bugs.Missed, bugs.Judged)},
		},
		effortFigures(bugs.coverage),
		[]figure{
			{"ordinary commits", coverageText(ordinary.coverage)},
			{"  issues to fix", perCommit(ordinary.ToFix, ordinary.Reviewed)},
			{"  questions", perCommit(ordinary.Questions, ordinary.Reviewed)},
			{"  commits that would be changed", share(ordinary.ChangedCommits, ordinary.Reviewed)},
			{"  commits that stop for a person", share(ordinary.StoppedCommits, ordinary.Reviewed)},
			{"  fixed or asked issues worth it", share(ordinary.WorthIt, ordinary.JudgedIssues)},
			{"  trade-offs fixed unasked", countAmong(ordinary.TradeOffsFixedUnasked, ordinary.Judged)},
			{"  missing tests above minor", countAmong(ordinary.MissingTestsAboveMinor, ordinary.Judged)},
		},
		effortFigures(ordinary.coverage),
		[]figure{{"the judge's usage", usageText(t.JudgeUsage)}},
	)
}

func effortFigures(c coverage) []figure {
	prompts := noFigure
	if c.Reviewed > 0 {
		prompts = fmt.Sprintf("%s (%s each)", kilobytes(c.Effort.PromptBytes), kilobytes(c.Effort.PromptBytes/int64(c.Reviewed)))
	}
	// An agent need not report its tokens.
	tokens := noFigure
	if c.Effort.Usage.Tokens > 0 {
		tokens = strconv.Itoa(c.Effort.Usage.Tokens)
	}
	return []figure{
		{"  findings", perCommit(c.Effort.Findings, c.Reviewed)},
		{"  issues", perCommit(c.Effort.Issues, c.Reviewed)},
		{"  calls", perCommit(c.Effort.Calls, c.Reviewed)},
		{"  prompts", prompts},
		{"  tokens", tokens},
		{"  cost", usageText(c.Effort.Usage)},
	}
}

func coverageText(c coverage) string {
	if c.Failed > 0 {
		return fmt.Sprintf("%d, %d FAILED", c.Commits, c.Failed)
	}
	return strconv.Itoa(c.Commits)
}

func share(n, of int) string {
	if of == 0 {
		return noFigure
	}
	return fmt.Sprintf("%d of %d (%.0f%%)", n, of, 100*float64(n)/float64(of))
}

func perCommit(n, commits int) string {
	if commits == 0 {
		return noFigure
	}
	return fmt.Sprintf("%d (%.1f each)", n, float64(n)/float64(commits))
}

func countAmong(n, commits int) string {
	if commits == 0 {
		return noFigure
	}
	return strconv.Itoa(n)
}

func kilobytes(bytes int64) string { return fmt.Sprintf("%.0f KB", float64(bytes)/1000) }

func usageText(usage protocol.Usage) string { return cmp.Or(usage.String(), noFigure) }
