package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/plan"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// The bounds of a summary, whatever the size of the run.
const (
	summaryItems     = 10
	summaryLineBytes = 300
	summaryTailLines = 8
)

// summary is the closing summary as it is being written.
type summary struct {
	page textPage
	run  result.Result
}

// Summary writes what a person reads when a run stops: how it ended, what remains and what to type next.
func Summary(w io.Writer, run result.Result) error {
	s := summary{run: run}
	s.page.paragraph(verdict(run))
	s.work()
	for _, g := range groups(run.Issues) {
		s.issues(g)
	}
	s.failedGates()
	s.section(fmt.Sprintf("Not reviewed (%d)", len(run.NotReviewed)), notReviewed(run))
	s.section(skippedTitle(run), skipped(run))
	s.section("Changed beyond the plan", unplanned(run))
	if len(run.Notes) > 0 {
		s.page.block("", "Notes")
		s.page.add("  ", mapped(run.Notes, oneLine)...)
	}
	if run.ID == "" {
		return writeString(w, s.page.String()) // There was nothing to review.
	}
	s.page.facts(slices.Concat(
		[]fact{{"Run", run.ID}, {"Revised", timesRevised(run)}},
		[]fact{{"Rounds", rounds(run)}, {"Checks", checksLine(run.Checks)}, {"QA", qaStatus(run.QA)}, {"Cost", cost(run)}},
		whereabouts(run),
	))
	s.ending()
	return writeString(w, s.page.String())
}

// work says what was changed, or is planned, and what that rests on.
func (s *summary) work() {
	if s.run.PlanFile != "" {
		s.section("The plan", mapped(s.run.Subtasks, func(one result.Subtask) string { return one.ID + ": " + plan.Headline(one.Description) }))
	}
	if stat := s.run.Diffstat; stat != nil {
		s.page.block("", diffstatTitle(*stat))
		s.page.add("  ", mapped(diffstatLines(*stat), func(line string) string { return text.Head(text.Printable(line), summaryLineBytes) })...)
	}
	s.section("In the coders' words", accounts(s.run))
	s.section("Assumed", assumptions(s.run))
	s.section(planQuestionsTitle(s.run), s.run.PlanQuestions)
	blocked := s.run.Blocked()
	for _, subtask := range first(blocked) {
		s.page.quote(whoAsks(subtask), subtask.Question)
	}
	s.countRest(len(blocked))
}

func (s *summary) section(title string, items []string) {
	if len(items) == 0 {
		return
	}
	s.page.block("", title)
	for _, item := range first(items) {
		s.page.add("  ", text.Line(item, summaryLineBytes))
	}
	s.countRest(len(items))
}

func (s *summary) countRest(total int) {
	if total > summaryItems {
		s.page.add("  ", fmt.Sprintf("and %d more: twofold show %s", total-summaryItems, s.run.ID))
	}
}

func (s *summary) issues(g group) {
	s.page.block("", g.Title())
	for _, raised := range first(g.Issues) {
		raised.Title = text.Line(raised.Title, summaryLineBytes/2)
		line := text.Line(phrase.Issue(raised), summaryLineBytes)
		if (raised.State == issue.Fixed || raised.State == issue.FixUnreviewed) && raised.Proof != nil && raised.Proof.Valid {
			line += ", proved by a test"
		}
		s.page.add("  ", line)
		if raised.State.Unsettled() || raised.State == issue.Deferred || raised.State == issue.Fixed && !raised.Edited {
			s.excerpt("     ", raised.Note)
		}
		for _, position := range voices(raised) {
			if raised.State.IsQuestion() || raised.State == issue.Informational && position.Stance == protocol.Refute {
				s.page.add("     ", oneLine(phrase.Voice(position)))
				s.excerpt("       │ ", position.Reason)
				s.excerpt("       │ ", prefixed("Fix: ", phrase.FixOf(raised, position)))
			}
		}
		if raised.State.IsQuestion() && raised.Proof != nil {
			s.excerpt("     ", phrase.Join(": ", phrase.Proof(*raised.Proof), raised.Proof.Summary))
		}
	}
	s.countRest(len(g.Issues))
}

func (s *summary) excerpt(indent, prose string) {
	s.page.add(indent, phrase.Wrap(text.Line(prose, summaryLineBytes), textWidth-len([]rune(indent)))...)
}

func (s *summary) failedGates() {
	for _, check := range first(filtered(s.run.Checks, func(c result.Check) bool { return !c.Passed })) {
		s.page.paragraph("Check " + checkStatus(check) + ": " + text.Line(check.Command, summaryLineBytes))
		if check.RedBefore {
			continue
		}
		lines := phrase.Lines(check.Output)
		for _, line := range lines[max(len(lines)-summaryTailLines, 0):] {
			s.page.add("  │ ", text.Head(line, summaryLineBytes))
		}
	}
	if qa := s.run.QA; qa != nil && qa.Status != protocol.Pass {
		s.section("QA failed", filtered(append([]string{qa.Summary}, qa.Issues...), func(line string) bool { return !blank(line) }))
	}
}

func (s *summary) ending() {
	end := endingOf(s.run)
	var lines []string
	if failure := end.Failure; failure != nil {
		message := phrase.Lines(text.Head(failure.Message, 4000))
		lines = append([]string{"Error: " + strings.Join(message, "\n  │ ")}, labelled("Cure:  ", phrase.Lines(failure.Cure))...)
	}
	s.page.block("", slices.Concat(
		lines,
		labelled("Why:   ", phrase.Lines(oneLine(end.Why))),
		labelled("How:   ", phrase.Lines(end.How)),
		labelled("Next:  ", end.Next),
	)...)
}

// labelled puts the label before the first line, and aligns the others with it.
func labelled(label string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return []string{label + strings.Join(lines, "\n"+strings.Repeat(" ", len(label)))}
}

func checksLine(checks []result.Check) string {
	if len(checks) == 0 {
		return ""
	}
	failed := filtered(checks, func(c result.Check) bool { return !c.Passed })
	if slices.ContainsFunc(failed, func(c result.Check) bool { return !c.RedBefore }) {
		return fmt.Sprintf("%d of %d FAILED", len(failed), len(checks))
	}
	if len(failed) > 0 {
		return fmt.Sprintf("%d of %d red, as before the change", len(failed), len(checks))
	}
	return "passed: " + text.Line(text.List(mapped(checks, func(c result.Check) string { return c.Command })), summaryLineBytes)
}

func qaStatus(qa *protocol.QAAnswer) string {
	if qa == nil {
		return ""
	}
	return string(qa.Status)
}

func unplanned(run result.Result) []string {
	var files []string
	for _, subtask := range run.Subtasks {
		for _, file := range subtask.Unplanned {
			files = append(files, fmt.Sprintf("%s (by %s)", file, subtask.ID))
		}
	}
	return files
}

func first[T any](items []T) []T { return items[:min(len(items), summaryItems)] }
