package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"twofold/internal/config"
	"twofold/internal/demo"
	"twofold/internal/pipeline"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
)

// demoPace is how long a scripted agent takes in a terminal, so that the eye can follow.
const demoPace = 1200 * time.Millisecond

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Watch a run in a sample repository, with scripted agents",
		Long:    "Make a small repository in a temporary directory and take a task and its follow-up through\nthe real pipeline. The agents are scripted: it needs only git, and costs nothing.",
		Example: "  twofold demo",
		Args:    cobra.NoArgs,
		RunE:    a.plain(func(ctx context.Context, _ []string) error { return guarded(func() error { return a.demo(ctx) }) }),
	}
}

func (a *app) demo(ctx context.Context) error {
	var pace time.Duration
	if a.terminal.Live() {
		pace = demoPace
	}
	project, err := demo.Prepare(ctx, pace)
	if err != nil {
		return err
	}
	intro := "The agents are scripted, so no model is called. Git and the checks are real.\n"
	if a.json {
		a.remark(intro)
	} else {
		a.say(intro)
	}
	err = a.attend(ctx, project, func(project pipeline.Project) (result.Result, error) {
		return project.RunTask(ctx, pipeline.TaskRequest{TaskOrder: run.TaskOrder{Text: demo.Task}, Deliver: config.DeliverMerge})
	})
	if err != nil || a.json || a.exitCode != result.ExitOK {
		return err
	}
	a.say("\nSuppose that the coder's assumption is wrong. You would say so:\n  twofold revise " + text.ShellWord(demo.FollowUp) + "\n")
	err = a.attend(ctx, project, reviser(ctx, "", run.Request{Text: demo.FollowUp}, pipeline.Resumption{}, false))
	if err != nil || a.exitCode != result.ExitOK {
		return err
	}
	history, err := project.Repo.Graph(ctx)
	a.say("\n" + history + "\n\nThe sample repository is kept. For its runs, which `show RUN` tells in full:\n  twofold -C " + text.ShellWord(project.Repo.Path) + " list")
	return err
}

func (a *app) demoAgentCommand() *cobra.Command {
	var pace time.Duration
	command := &cobra.Command{
		Use: demo.AgentCommand, Hidden: true,
		RunE: a.plain(func(context.Context, []string) error {
			return demo.Answer(a.terminal.In, a.terminal.Out, a.terminal.Err, pace)
		}),
	}
	command.Flags().DurationVar(&pace, "pace", 0, "")
	return command
}
