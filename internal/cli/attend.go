package cli

import (
	"context"
	"errors"

	"twofold/internal/issue"
	"twofold/internal/pipeline"
	"twofold/internal/report"
	"twofold/internal/result"
	"twofold/internal/ui"
)

// driver takes a run as far as it can go.
type driver func(pipeline.Project) (result.Result, error)

// attend shows a run's progress and prints how it ended. In a terminal it asks for what the run waits for, and goes on.
func (a *app) attend(ctx context.Context, project pipeline.Project, drive driver) error {
	story, err := a.watch(ctx, project, drive)
	if err != nil {
		return err
	}
	story, next, err := a.consult(ctx, project, story)
	switch {
	case err != nil:
		return err
	case next == nil:
		return a.conclude(story)
	}
	return a.attend(ctx, project, next)
}

// consult puts a stopped run to the person, if there is one. next is nil if the run is to stay as it is.
func (a *app) consult(ctx context.Context, project pipeline.Project, stopped result.Result) (story result.Result, next driver, err error) {
	hasQuestions := stopped.Outcome == result.NeedsDecision && stopped.Error == nil
	if !a.canAsk() || !hasQuestions && !stopped.AwaitsApproval() && !stopped.AwaitsAnswer() {
		return stopped, nil, nil
	}
	story, next, err = a.putToPerson(ctx, project, stopped)
	if errors.Is(err, context.Canceled) {
		return story, nil, nil
	}
	return story, next, err
}

// putToPerson opens the screen for what a run waits for. Ctrl-C gives context.Canceled.
func (a *app) putToPerson(ctx context.Context, project pipeline.Project, stopped result.Result) (story result.Result, next driver, err error) {
	story = stopped
	switch {
	case story.AwaitsApproval():
		next, err = a.askAboutPlan(ctx, story)
	case story.AwaitsAnswer():
		next, err = a.askForAnswer(ctx, story)
	default:
		var settled bool
		story, settled, err = a.ask(ctx, project, story.ID)
		if settled {
			next = resumer(ctx, story.ID, pipeline.Resumption{})
		}
	}
	return story, next, err
}

func resumer(ctx context.Context, runID string, with pipeline.Resumption) driver {
	return func(project pipeline.Project) (result.Result, error) { return project.Resume(ctx, runID, with) }
}

func (a *app) canAsk() bool { return a.terminal.Interactive() && !a.json }

func (a *app) watch(ctx context.Context, project pipeline.Project, drive driver) (result.Result, error) {
	sink, stop := ui.Watch(a.terminal)
	project.Emit = sink
	a.commands.progress.Store(&sink)
	story, err := drive(project)
	a.commands.progress.Store(nil)
	stop()
	if err != nil {
		return story, err
	}
	a.ringIfNeeded(story)
	if err := project.Notify(ctx, story); err != nil {
		a.remark("warning: the notify command failed: " + err.Error())
	}
	return story, nil
}

func (a *app) ringIfNeeded(story result.Result) {
	if !story.Outcome.Finished() && story.Outcome != result.Interrupted {
		a.terminal.Bell()
	}
}

// ask shows the decision screen. settled says that no question is left. Ctrl-C gives context.Canceled.
func (a *app) ask(ctx context.Context, project pipeline.Project, runID string) (story result.Result, settled bool, err error) {
	story, questions, err := project.Questions(ctx, runID)
	if err != nil {
		return story, false, err
	}
	decided := map[string]bool{}
	if len(questions) > 0 {
		err = ui.Decide(ctx, a.terminal, questions, func(id string, decision issue.Decision) error {
			after, _, err := project.Decide(ctx, story.ID, id, decision)
			if err == nil {
				story = after
				decided[id] = true
			}
			return err
		})
	}
	return story, err == nil && len(decided) == len(questions), err
}

func (a *app) conclude(story result.Result) error {
	a.exitCode = story.Outcome.ExitCode()
	if a.json {
		return report.Write(a.terminal.Out, report.JSON, story, report.Details{})
	}
	a.remark("") // It sets the summary off from the progress.
	return report.Summary(a.terminal.Out, story)
}
