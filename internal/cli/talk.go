package cli

import (
	"context"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/ui"
)

// askAboutPlan shows the plan that waits until the person approves it, says what to change, or leaves.
func (a *app) askAboutPlan(ctx context.Context, story result.Result) (driver, error) {
	var notice string
	for {
		shown := proposalOf(story)
		shown.Notice = notice
		notice = ""
		choice, change, err := ui.AskAboutPlan(ctx, a.terminal, shown)
		switch choice {
		case ui.LeavePlan:
			return nil, err
		case ui.ChangePlan:
			return typedReviser(ctx, story.ID, change), nil
		case ui.ApprovePlan:
			if proposalOf(story).Plan.Body() == shown.Plan.Body() {
				return approver(ctx, story.ID, pipeline.Resumption{}), nil
			}
			notice = "Not approved: the file has changed. This is what it says now."
		case ui.EditPlan:
			if err := a.terminal.Edit(ctx, story.PlanFile); err != nil {
				notice = "The editor failed: " + err.Error()
			}
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
}

// proposalOf reads the plan from its file, since that is what would be approved.
func proposalOf(story result.Result) ui.Proposal {
	proposal := ui.Proposal{Title: story.Title, File: story.PlanFile, Ahead: story.Reason}
	written, err := pipeline.ReadPlan(story.PlanFile)
	if err != nil {
		proposal.Broken = fault.From(err)
		return proposal
	}
	proposal.Plan = written
	if count := len(written.Subtasks); count != len(story.Subtasks) {
		proposal.Ahead += fmt.Sprintf(" As edited it has %s, at one call each.", text.Count(count, "subtask"))
	}
	return proposal
}

func (a *app) askForAnswer(ctx context.Context, story result.Result) (driver, error) {
	answer, err := ui.AskForAnswer(ctx, a.terminal, story.Title, story.Blocked())
	if answer == "" {
		return nil, err
	}
	return typedReviser(ctx, story.ID, answer), nil
}

// typedReviser has a refused text kept, since it is gone with the screen.
func typedReviser(ctx context.Context, runID, typed string) driver {
	const keepText = true
	revise := reviser(ctx, runID, run.Request{Text: typed}, pipeline.Resumption{}, keepText)
	return func(project pipeline.Project) (none result.Result, err error) {
		if ctx.Err() == nil {
			return revise(project)
		}
		file, err := project.Store.KeepUnsent(typed)
		if err != nil {
			return none, err
		}
		return none, fault.New(fault.Interrupted, "your text was not sent", "twofold revise "+runID+" -f "+text.ShellWord(file))
	}
}
