package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/text"
)

// excerptLines is how many lines are shown on each side of a question's place.
const excerptLines = 8

func waitsForPerson(r run.Run) bool {
	return r.Outcome() == result.NeedsDecision || len(r.Questions()) > 0 || r.Waits() == run.ForAnswer
}

// hasSomethingToAsk says that a screen can put the run to a person now.
func hasSomethingToAsk(r run.Run) bool {
	return r.Outcome() != result.Running && (len(r.Questions()) > 0 || r.Waits() == run.ForApproval || r.Waits() == run.ForAnswer)
}

// Waiting lists the checkout's runs that have a question or a plan for a person, the newest first.
func (p Project) Waiting() (waiting []result.Result, err error) {
	entries, err := p.Store.All(func(r run.Run) bool {
		return hasSomethingToAsk(r) && (p.isOfCheckout(r) || store.CheckoutIsGone(r))
	})
	for _, entry := range entries {
		if entry.Err == nil {
			waiting = append(waiting, entry.Result())
		}
	}
	return waiting, err
}

// IsWaiting says that a run has a question or a plan for a person.
func (p Project) IsWaiting(id string) bool {
	stored, err := p.Store.Load(id)
	return err == nil && hasSomethingToAsk(stored)
}

// Questions returns a run with its open questions, each with the code around it.
func (p Project) Questions(ctx context.Context, prefix string) (result.Result, []result.Question, error) {
	found, err := p.Store.Find(prefix, p.Repo.Path, waitsForPerson)
	if err != nil {
		return result.Result{}, nil, err
	}
	reviewed := cmp.Or(found.Loop(found.Stage()).Reviewed, found.Head())
	questions := []result.Question{}
	var file string
	var lines []string
	for _, one := range found.Questions() {
		if one.File != file {
			raw, _ := p.Repo.ReadFile(ctx, reviewed, one.File) // A question can do without its code.
			file = one.File
			lines = slices.Collect(strings.Lines(text.Decode(raw)))
		}
		questions = append(questions, result.Question{Issue: one, Code: excerpt(lines, one.Line)})
	}
	return found.Result(), questions, nil
}

func excerpt(lines []string, line int) result.Excerpt {
	first := max(0, min(line, len(lines))-1-excerptLines)
	shown := result.Excerpt{FirstLine: first + 1, Lines: []string{}}
	for _, one := range lines[first:min(len(lines), first+2*excerptLines+1)] {
		shown.Lines = append(shown.Lines, text.Head(strings.TrimSuffix(one, "\n"), 400))
	}
	return shown
}

// Decide records a decision. Its Side may also be the name of the agent that has that seat.
func (p Project) Decide(ctx context.Context, prefix, issueID string, decision issue.Decision) (result.Result, issue.Issue, error) {
	owner, err := p.own(ctx, prefix, waitsForPerson)
	if err != nil {
		return result.Result{}, issue.Issue{}, err
	}
	defer owner.Release()
	if err := owner.Apply(run.Decided{Issue: issueID, Decision: decision}); err != nil {
		return result.Result{}, issue.Issue{}, err
	}
	decided, _ := owner.Run().Issue(issueID)
	if err := p.Memory().Add(ctx, decisionEntry(decided)); err != nil {
		owner.Warn("A decision was not added to the memory: " + err.Error())
	}
	return owner.Run().Result(), decided, nil
}
