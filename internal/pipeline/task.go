package pipeline

import (
	"context"
	"fmt"
	"slices"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
)

// MaxTaskBytes bounds a task, and a plan.
const MaxTaskBytes = 128 << 10

// TaskRequest is what `twofold run` was told. Its Into may name a remote's branch.
type TaskRequest struct {
	run.TaskOrder
	// Flags are laid over each other, the weakest first.
	Flags []run.Change
	// Deliver is empty where the settings are to say.
	Deliver config.Delivery
	// Trust has the logins whose words on the issue are taken though they have no write access.
	Trust []string

	// issueIsRead says that Text and skipped are already those of the issue.
	issueIsRead bool
	skipped     []result.Skipped
}

// RunTask takes a task as far as it can go. An error means that no run was started.
func (p Project) RunTask(ctx context.Context, request TaskRequest) (result.Result, error) {
	ordered, with, err := p.orderTask(ctx, request)
	if err != nil {
		return result.Result{}, err
	}
	return p.start(ctx, ordered, with)
}

func (p Project) orderTask(ctx context.Context, request TaskRequest) (ordered run.Run, with opening, err error) {
	settings, err := p.settings()
	if err != nil {
		return ordered, with, err
	}
	o := p.orderer(request, settings)
	for _, step := range []func(context.Context) error{o.findBase, o.checkBranch, o.readIssue} {
		if err := step(ctx); err != nil {
			return ordered, with, err
		}
	}
	unseen, err := p.taskWarnings(ctx, o.Text)
	if err != nil {
		return ordered, with, p.explain(ctx, err)
	}
	var files []string
	for _, subtask := range o.Subtasks {
		files = append(files, subtask.Files()...)
	}
	title := titleOf(o.Text)
	ordered, err = run.OfTask(o.TaskOrder, title, o.base).After(run.CommentsSkipped(o.skipped))
	return ordered, opening{
		name: title, files: files, flags: o.Flags, line: fmt.Sprintf("From %s at %s", o.baseName, o.base.Short()),
		warnings: slices.Concat(o.warnings, lasting(run.WhenResumed, unseen)),
	}, err
}

// baseOf finds the branch that a task starts from and merges into.
func (p Project) baseOf(ctx context.Context, named git.Branch) (into git.Branch, base git.ID, err error) {
	into = named
	if named == "" {
		into, err = p.Repo.CurrentBranch(ctx)
		if err != nil {
			return "", "", err
		}
	}
	if into == "" {
		if operation, _ := p.Repo.Operation(ctx); operation != "" {
			return "", "", fault.New(fault.Usage, "a "+operation+" is under way, so there is no branch to start from", "finish or abort it, or name a branch with --base")
		}
		return "", "", fault.New(fault.Usage, "HEAD is detached, so there is no branch to merge into", "make one with `git switch -c NAME`, or name one with --base")
	}
	base, err = p.Repo.Tip(ctx, into)
	switch {
	case err != nil || base != "":
		return into, base, err
	case named == "":
		return "", "", fault.New(fault.Usage, fmt.Sprintf("the branch %s has no commits yet", into), "make a first commit; `git commit --allow-empty -m Start` will do")
	}
	return "", "", fault.New(fault.Usage, fmt.Sprintf("%q is not a local branch, and --base names the branch to merge into", named), "`git branch` lists them; to start from a remote's branch, add --deliver pr or --deliver branch")
}

func (p Project) taskWarnings(ctx context.Context, asked string) (warnings []string, err error) {
	edits, err := p.Repo.Edits(ctx)
	if err != nil {
		return nil, err
	}
	// The config is read from the checkout, so it is in force whether or not it is committed.
	edits = slices.DeleteFunc(edits, func(edit git.Edit) bool { return edit.Path == config.FileName })
	if len(edits) > 0 {
		warnings = append(warnings, "The agents do not see your uncommitted files: "+text.List(git.EditedPaths(edits)))
	}
	if p.shared.settings != nil {
		return warnings, nil // A queue has looked for its tasks' runs.
	}
	twins, err := p.Store.All(func(other run.Run) bool { return other.Task() == asked && !other.Outcome().Finished() })
	for _, twin := range twins {
		if twin.Err == nil {
			warnings = append(warnings, fmt.Sprintf("The unfinished run %[1]s (%[2]s) has this same task: `twofold resume %[1]s` goes on with it, without paying again.", twin.ID, twin.Run.Outcome()))
		}
	}
	return warnings, err
}
