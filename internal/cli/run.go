package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/result"
	"twofold/internal/run"
)

func (a *app) runCommand() *cobra.Command {
	task := pipeline.TaskRequest{TaskOrder: run.TaskOrder{Planner: run.PlannerAuto}}
	var flags run.FlagsGiven
	var taskFile, planFile string
	var dryRun bool
	command := &cobra.Command{
		Use:   "run TASK",
		Short: "Plan, code, check, cross-review and merge a task",
		Long: "Take a task from the last commit of the current branch to a merge into it,\nor to a pull request.\n" +
			"The work is done in worktrees outside your checkout, and is delivered only once\n" +
			"the checks, QA and both reviewers have passed it.",
		Example: "  twofold run \"Add a --csv flag to the export command\"\n  twofold run -f task.md --review-plan --budget 20\n  twofold run --plan docs/plan.md --no-merge\n  twofold run --issue 12 --deliver pr",
		Args:    refuseEmpty("file", "plan", "base", "branch"),
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			if err := errors.Join(a.readTask(&task.TaskOrder, args, taskFile), a.readPlan(&task.TaskOrder, planFile), settleOrder(&task, task.Issue > 0)); err != nil {
				return err
			}
			if task.Text == "" && task.Issue == 0 {
				return fault.New(fault.Usage, "the task is empty", "say what is to be done: twofold run \"TASK\", or twofold run -f FILE")
			}
			task.Flags = []run.Change{flags}
			if dryRun {
				return a.printDryRun(project.EstimateTask(ctx, task))
			}
			return a.attend(ctx, project, func(project pipeline.Project) (result.Result, error) { return project.RunTask(ctx, task) })
		}),
	}
	set := command.Flags()
	set.VarP(oneFile{&taskFile}, "file", "f", "read the task from `FILE`, or from stdin if that is -")
	set.Var(oneFile{&planFile}, "plan", "follow the plan in `FILE`: a planner's JSON answer, or Markdown")
	set.Var(issueOnForge{&task.Issue}, "issue", "take the task from the issue `N` on the remote's forge")
	set.StringVar((*string)(&task.Branch), "branch", "", "call the run's branch `NAME`, not twofold/RUN")
	addOrderFlags(command, &task, &flags, &dryRun)
	return command
}

// addOrderFlags adds the flags of the commands that start tasks.
func addOrderFlags(command *cobra.Command, task *pipeline.TaskRequest, flags *run.FlagsGiven, dryRun *bool) {
	set := command.Flags()
	addTrustFlag(command, &task.Trust)
	addChoice(command, &task.Planner, "planner", "`WHEN` to call the planner", []run.PlannerMode{run.PlannerAuto, run.PlannerAlways, run.PlannerNever})
	set.BoolVar(&task.ReviewPlan, "review-plan", false, "cross-review the plan before any code is written")
	set.BoolVar(&task.ApprovePlan, "approve-plan", false, "stop before any coder, until you have approved the plan")
	set.StringVar((*string)(&task.Into), "base", "", "start from and deliver to `BRANCH`, not the current one; unless it is merged here, a remote's too")
	set.Var(count{&flags.Jobs, config.MaxJobs}, "jobs", "run at most `N` coders or provers at a time")
	addChoice(command, &task.Deliver, "deliver", "`HOW` the finished change reaches you", config.Deliveries)
	set.BoolVar(&task.NoMerge, "no-merge", false, "leave the finished change on its branch, as --deliver branch does")
	set.BoolVar(&task.RedOK, "red-ok", false, "start although the checks fail on the base: the task is to mend them")
	addTaskFlags(command, flags)
	addPriceFlags(command, flags, dryRun)
	addLoopFlags(command, flags)
}

// settleOrder reads --no-merge as the delivery that it is, and refuses flags that cannot go together.
func settleOrder(task *pipeline.TaskRequest, hasIssue bool) error {
	hasPlan := task.Document != "" || len(task.Subtasks) > 0
	switch {
	case task.ReviewPlan && task.Planner == run.PlannerNever && !hasPlan:
		return fault.New(fault.Usage, "with --planner never there is no plan for --review-plan to review", "give one with --plan, or drop one of the two flags")
	case len(task.Trust) > 0 && !hasIssue:
		return fault.New(fault.Usage, "--trust is for what is written on an issue", "add --issue N, or leave it out")
	case task.NoMerge && task.Deliver == config.DeliverMerge:
		return fault.New(fault.Usage, "--no-merge and --deliver merge ask for different things", "drop one of them")
	case task.NoMerge && task.Deliver == "":
		task.Deliver = config.DeliverBranch
	}
	task.NoMerge = false
	return nil
}
