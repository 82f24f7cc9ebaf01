package report

import (
	"fmt"
	"io"
	"slices"

	"twofold/internal/config"
	"twofold/internal/issue"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// Questions writes each question with all that is needed to answer it, and the commands that do.
func Questions(w io.Writer, run string, reviewers []string, questions []result.Question) error {
	var p textPage
	if len(questions) == 0 {
		p.paragraph("Run " + run + " has no open questions.")
	} else {
		p.paragraph("Run " + run + " has " + text.Count(len(questions), "open question") + ".")
	}
	for _, question := range questions {
		asked := seated(question.Issue, reviewers)
		p.heading(2, phrase.Issue(asked))
		p.facts(issueFacts(asked))
		p.block("  ", phrase.Code(question)...)
		tellDispute(&p, asked)
		p.block("  ", decideCommands(run, asked)...)
	}
	return writeString(w, p.String())
}

// seated names each side by its seat, which tells two models of one agent apart.
// A position keeps its own agent's name if another agent has had the seat since.
func seated(i issue.Issue, reviewers []string) issue.Issue {
	i.Positions = mapped(issue.Sides[:], i.Position)
	for index := range min(len(reviewers), len(i.Positions)) {
		position := &i.Positions[index]
		if position.Agent == "" || position.Agent == config.Seat(reviewers[index]).Agent() {
			position.Agent = reviewers[index]
		}
	}
	return i
}

func decideCommands(run string, i issue.Issue) []string {
	decide := fmt.Sprintf("twofold decide %s %s ", text.ShellWord(run), text.ShellWord(i.ID))
	var commands []string
	for _, position := range slices.DeleteFunc(slices.Clone(i.Positions), issue.Position.Undecided) {
		commands = append(commands, decide+"--take "+string(position.Side))
	}
	return mapped(append(commands, decide+"--dismiss", decide+"--instruct TEXT"), oneLine)
}
