package report

import (
	"fmt"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// tell writes the whole story of a run, what matters most first.
func tell(p page, run result.Result, details Details) {
	p.heading(1, phrase.Join(": ", "Twofold", run.Title))
	p.paragraph(verdict(run))
	p.facts(overview(run))
	tellStop(p, run)
	tellList(p, "Notes", run.Notes)
	tellList(p, "Not reviewed", notReviewed(run))
	tellList(p, skippedTitle(run), skipped(run))
	tellGates(p, run)
	for _, g := range groups(run.Issues) {
		p.heading(2, g.Title())
		for _, raised := range g.Issues {
			tellIssue(p, raised)
		}
	}
	tellWork(p, run)
	if len(run.Calls) > 0 {
		p.heading(2, "Agent calls")
		p.table([]string{"Call", "Agent", "Time", "Cost", "Failure"}, mapped(run.Calls, func(call result.Call) []string {
			return []string{call.Label, call.Agent, callTime(call), call.Usage.String(), text.Line(call.Failure, 200)}
		}))
	}
	if details.Diff != "" {
		p.heading(2, "Diff")
		p.code("diff", details.Diff)
	}
	if details.DiffCut {
		p.paragraph(diffCutNote(run))
	}
}

// tellStop says what the run has stopped on, and how it goes on.
func tellStop(p page, run result.Result) {
	for _, subtask := range run.Blocked() {
		p.quote(whoAsks(subtask), subtask.Question)
	}
	end := endingOf(run)
	if failure := end.Failure; failure != nil {
		p.quote("Error ("+string(failure.Kind)+")", failure.Message)
		p.paragraph(prefixed("Cure: ", failure.Cure))
	}
	p.quote("", end.Why)
	p.paragraph(prefixed("How: ", end.How))
	if len(end.Next) > 0 {
		p.paragraph("Next:")
		p.code("sh", strings.Join(end.Next, "\n"))
	}
}

func tellList(p page, title string, items []string) {
	if len(items) > 0 {
		p.heading(2, title)
		p.list(items)
	}
}

func tellGates(p page, run result.Result) {
	if len(run.Checks) > 0 {
		p.heading(2, "Checks")
	}
	for _, check := range run.Checks {
		p.paragraph(checkStatus(check) + ": " + check.Command)
		p.code("", check.Output)
	}
	if run.QA != nil {
		p.heading(2, "QA: "+string(run.QA.Status))
		p.quote("", run.QA.Summary)
		p.list(run.QA.Issues)
	}
}

func tellWork(p page, run result.Result) {
	if !blank(run.Task) && strings.TrimSpace(run.Task) != run.Title {
		p.heading(2, "Task")
		p.quote("", run.Task)
	}
	if len(run.Revisions) > 0 {
		p.heading(2, "Revisions")
	}
	for i, revision := range revisions(run) {
		p.quote(fmt.Sprint("Revision ", i+1), revision)
	}
	tellList(p, "Assumptions", assumptions(run))
	tellList(p, "The planner's questions", run.PlanQuestions)
	if run.Diffstat != nil {
		tellList(p, diffstatTitle(*run.Diffstat), diffstatLines(*run.Diffstat))
	}
	if len(run.Subtasks) > 0 {
		p.heading(2, "Subtasks")
	}
	for _, subtask := range run.Subtasks {
		p.quote(subtask.ID+" ("+subtaskStatus(subtask)+")", phrase.Join("\n\n", subtask.Description, prefixed("Coder: ", subtask.Summary)))
		p.paragraph(prefixed("Beyond the plan: ", strings.Join(subtask.Unplanned, ", ")))
	}
}

func subtaskStatus(subtask result.Subtask) string {
	if subtask.Commit == "" {
		return "no commit"
	}
	return shortCommit(subtask.Commit)
}

func tellIssue(p page, i issue.Issue) {
	p.heading(3, phrase.Issue(i))
	p.facts(issueFacts(i))
	tellDispute(p, i)
}

// tellDispute gives both voices and any proof.
func tellDispute(p page, i issue.Issue) {
	detail, fix := unsaid(i)
	p.quote("", phrase.Join("\n\n", detail, prefixed("Fix: ", fix)))
	for _, position := range voices(i) {
		p.quote(phrase.Voice(position), phrase.Join("\n\n", position.Reason, prefixed("Fix: ", phrase.FixOf(i, position))))
	}
	tellProof(p, i.Proof)
}

func tellProof(p page, proof *issue.Proof) {
	if proof != nil {
		p.quote(phrase.Proof(*proof), proof.Summary)
		p.code("diff", proof.Test)
		p.code("", proof.Output)
	}
}
