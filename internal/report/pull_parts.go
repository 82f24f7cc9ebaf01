package report

import (
	"fmt"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// partsOf writes the parts, with these bounds on each piece of text and each list.
func partsOf(run result.Result, proseBytes, listItems int) pullParts {
	written := func(write func(*post, result.Result)) string {
		p := post{runID: run.ID, proseBytes: proseBytes, listItems: listItems}
		write(&p, run)
		return inertInACommit(p.String())
	}
	return pullParts{runID: run.ID, texts: map[partName]string{
		warningPart: written(tellNotPassed),
		summaryPart: written(tellChange),
		issuePart:   strings.Join(closingLines(run), "\n"),
		testingPart: written(tellTesting),
		detailsPart: written(tellDetails),
	}}
}

func tellNotPassed(p *post, run result.Result) {
	if run.Outcome == result.Clean {
		return
	}
	p.block(strings.TrimSpace("**This change has NOT passed Twofold's checks and review.** " + inlineMarkdown(p.line(run.Reason))))
	var standing []string
	for _, check := range run.Checks {
		if !check.Passed && !check.RedBefore {
			standing = append(standing, "A check fails: "+asCode(check.Command))
		}
	}
	if run.QA != nil && run.QA.Status != protocol.Pass {
		standing = append(standing, phrase.Join(": ", "QA failed", run.QA.Summary))
	}
	for _, subtask := range run.Blocked() {
		standing = append(standing, whoAsks(subtask)+": "+subtask.Question)
	}
	for _, g := range groups(run.Issues) {
		if g.State.Unsettled() {
			standing = append(standing, mapped(g.Issues, func(one issue.Issue) string { return groupTitles[g.State] + ": " + issueLine(one) })...)
		}
	}
	p.section("What stands", standing)
}

func tellChange(p *post, run result.Result) {
	p.prose("Task", run.Task)
	done := filtered(run.Subtasks, func(one result.Subtask) bool { return one.Commit != "" && !blank(one.Summary) })
	if len(done) > 0 {
		p.label("In the coders' words")
	}
	for _, subtask := range done[:min(len(done), p.listItems)] {
		p.prose("", subtask.Summary)
	}
	p.countRest(len(done))
	if stat := run.Diffstat; stat != nil {
		p.label(diffstatTitle(*stat))
		shown := stat.Largest[:min(len(stat.Largest), p.listItems)]
		p.list(mapped(shown, func(file result.FileStat) string {
			return fmt.Sprintf("%s +%d -%d", asCode(p.line(file.File)), file.Insertions, file.Deletions)
		}))
		if rest := stat.Files - len(shown); rest > 0 {
			p.paragraph(fmt.Sprintf("And %d more.", rest))
		}
	}
	p.section("New packages", mapped(run.NewPackages, asCode))
}

func tellTesting(p *post, run result.Result) {
	switch {
	case run.Rounds == 0:
		p.paragraph("No round of review was finished.")
	case run.Outcome == result.Clean:
		p.paragraph(fmt.Sprintf("Commit %s passed review by %s, in %s.", shortCommit(run.Head), reviewersOf(run), text.Count(run.Rounds, "round")))
	default:
		p.paragraph(fmt.Sprintf("Reviewed by %s for %s, with no sign-off.", reviewersOf(run), text.Count(run.Rounds, "round")))
	}
	if len(run.Checks) == 0 {
		p.paragraph("No checks were run.")
	}
	p.section("Checks", mapped(run.Checks, func(check result.Check) string { return checkStatus(check) + ": " + asCode(check.Command) }))
	if run.QA != nil {
		p.label("QA: " + p.line(string(run.QA.Status)))
		p.prose("", run.QA.Summary)
	}
	p.gaps(run)
}

func tellDetails(p *post, run result.Result) {
	p.section("Assumed", mapped(run.Assumptions, func(one protocol.Assumption) string { return one.Text }))
	p.section("Found in review, and fixed", mapped(inState(run.Issues, issue.Fixed), fixedLine))
	tellDeferred(p, inState(run.Issues, issue.Deferred))
	p.section("Dismissed by a person", mapped(inState(run.Issues, issue.Dismissed), issueLine))
	p.section("Minor, and left as it is", mapped(inState(run.Issues, issue.Informational), issueLine))
	p.section("Revisions", mapped(run.Revisions, func(one protocol.Revision) string {
		firstLine, _, _ := strings.Cut(text.WithLF(strings.TrimSpace(one.Text)), "\n")
		return firstLine
	}))
	p.paragraph("Written by Twofold, in run " + asCode(run.ID) + ".")
}

func tellDeferred(p *post, deferred []issue.Issue) {
	if len(deferred) == 0 {
		return
	}
	var lines []string
	for _, one := range deferred[:min(len(deferred), p.listItems)] {
		lines = append(lines, "- "+escapeLineStart(inlineMarkdown(p.line(issueLine(one)))))
		for _, position := range voices(one) {
			lines = append(lines, "  - "+escapeLineStart(inlineMarkdown(p.line(phrase.Join(": ", phrase.Voice(position), position.Reason)))))
		}
	}
	p.label("Deferred, and not decided")
	p.block(lines...)
	p.countRest(len(deferred))
}

// issueLine gives an issue in a line that is still to be escaped: "Title (high, `a.go:7`)".
func issueLine(one issue.Issue) string {
	return fmt.Sprintf("%s (%s)", text.Head(one.Title, 200), phrase.Join(", ", string(one.Severity), asCode(issue.Place(one.Finding))))
}

func fixedLine(one issue.Issue) string {
	if one.Proof != nil && one.Proof.Valid {
		return issueLine(one) + ", proved by a test"
	}
	return issueLine(one)
}
