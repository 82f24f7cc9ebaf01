package pipeline

import (
	"cmp"
	"context"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/plan"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/store"
	"twofold/internal/task"
	"twofold/internal/text"
)

// MaxTaskBytes bounds a task, and a plan.
const MaxTaskBytes = 128 << 10

// Task is what `twofold run` was asked to do.
type Task struct {
	Text string
	// A plan is either Subtasks, already checked, or a Document for the planner to cut.
	Subtasks   []protocol.Subtask
	Document   string
	Planner    store.PlannerMode
	ReviewPlan bool
	Base       git.Branch
	NoMerge    bool
	RedOK      bool
}

// RunTask takes a task as far as it can go. An error means that no run was started.
func (p Project) RunTask(ctx context.Context, asked Task, flags Flags) (result.Result, error) {
	into, base, err := p.baseOf(ctx, asked.Base)
	if err != nil {
		return result.Result{}, err
	}
	run := &store.Run{
		Kind: result.KindTask, Title: text.Line(plan.Headline(asked.Text), 100), Task: asked.Text, Step: store.StepPlan, Into: into, Base: base,
		Loop: store.Loop{From: base}, Delivery: store.Delivery{NoMerge: asked.NoMerge},
		Build: &store.Build{
			Planner: cmp.Or(asked.Planner, store.PlannerAuto), ReviewPlan: asked.ReviewPlan, BaseSettled: asked.RedOK,
			Document: asked.Document, Subtasks: task.Subtasks(asked.Subtasks),
		},
	}
	warnings, err := p.taskWarnings(ctx, asked.Text)
	if err != nil {
		return result.Result{}, p.explain(ctx, err)
	}
	var files []string
	for _, subtask := range asked.Subtasks {
		files = append(files, subtask.Files()...)
	}
	return p.start(ctx, run, opening{
		name: run.Title, head: base, files: files, flags: flags, warnings: warnings, line: fmt.Sprintf("From %s at %s", into, base.Short()),
	})
}

// baseOf finds the branch that a task starts from and merges into.
func (p Project) baseOf(ctx context.Context, named git.Branch) (into git.Branch, base git.ID, err error) {
	if into = named; named == "" {
		if into, err = p.Repo.CurrentBranch(ctx); err != nil {
			return "", "", err
		}
	}
	if into == "" {
		if operation, _ := p.Repo.Operation(ctx); operation != "" {
			return "", "", fault.New(fault.Usage, "a "+operation+" is under way, so there is no branch to start from", "finish or abort it, or name a branch with --base")
		}
		return "", "", fault.New(fault.Usage, "HEAD is detached, so there is no branch to merge into", "make one with `git switch -c NAME`, or name one with --base")
	}
	switch base, err = p.Repo.Tip(ctx, into); {
	case err != nil || base != "":
		return into, base, err
	case named == "":
		return "", "", fault.New(fault.Usage, fmt.Sprintf("the branch %s has no commits yet", into), "make a first commit; `git commit --allow-empty -m Start` will do")
	}
	return "", "", fault.New(fault.Usage, fmt.Sprintf("%q is not a local branch, and --base names the branch to merge into", named), "`git branch` lists them")
}

func (p Project) taskWarnings(ctx context.Context, asked string) (warnings []string, err error) {
	edits, err := p.Repo.Edits(ctx)
	if err != nil {
		return nil, err
	}
	var unseen []string
	for _, edit := range edits {
		unseen = append(unseen, edit.Path)
	}
	if len(unseen) > 0 {
		warnings = append(warnings, "The agents do not see your uncommitted files: "+text.List(unseen))
	}
	twins, err := p.Store.All(func(run *store.Run) bool { return run.Task == asked && !run.Outcome.Finished() })
	for _, twin := range twins {
		if twin.Err == nil {
			warnings = append(warnings, fmt.Sprintf("The unfinished run %[1]s (%[2]s) has this same task: `twofold resume %[1]s` goes on with it, without paying again.", twin.ID, twin.Run.Outcome))
		}
	}
	return warnings, err
}
