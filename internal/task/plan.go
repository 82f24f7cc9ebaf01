package task

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/plan"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
)

// Subtasks makes a checked plan into the progress that a run stores.
func Subtasks(planned []protocol.Subtask) (subtasks []*store.Subtask) {
	for _, subtask := range planned {
		subtasks = append(subtasks, &store.Subtask{Subtask: subtask})
	}
	return subtasks
}

// plan leaves the run with its subtasks.
func (b *builder) plan(ctx context.Context) error {
	if b.build.ReviewPlan {
		if err := b.reviewPlan(ctx); err != nil {
			return err
		}
	}
	if err := b.cut(ctx); err != nil {
		return err
	}
	return b.Update(func() { b.Run.Step = store.StepCode })
}

// cut finds the subtasks, unless the run has them.
func (b *builder) cut(ctx context.Context) error {
	if len(b.build.Subtasks) > 0 {
		return nil
	}
	subtasks := []protocol.Subtask{{ID: "task", Description: b.Run.Task, FilesToCreate: []string{}, FilesToModify: []string{}, DependsOn: []string{}}}
	if why := b.whyOneCoder(); why != "" {
		b.Say("No planner, one coder: " + why)
	} else {
		var err error
		if subtasks, err = b.askPlanner(ctx); err != nil {
			return err
		}
		b.Say("The plan has " + text.Count(len(subtasks), "subtask"))
		for _, subtask := range subtasks {
			b.Say("  " + subtask.ID + ": " + plan.Headline(subtask.Description))
		}
	}
	return b.Update(func() { b.build.Subtasks = Subtasks(subtasks) })
}

// whyOneCoder is empty if the planner is needed.
func (b *builder) whyOneCoder() string {
	if b.build.Planner == store.PlannerNever {
		return "--planner never"
	}
	if small, why := plan.Small(b.Run.Task); small && b.build.Planner == store.PlannerAuto && b.build.Document == "" && !b.build.ReviewPlan {
		return "the task is small, since " + why
	}
	return ""
}

// askPlanner sends an invalid plan back once.
func (b *builder) askPlanner(ctx context.Context) ([]protocol.Subtask, error) {
	b.Emit(event.Entered{Phase: event.PhasePlan})
	in, err := b.Workspace(ctx, session.PlanWorkspace(b.Run.ID), b.Run.Base)
	if err != nil {
		return nil, err
	}
	b.pool.warm(b.tip())
	data := prompt.Plan{Setting: b.Setting(ctx, protocol.TypeCode, nil), Document: b.build.Document, Jobs: b.Run.Config.Jobs}
	data.Memory = b.Run.Memory
	for _, suffix := range []string{"", "-again"} {
		var answer protocol.PlanAnswer
		err := in.ReadOnly(ctx, func() (err error) {
			answer, err = session.Call[protocol.PlanAnswer](ctx, b.Session, session.Ask{
				Key: fmt.Sprintf("plan-%d%s", b.build.PlanAttempt+1, suffix), Label: "plan", Role: protocol.RolePlan,
				Seat: b.Run.Config.Roles.Planner, In: in, Prompt: prompt.Render(data), Input: b.Input(),
			})
			return err
		})
		if err != nil {
			return nil, err
		}
		subtasks, refusal := plan.Check(answer.Subtasks)
		if refusal == nil {
			return subtasks, nil
		}
		b.Say("The plan was refused: " + text.Line(refusal.Error(), 300))
		refused, err := json.Marshal(answer)
		if err != nil {
			return nil, err
		}
		data.Refused, data.Refusal = text.Head(string(refused), 64<<10), text.Head(refusal.Error(), 4000)
	}
	return nil, errors.Join(
		b.Update(func() { b.build.PlanAttempt++ }),
		fault.New(fault.Plan, "the plan was refused twice: "+data.Refusal, "`twofold resume` asks for a new one; or start again with --plan FILE or --planner never"))
}
