package task

import (
	"context"
	"os"
	"path/filepath"

	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/safefile"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// planFile is the plan's name while it is reviewed. It never reaches the run's branch.
const planFile = "twofold-plan.md"

// reviewPlan takes the plan through the review loop. If that changes it, its subtasks are cut again.
func (b *builder) reviewPlan(ctx context.Context) error {
	document, err := b.planInProse(ctx)
	if err != nil {
		return err
	}
	in, err := b.Workspaces.Open(ctx, b.run().PlanWorktree(), b.run().Base())
	if err != nil {
		return err
	}
	if build := b.run().Build(); build.PlanLoop == nil || build.Document == "" {
		if err := commitPlan(ctx, in, document); err != nil {
			return err
		}
	}
	if err := b.ReviewPlan(ctx, in); err != nil {
		return err
	}
	reviewed, err := b.Repo.ReadFile(ctx, in.Head(), planFile)
	if err != nil {
		return err
	}
	line := "The plan passed its review in " + text.Count(b.run().Build().PlanLoop.Rounds, "round") + "."
	b.Journal.Say(line)
	return b.Journal.Apply(run.Noted{Line: line, Until: run.WhenPlannedAgain}, run.PlanPassed{Document: text.Decode(reviewed)})
}

// planInProse is the user's document, or else the subtasks written out.
func (b *builder) planInProse(ctx context.Context) (string, error) {
	if given := b.run().Build().Document; given != "" {
		return given, nil
	}
	if err := b.cut(ctx); err != nil {
		return "", err
	}
	return b.run().Proposal().ForReview(b.run().Task()), nil
}

func commitPlan(ctx context.Context, in *workspace.Workspace, document string) error {
	return in.Chore(ctx, func(tree git.Worktree) ([]run.Change, error) {
		path := filepath.Join(in.Dir(), planFile)
		// The repository may have a link of that name.
		if err := os.RemoveAll(path); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, []byte(document), safefile.FileMode); err != nil {
			return nil, err
		}
		if _, err := tree.Stage(ctx, []string{planFile}); err != nil {
			return nil, err
		}
		commit, err := in.Commit(ctx, "Write down the plan", "")
		return []run.Change{run.PlanCommitted{Document: document, Commit: commit}}, err
	})
}
