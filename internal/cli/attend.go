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

// attend shows a run's progress and prints how it ended. In a terminal it puts any disagreement to the person, and goes on.
func (a *app) attend(ctx context.Context, project pipeline.Project, drive driver) error {
	for {
		told, err := a.watch(ctx, project, drive)
		if err != nil {
			return err
		}
		if told.Outcome != result.NeedsDecision || !a.canAsk() {
			return a.conclude(told)
		}
		told, settled, err := a.ask(ctx, project, told.ID)
		if err != nil {
			return err
		}
		if !settled {
			return a.conclude(told)
		}
		drive = resumer(ctx, told.ID, pipeline.Resumption{})
	}
}

func resumer(ctx context.Context, run string, with pipeline.Resumption) driver {
	return func(project pipeline.Project) (result.Result, error) { return project.Resume(ctx, run, with) }
}

func (a *app) canAsk() bool { return a.terminal.Interactive() && !a.json }

func (a *app) watch(ctx context.Context, project pipeline.Project, drive driver) (result.Result, error) {
	sink, stop := ui.Watch(a.terminal)
	project.Emit = sink
	a.commands.progress.Store(&sink)
	told, err := drive(project)
	a.commands.progress.Store(nil)
	stop()
	if err != nil {
		return told, err
	}
	if !told.Outcome.Finished() && told.Outcome != result.Interrupted {
		a.terminal.Bell()
	}
	if err := project.Notify(ctx, told); err != nil {
		a.remark("warning: the notify command failed: " + err.Error())
	}
	return told, nil
}

// ask shows the decision screen. settled says that no question is left.
func (a *app) ask(ctx context.Context, project pipeline.Project, run string) (told result.Result, settled bool, err error) {
	told, questions, err := project.Questions(ctx, run)
	if err != nil {
		return told, false, err
	}
	decided := map[string]bool{}
	if len(questions) > 0 {
		err = ui.Decide(ctx, a.terminal, questions, func(id string, decision issue.Decision) error {
			after, _, err := project.Decide(ctx, told.ID, id, decision)
			if err == nil {
				told, decided[id] = after, true
			}
			return err
		})
	}
	if errors.Is(err, context.Canceled) {
		return told, false, nil
	}
	return told, len(decided) == len(questions), err
}

func (a *app) conclude(told result.Result) error {
	if a.exitCode = told.Outcome.ExitCode(); a.json {
		return report.Write(a.terminal.Out, report.JSON, told, report.Details{})
	}
	a.remark("") // It sets the summary off from the progress.
	return report.Summary(a.terminal.Out, told)
}
