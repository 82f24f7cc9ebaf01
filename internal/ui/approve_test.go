package ui

import (
	"io"
	"strings"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/plan"
	"twofold/internal/protocol"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

func TestPlanKeys(t *testing.T) {
	broken := Proposal{Broken: fault.New(fault.Usage, "plan.md:3: a cycle", "mend it")}
	for name, c := range map[string]struct {
		proposal Proposal
		keys     string
		want     PlanChoice
		change   string
	}{
		"approve":                      {keys: "a\r", want: ApprovePlan},
		"one key does not":             {keys: "\raqq", want: LeavePlan},
		"nor does a word":              {keys: "again\rq", want: LeavePlan},
		"nor a paste":                  {keys: "\x1b[200~a\r\x1b[201~q", want: LeavePlan},
		"a broken plan is only edited": {proposal: broken, keys: "a\re", want: EditPlan},
		"a change is not blank":        {keys: "c \ruse a\r", want: ChangePlan, change: "use a"},
	} {
		t.Run(name, func(t *testing.T) {
			choice, change, err := AskAboutPlan(t.Context(), Terminal{In: strings.NewReader(c.keys), Err: io.Discard}, c.proposal)
			if choice != c.want || change != c.change || err != nil {
				t.Errorf("got %v, %q, %v", choice, change, err)
			}
		})
	}
}

func TestPlansAndQuestionsFitHostileTextOnEveryScreen(t *testing.T) {
	words := sample.Hostile
	list := []string{words, words}
	proposal := Proposal{Title: words, File: words, Ahead: words, Notice: words, Plan: plan.Plan{
		Assumptions: list, Questions: list,
		Subtasks: []protocol.Subtask{{ID: words, Description: words, FilesToCreate: list, FilesToModify: list, DependsOn: list}},
	}}
	for _, screen := range screens {
		for _, d := range []*dialog{
			&newPlanScreen(proposal, screen).dialog,
			&newPlanScreen(Proposal{Broken: fault.New(fault.Usage, words, words)}, screen).dialog,
			&newAnswerScreen(words, []result.Subtask{{ID: words, Question: words}}, screen).dialog,
		} {
			shown(t, d.body.lines, size{max(screen.width, 4), len(d.body.lines)})
			shown(t, d.lines(), screen)
		}
	}
}
