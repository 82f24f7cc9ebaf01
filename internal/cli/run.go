package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/plan"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/store"
	"twofold/internal/text"
)

func (a *app) runCommand() *cobra.Command {
	task := pipeline.Task{Planner: store.PlannerAuto}
	var flags pipeline.Flags
	var taskFile, planFile string
	command := &cobra.Command{
		Use:   "run TASK",
		Short: "Plan, code, check, cross-review and merge a task",
		Long: "Take a task from the last commit of the current branch to a merge into it.\n" +
			"The work is done in worktrees outside your checkout, and is merged only once\n" +
			"the checks, QA and both reviewers have passed it.",
		Example: "  twofold run \"Add a --csv flag to the export command\"\n  twofold run -f task.md --review-plan --budget 20\n  twofold run --plan docs/plan.md --no-merge",
		Args:    refuseEmpty("file", "plan", "base"),
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			if err := errors.Join(a.readTask(&task, args, taskFile), a.readPlan(&task, planFile)); err != nil {
				return err
			}
			if task.Text == "" {
				return fault.New(fault.Usage, "the task is empty", "say what is to be done: twofold run \"TASK\", or twofold run -f FILE")
			}
			if task.ReviewPlan && task.Planner == store.PlannerNever && planFile == "" {
				return fault.New(fault.Usage, "with --planner never there is no plan for --review-plan to review", "give one with --plan, or drop one of the two flags")
			}
			return a.attend(ctx, project, func(project pipeline.Project) (result.Result, error) { return project.RunTask(ctx, task, flags) })
		}),
	}
	set := command.Flags()
	set.StringVarP(&taskFile, "file", "f", "", "read the task from `FILE`, or from stdin if that is -")
	set.StringVar(&planFile, "plan", "", "follow the plan in `FILE`: a planner's JSON answer, or Markdown")
	addChoice(command, &task.Planner, "planner", "`WHEN` to call the planner", []store.PlannerMode{store.PlannerAuto, store.PlannerAlways, store.PlannerNever})
	set.BoolVar(&task.ReviewPlan, "review-plan", false, "cross-review the plan before any code is written")
	set.StringVar((*string)(&task.Base), "base", "", "start from and merge into `BRANCH`, not the current one")
	set.Var(count{&flags.Jobs, config.MaxJobs}, "jobs", "run at most `N` coders or provers at a time")
	set.BoolVar(&task.NoMerge, "no-merge", false, "leave the finished change on its branch")
	set.BoolVar(&task.RedOK, "red-ok", false, "start although the checks fail on the base: the task is to mend them")
	addLoopFlags(command, &flags)
	return command
}

func (a *app) readTask(task *pipeline.Task, args []string, file string) (err error) {
	task.Text = strings.Join(args, " ")
	switch {
	case file != "" && len(args) > 0:
		return fault.New(fault.Usage, "there are two tasks: one in words, and one in "+file, "give either TASK or -f FILE")
	case file != "":
		task.Text, err = a.readInput("task", file)
	case len(task.Text) > pipeline.MaxTaskBytes:
		return fault.New(fault.Usage, "the task is larger than the limit of "+text.Size(pipeline.MaxTaskBytes), longInputCure)
	}
	task.Text = strings.TrimSpace(text.Decode([]byte(task.Text)))
	return err
}

const longInputCure = "commit long material to the repository, and name its path in the task"

func (a *app) readInput(what, file string) (content string, err error) {
	if file == "-" {
		content, err = text.Read(a.terminal.In, pipeline.MaxTaskBytes)
	} else {
		content, err = text.ReadFile(a.path(file), pipeline.MaxTaskBytes)
	}
	cure := "name a text file that you can read"
	if _, tooLarge := errors.AsType[*text.TooLargeError](err); tooLarge {
		cure = longInputCure
	} else if err == nil && strings.Contains(content, "\x00") {
		err = errors.New("it is not text")
	}
	if err != nil {
		return "", fault.New(fault.Usage, fmt.Sprintf("the %s in %s cannot be read: %v", what, file, err), cure)
	}
	return content, nil
}

// readPlan also makes the plan the task, if no other was given.
func (a *app) readPlan(task *pipeline.Task, file string) error {
	if file == "" {
		return nil
	}
	content, err := a.readInput("plan", file)
	switch content = strings.TrimSpace(content); {
	case err != nil:
		return err
	case content == "":
		return fault.New(fault.Usage, "the plan in "+file+" is empty", "write the plan, or leave out --plan")
	case content[0] != '{' && !strings.EqualFold(filepath.Ext(file), ".json"):
		if task.Document = content + "\n"; task.Text == "" {
			task.Text = content
		}
		return nil
	}
	answer, err := protocol.Parse[protocol.PlanAnswer](protocol.RolePlan, []byte(content))
	if err == nil {
		task.Subtasks, err = plan.Check(answer.Subtasks)
	}
	if err != nil {
		return fault.New(fault.Usage, fmt.Sprintf("the plan in %s cannot be used: %v", file, err),
			`write it as {"subtasks": [{"id", "description", "files_to_create": [], "files_to_modify": [], "depends_on": []}]}, or as Markdown`)
	}
	if task.Text == "" {
		task.Text = "Carry out the plan in " + filepath.Base(file)
		for _, subtask := range task.Subtasks {
			task.Text += "\n\n" + subtask.Description
		}
	}
	return nil
}
