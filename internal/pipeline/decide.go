package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/review"
	"twofold/internal/store"
	"twofold/internal/text"
	"twofold/internal/triage"
)

// excerptLines is how many lines are shown on each side of a question's place.
const excerptLines = 8

// asked returns the issues that the run waits on a person for.
func asked(run *store.Run) []issue.Issue {
	return slices.DeleteFunc(slices.Clone(run.Issues), func(i issue.Issue) bool {
		unguided := run.Outcome == result.NoSkill && i.State == issue.Open && review.NeedsSkill(i)
		return i.State != issue.NeedsDecision && !unguided
	})
}

func waitsForPerson(run *store.Run) bool {
	return !run.Outcome.Finished() && (run.Outcome == result.NeedsDecision || len(asked(run)) > 0)
}

// Questions returns a run with its open questions, each with the code around it.
func (p Project) Questions(ctx context.Context, prefix string) (result.Result, []result.Question, error) {
	run, err := p.Store.Find(prefix, p.Repo.Path, waitsForPerson)
	if err != nil {
		return result.Result{}, nil, err
	}
	questions := []result.Question{}
	if run.Outcome.Finished() {
		return run.Result(), questions, nil
	}
	var file string
	var lines []string
	for _, one := range asked(run) {
		if one.File != file {
			raw, _ := p.Repo.ReadFile(ctx, cmp.Or(run.ActiveLoop().Reviewed, run.Head()), one.File) // A question can do without its code.
			file, lines = one.File, slices.Collect(strings.Lines(text.Decode(raw)))
		}
		questions = append(questions, result.Question{Issue: one, Code: excerpt(lines, one.Line)})
	}
	return run.Result(), questions, nil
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
func (p Project) Decide(ctx context.Context, prefix, issueID string, decision issue.Decision) (none result.Result, decided issue.Issue, err error) {
	run, owner, err := p.own(ctx, prefix, waitsForPerson)
	if err != nil {
		return none, decided, err
	}
	defer owner.Release()
	if run.Outcome.Finished() || run.Passed() {
		return none, decided, fault.New(fault.Usage, fmt.Sprintf("run %s is past its review (%s), so there is nothing to decide", run.ID, run.Outcome), "`twofold list` shows the runs")
	}
	at := slices.IndexFunc(run.Issues, func(i issue.Issue) bool { return i.ID == strings.TrimPrefix(issueID, "#") })
	if at < 0 {
		return none, decided, fault.New(fault.Usage, fmt.Sprintf("run %s has no issue %q", run.ID, issueID), "`twofold decide "+run.ID+"` lists the open questions")
	}
	if run.Issues[at].Stage == issue.StagePlan && run.Step != store.StepPlan {
		return none, decided, fault.New(fault.Usage, "issue "+issueID+" is about the plan, which has passed its review", "`twofold decide "+run.ID+"` lists the open questions")
	}
	if decision.Action == issue.Take {
		if decision.Side, err = sideOf(run, string(decision.Side)); err != nil {
			return none, decided, err
		}
	}
	if decided, err = triage.Decide(run.Issues[at], decision); err != nil {
		return none, decided, err
	}
	if run.Issues[at] = decided; run.Outcome == result.NeedsDecision {
		run.Reason = review.Undecided(run.Undecided())
	}
	if decided.State == issue.Dismissed && decided.Edited {
		if note := fmt.Sprintf("Issue %s was dismissed, but the edits that were made for it stay in the change.", decided.ID); !slices.Contains(run.Notes, note) {
			run.Notes = append(run.Notes, note)
		}
	}
	if err := p.Memory().Add(ctx, decisionEntry(decided)); err != nil {
		run.Notes = append(run.Notes, "A decision was not added to the memory: "+err.Error())
	}
	return run.Result(), decided, owner.Save(run)
}

func sideOf(run *store.Run, name string) (issue.Side, error) {
	var matches []issue.Side
	for i, side := range issue.Sides {
		if strings.EqualFold(name, string(side)) {
			return side, nil
		}
		if seat := run.Config.Roles.Reviewers[i]; strings.EqualFold(name, seat.Agent()) || name == string(seat) {
			matches = append(matches, side)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	seats := run.Config.Roles.Reviewers
	return "", fault.New(fault.Usage, fmt.Sprintf("%q does not name one side", name), fmt.Sprintf("use --take first (%s) or --take second (%s)", seats[0], seats[1]))
}
