package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/report"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/ui"
)

func (a *app) queueCommand() *cobra.Command {
	request := pipeline.QueueRequest{Parallel: 2, Each: pipeline.TaskRequest{TaskOrder: run.TaskOrder{Planner: run.PlannerAuto}}}
	var issues []string
	command := &cobra.Command{
		Use:   "queue FILE...",
		Short: "Work through a list of tasks, and sum up how each ended",
		Long: "Run one task for each FILE or issue. A run that stops does not stop the rest. --budget and\n" +
			"--max-calls bound them all together. The same command again goes on, and repeats nothing.",
		Example: "  twofold queue tasks/*.md --budget 50\n  twofold queue --issue 12 15 16 --deliver pr",
		Args:    refuseEmpty("base"),
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			if err := a.readQueue(&request, args, issues); err != nil {
				return err
			}
			queue, err := project.Enqueue(ctx, request)
			if err != nil {
				return err
			}
			defer queue.Close()
			if request.IsDry {
				return a.printDryQueue(queue.Estimate(ctx))
			}
			return a.attendQueue(ctx, queue)
		}),
	}
	set := command.Flags()
	set.StringSliceVar(&issues, "issue", nil, "take a task from the issue `N` on the remote's forge; more may follow")
	set.Var(count{&request.Parallel, config.MaxJobs}, "parallel", "work on `N` tasks at a time")
	addOrderFlags(command, &request.Each, &request.Flags, &request.IsDry)
	set.Lookup("budget").Usage = "make no call once the tasks have spent `USD` in all"
	set.Lookup("max-calls").Usage = "make no more than `N` agent calls for all the tasks"
	return command
}

// readQueue takes the arguments for files or, beside --issue, for more issues.
func (a *app) readQueue(request *pipeline.QueueRequest, args, issues []string) (err error) {
	switch count := len(args) + len(issues); {
	case count == 0:
		return fault.New(fault.Usage, "the queue is empty", "name a FILE for each task, or issues with --issue N")
	case count > pipeline.MaxQueue:
		return fault.New(fault.Usage, fmt.Sprintf("a queue takes up to %d tasks, and this has %d", pipeline.MaxQueue, count), "split it")
	case len(issues) > 0:
		request.Issues, err = issueNumbers(slices.Concat(issues, args))
	default:
		request.Texts, err = a.readTasks(args)
	}
	return cmp.Or(err, settleOrder(&request.Each, len(issues) > 0))
}

func issueNumbers(words []string) (numbers []int, err error) {
	for _, word := range words {
		var number int
		if (issueOnForge{&number}).Set(strings.TrimSpace(word)) != nil {
			return nil, fault.New(fault.Usage, fmt.Sprintf("%q is no issue's number", word), "give either files, or --issue and numbers")
		}
		if !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

// readTasks reads a file that is named twice once, and names every file that is wrong.
func (a *app) readTasks(files []string) (texts []string, err error) {
	var problems []error
	isRead := map[string]bool{}
	for _, file := range files {
		if isRead[a.path(file)] {
			continue
		}
		isRead[a.path(file)] = true
		var task run.TaskOrder
		problem := a.readTask(&task, nil, file)
		if problem == nil && task.Text == "" {
			problem = fault.New(fault.Usage, fmt.Sprintf("the task in %q is empty", file), "write it, or leave that file out")
		}
		problems = append(problems, problem)
		texts = append(texts, task.Text)
	}
	return texts, errors.Join(problems...)
}

// showQueue gives --verbose a plain log, since its lines belong to no one row.
func (a *app) showQueue(titles []string) (sinkFor func(index int) event.Sink, stop func()) {
	terminal := a.terminal
	terminal.IsShared = a.verbose
	return ui.WatchQueue(terminal, titles)
}

func (a *app) attendQueue(ctx context.Context, queue *pipeline.Queue) error {
	sinkFor, stop := a.showQueue(queue.Titles())
	runs, err := queue.Run(ctx, sinkFor)
	stop()
	if runs == nil {
		return err
	}
	if err != nil {
		a.remark("warning: while removing the spare worktrees: " + err.Error())
	}
	return a.concludeQueue(runs)
}

func (a *app) concludeQueue(runs []result.Result) error {
	if at := slices.IndexFunc(runs, func(one result.Result) bool { return one.Outcome.ExitCode() != result.ExitOK }); at >= 0 {
		a.exitCode = runs[at].Outcome.ExitCode()
		a.terminal.Bell()
	}
	if a.json {
		return a.printRuns(runs)
	}
	a.remark("") // It sets the digest off from the progress.
	return report.Digest(a.terminal.Out, runs)
}

func (a *app) printDryQueue(dry result.DryQueue, failure error) error {
	switch {
	case failure != nil:
		return failure
	case a.json:
		return printJSON(a.terminal.Out, dry)
	}
	for _, one := range dry.Runs {
		a.say(fmt.Sprintf("%3d calls  %s", one.Estimate.Calls, one.Title))
	}
	a.say(fmt.Sprintf("Dry run: %s to start, with at least %s and about %d tokens of prompts up to the end of their first rounds.",
		text.Count(len(dry.Runs), "task"), text.Count(dry.Estimate.Calls, "agent call"), dry.Estimate.Tokens))
	return nil
}
