package task

import (
	"context"
	"os"
	"path/filepath"

	"twofold/internal/plan"
	"twofold/internal/protocol"
	"twofold/internal/review"
	"twofold/internal/safefile"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
)

// planFile is the plan's name while it is reviewed. It never reaches the run's branch.
const planFile = "twofold-plan.md"

// reviewPlan takes the plan through the review loop. If that changes it, its subtasks are cut again.
func (b *builder) reviewPlan(ctx context.Context) error {
	if b.build.Document == "" {
		if err := b.cut(ctx); err != nil {
			return err
		}
		if err := b.Update(func() { b.build.Document = plan.Markdown(b.Run.Task, b.subtasks()) }); err != nil {
			return err
		}
	}
	in, err := b.Workspace(ctx, session.PlanWorkspace(b.Run.ID), b.Run.Base)
	if err != nil {
		return err
	}
	if b.build.PlanLoop == nil {
		if err := b.commitPlan(ctx, in); err != nil {
			return err
		}
	}
	loop := review.OfPlan(b.Session, in)
	if err := loop.TakeEdits(ctx); err != nil {
		return err
	}
	if err := loop.Finish(ctx); err != nil {
		return err
	}
	raw, err := in.ReadFile(ctx, in.Head(), planFile)
	if err != nil {
		return err
	}
	b.Note("The plan passed its review in " + text.Count(b.build.PlanLoop.Rounds, "round") + ".")
	return b.Update(func() {
		if reviewed := text.Decode(raw); reviewed != b.build.Document {
			b.build.Document, b.build.Subtasks = reviewed, nil
			b.build.PlanAttempt++
			if b.build.Planner == store.PlannerAuto {
				b.build.Planner = store.PlannerAlways
			}
		}
		b.build.ReviewPlan = false
	})
}

func (b *builder) commitPlan(ctx context.Context, in *session.Workspace) error {
	return in.Chore(ctx, store.ChoreGit, func() (func(), error) {
		path := filepath.Join(in.Path, planFile)
		// The repository may have a link of that name.
		if err := os.RemoveAll(path); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, []byte(b.build.Document), safefile.FileMode); err != nil {
			return nil, err
		}
		if _, err := in.Stage(ctx, []string{planFile}); err != nil {
			return nil, err
		}
		commit, err := in.CommitStaged(ctx, "Write down the plan", "")
		return func() {
			in.SetHead(commit)
			b.build.PlanLoop = &store.Loop{Type: protocol.TypePlan, TypeGiven: true, From: b.Run.Base, Whole: true, Limit: b.Run.Config.Rounds}
		}, err
	})
}
