package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/report"
	"twofold/internal/result"
	"twofold/internal/store"
	"twofold/internal/text"
)

// stopPatience is longer than a healthy process takes to end its agents and checks.
const stopPatience = 15 * time.Second

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop [RUN]",
		Short: "End a run or queue that is going on elsewhere, as Ctrl-C would",
		Long: "Interrupt a run that another process drives, and wait until it has ended. Everything is kept.\n" +
			"With no RUN, stop this checkout's live queue, or else its one live run. If RUN is in a queue,\n" +
			"the rest of the queue goes on.",
		Example:           "  twofold stop\n  twofold stop 3fa9",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRun,
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			slow := time.AfterFunc(stopPatience, func() {
				a.remark("Still waiting. The process may be suspended, or be an older Twofold, which only Ctrl-C stops.")
			})
			defer slow.Stop()
			if len(args) == 0 {
				return a.stopWhatIsLive(ctx, project)
			}
			id, err := project.Store.Match(args[0])
			if err != nil {
				return err
			}
			return a.stopRun(ctx, project, id)
		}),
	}
}

func (a *app) stopWhatIsLive(ctx context.Context, project pipeline.Project) error {
	if queue := project.Store.LiveQueue(project.Repo.Path); queue != nil {
		defer queue.Close()
		return a.stopQueue(ctx, project, queue)
	}
	live, err := project.LiveRuns()
	switch {
	case err != nil:
		return err
	case len(live) == 1:
		return a.stopRun(ctx, project, live[0])
	case len(live) > 1:
		return fault.New(fault.Usage, fmt.Sprintf("%d runs are going on: which one?", len(live)), "twofold stop "+strings.Join(live, "\ntwofold stop "))
	case a.json:
		return a.printRuns([]result.Result{})
	}
	a.say("Nothing is going on in this checkout.")
	return nil
}

func (a *app) stopRun(ctx context.Context, project pipeline.Project, id string) error {
	wasLive := project.Store.IsOwned(id)
	story, err := project.Stop(ctx, id)
	switch {
	case err != nil:
		return err
	case a.json:
		return report.Write(a.terminal.Out, report.JSON, story, report.Details{})
	case !wasLive:
		a.say(fmt.Sprintf("Run %s (%s) is not going on.", id, story.Outcome))
	case story.Outcome == result.Interrupted:
		a.say("Stopped run " + id + ". Everything is kept.")
	default:
		a.say(fmt.Sprintf("Run %s (%s) ended before it could be stopped.", id, story.Outcome))
	}
	a.sayNext(story)
	return nil
}

func (a *app) stopQueue(ctx context.Context, project pipeline.Project, queue *store.QueueTail) error {
	runs, err := project.StopQueue(ctx, queue)
	if err != nil {
		return err
	}
	if a.json {
		return a.printRuns(runs)
	}
	a.say("Stopped the queue. Everything is kept.\n" + report.QueueTotals(runs))
	a.say("Next: the command that started it goes on, and repeats nothing. `twofold list` shows its runs.")
	if others, _ := project.LiveRuns(); len(others) > 0 {
		a.say("Still going on: " + text.List(others))
	}
	return nil
}
