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
			if err := errors.Join(a.readTask(&task.TaskOrder, args, taskFile), a.readPlan(&task.TaskOrder, planFile), settleDelivery(&task)); err != nil {
				return err
			}
			if task.Text == "" && task.Issue == 0 {
				return fault.New(fault.Usage, "the task is empty", "say what is to be done: twofold run \"TASK\", or twofold run -f FILE")
			}
			if task.ReviewPlan && task.Planner == run.PlannerNever && planFile == "" {
				return fault.New(fault.Usage, "with --planner never there is no plan for --review-plan to review", "give one with --plan, or drop one of the two flags")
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
	addTrustFlag(command, &task.Trust)
	addChoice(command, &task.Planner, "planner", "`WHEN` to call the planner", []run.PlannerMode{run.PlannerAuto, run.PlannerAlways, run.PlannerNever})
	set.BoolVar(&task.ReviewPlan, "review-plan", false, "cross-review the plan before any code is written")
	set.BoolVar(&task.ApprovePlan, "approve-plan", false, "stop before any coder, until you have approved the plan")
	set.StringVar((*string)(&task.Into), "base", "", "start from and deliver to `BRANCH`, not the current one; unless it is merged here, a remote's too")
	set.Var(count{&flags.Jobs, config.MaxJobs}, "jobs", "run at most `N` coders or provers at a time")
	addChoice(command, &task.Deliver, "deliver", "`HOW` the finished change reaches you", config.Deliveries)
	set.BoolVar(&task.NoMerge, "no-merge", false, "leave the finished change on its branch, as --deliver branch does")
	set.StringVar((*string)(&task.Branch), "branch", "", "call the run's branch `NAME`, not twofold/RUN")
	set.BoolVar(&task.RedOK, "red-ok", false, "start although the checks fail on the base: the task is to mend them")
	addTaskFlags(command, &flags)
	addPriceFlags(command, &flags, &dryRun)
	addLoopFlags(command, &flags)
	return command
}
