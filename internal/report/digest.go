package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// digestNames is how many deferred issues of a run, or tasks that were not started for one reason, are named.
const digestNames = 3

// Digest writes what a person reads when a queue ends. A result without an ID is a task that was not started.
func Digest(w io.Writer, runs []result.Result) error {
	var p textPage
	p.briefs("Needs you", filtered(runs, needsPerson))
	p.unstarted(filtered(runs, isUnstarted))
	p.briefs("Going on", filtered(runs, isRunning))
	p.briefs("Done", filtered(runs, isDone))
	p.paragraph(QueueTotals(runs))
	return writeString(w, p.String())
}

// QueueTotals counts a queue's tasks by how they stand, and adds up their cost.
func QueueTotals(runs []result.Result) string {
	var spent protocol.Usage
	var calls int
	for _, run := range runs {
		spent = spent.Plus(run.Usage)
		calls += len(run.Calls)
	}
	counts := phrase.Join(", ",
		phrase.Counted(len(filtered(runs, isDone)), "done"),
		phrase.Counted(len(filtered(runs, needsPerson)), "waiting for you"),
		phrase.Counted(len(filtered(runs, isRunning)), "going on"),
		phrase.Counted(len(filtered(runs, isUnstarted)), "not started"),
	)
	return fmt.Sprintf("%s. Cost: %s, %s.", phrase.Join(": ", text.Count(len(runs), "task"), counts), cmp.Or(spent.String(), "none reported"), text.Count(calls, "agent call"))
}

func isUnstarted(run result.Result) bool { return run.ID == "" }

func isRunning(run result.Result) bool { return run.Outcome == result.Running }

func isDone(run result.Result) bool {
	return !isUnstarted(run) && run.Outcome.Finished() && run.Next == ""
}

func needsPerson(run result.Result) bool { return !isUnstarted(run) && !isRunning(run) && !isDone(run) }

// briefs gives a few lines to each run: how it stands, why, and what to type.
func (p *textPage) briefs(title string, runs []result.Result) {
	if len(runs) == 0 {
		return
	}
	p.block("", fmt.Sprintf("%s (%d)", title, len(runs)))
	for _, run := range runs {
		head := headlineOf(run)
		p.add("  ", head.Mark+" "+oneLine(run.ID)+": "+text.Line(run.Title, summaryLineBytes/2))
		for _, line := range briefLines(run, head) {
			if !blank(line) {
				p.add("      ", text.Line(line, 2*summaryLineBytes))
			}
		}
	}
}

func briefLines(run result.Result, head headline) []string {
	lines := []string{phrase.Join(": ", phrase.Join(", ", head.Word, run.Usage.String()), head.Reason)}
	if isRunning(run) {
		return append(lines, "Next: twofold watch "+run.ID)
	}
	end := endingOf(run)
	lines = append(lines, prefixed("Why: ", end.Why))
	for _, subtask := range first(run.Blocked()) {
		lines = append(lines, whoAsks(subtask)+": "+subtask.Question)
	}
	if end.Failure != nil {
		lines = append(lines, failureLines(run)...)
	}
	if run.PR != nil {
		lines = append(lines, fmt.Sprintf("Pull request #%d (%s): %s", run.PR.Number, pullState(run), run.PR.URL))
	}
	lines = append(lines, deferredLines(run)...)
	if len(end.Next) > 0 {
		lines = append(lines, "Next: "+end.Next[0])
	}
	return lines
}

// failureLines leaves out a message that the reason already has, and what an interruption would only repeat.
func failureLines(run result.Result) (lines []string) {
	if run.Error == nil || run.Outcome == result.Interrupted {
		return nil
	}
	if !strings.Contains(oneLine(run.Reason), oneLine(run.Error.Message)) {
		lines = append(lines, prefixed("Error: ", run.Error.Message))
	}
	for _, cure := range first(phrase.Lines(run.Error.Cure)) {
		lines = append(lines, prefixed("Cure: ", cure))
	}
	return lines
}

func deferredLines(run result.Result) []string {
	deferred := inState(run.Issues, issue.Deferred)
	lines := mapped(deferred[:min(len(deferred), digestNames)], func(one issue.Issue) string { return "Deferred: " + phrase.Issue(one) })
	if rest := len(deferred) - len(lines); rest > 0 {
		lines = append(lines, fmt.Sprintf("and %d more: twofold show %s", rest, run.ID))
	}
	return lines
}

// unstarted gives each reason once, since one cause usually keeps all the rest from starting.
func (p *textPage) unstarted(tasks []result.Result) {
	if len(tasks) == 0 {
		return
	}
	p.block("", fmt.Sprintf("Not started (%d)", len(tasks)))
	for shown := 0; len(tasks) > 0; shown++ {
		if shown == summaryItems {
			p.add("  ", fmt.Sprintf("and %d more, for other reasons: --json has them all", len(tasks)))
			return
		}
		example := tasks[0]
		isAlike := func(task result.Result) bool { return task.Reason == example.Reason }
		p.add("  ", "- "+someTitles(filtered(tasks, isAlike)))
		for _, line := range append([]string{phrase.Join(": ", string(example.Outcome), example.Reason)}, failureLines(example)...) {
			p.add("      ", text.Line(line, 2*summaryLineBytes))
		}
		tasks = slices.DeleteFunc(tasks, isAlike)
	}
}

func someTitles(tasks []result.Result) string {
	titles := mapped(tasks[:min(len(tasks), digestNames)], func(task result.Result) string { return text.Line(task.Title, 60) })
	if rest := len(tasks) - len(titles); rest > 0 {
		titles = append(titles, fmt.Sprintf("and %d more", rest))
	}
	return phrase.Join("; ", titles...)
}
