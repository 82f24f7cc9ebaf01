package task

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"twofold/internal/calls"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/plan"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// plan leaves the run with its subtasks.
func (b *builder) plan(ctx context.Context) error {
	if b.run().Build().ReviewPlan {
		if err := b.reviewPlan(ctx); err != nil {
			return err
		}
	}
	if err := b.cut(ctx); err != nil {
		return err
	}
	if b.run().Build().NeedsApproval() {
		return b.propose()
	}
	return b.beginCoding()
}

// cut finds the subtasks, unless the run has them.
func (b *builder) cut(ctx context.Context) error {
	if len(b.run().Build().Subtasks) > 0 {
		return nil
	}
	if why := whyOneCoder(b.run()); why != "" {
		b.Journal.Say("No planner, one coder: " + why)
		whole := protocol.Subtask{ID: "task", Description: b.run().Task(), FilesToCreate: []string{}, FilesToModify: []string{}, DependsOn: []string{}}
		return b.Journal.Apply(run.Planned{Subtasks: []protocol.Subtask{whole}})
	}
	made, err := b.obtainPlan(ctx)
	if err != nil {
		return err
	}
	b.pool.limit(mostAtOnce(made.Subtasks))
	b.Journal.Say("The plan has " + text.Count(len(made.Subtasks), "subtask"))
	for _, subtask := range made.Subtasks {
		b.Journal.Say("  " + subtask.ID + ": " + plan.Headline(subtask.Description))
	}
	b.sayEach("The planner assumes: ", made.Assumptions)
	b.sayEach("The planner asks: ", made.Questions)
	return b.Journal.Apply(run.Planned(made))
}

func (b *builder) sayEach(opening string, lines []string) {
	for _, line := range lines {
		b.Journal.Say(opening + line)
	}
}

// whyOneCoder is empty if the planner is needed.
func whyOneCoder(current run.Run) string {
	build := current.Build()
	small, why := plan.Small(current.Task())
	switch {
	case build.Planner == run.PlannerNever:
		return "--planner never"
	case small && build.Planner == run.PlannerAuto && build.Document == "" && !build.ReviewPlan && !build.NeedsApproval():
		return "the task is small, since " + why
	}
	return ""
}

// obtainPlan sends an invalid plan back once.
func (b *builder) obtainPlan(ctx context.Context) (none plan.Plan, err error) {
	b.Journal.Emit(event.Entered{Phase: event.PhasePlan})
	in, err := b.openForPlanner(ctx)
	if err != nil {
		return none, err
	}
	current := b.run()
	if !current.Build().NeedsApproval() {
		b.pool.warm(ctx, current.Head(), current.Config().Jobs)
	}
	data := prompt.Plan{Setting: b.Agents.Setting(ctx, protocol.TypeCode, nil), Document: current.Build().Prose(), Jobs: current.Config().Jobs}
	data.Memory = current.Memory()
	data.Earlier = current.Build().Earlier
	key := fmt.Sprintf("plan-%d", current.Build().PlanAttempt+1)
	for _, key := range []string{key, key + "-again"} {
		answer, err := b.askPlanner(ctx, in, key, data)
		if err != nil {
			return none, err
		}
		if len(answer.Subtasks) == 0 && strings.TrimSpace(answer.NothingToDo) != "" {
			return none, current.NothingToDo(answer.NothingToDo)
		}
		subtasks, refusal := plan.Check(answer.Subtasks)
		if refusal == nil {
			return plan.Plan{Subtasks: subtasks, Assumptions: run.Remarks(answer.Assumptions), Questions: run.Remarks(answer.Questions)}, nil
		}
		b.Journal.Say("The plan was refused: " + text.Line(refusal.Error(), 300))
		refused, _ := json.Marshal(answer) // Plain data cannot fail.
		data.Refused = text.Head(string(refused), 64<<10)
		data.Refusal = text.Head(refusal.Error(), 4000)
	}
	return none, errors.Join(
		b.Journal.Apply(run.PlanRefused{}),
		fault.New(fault.Plan, "the plan was refused twice: "+data.Refusal, "`twofold resume` asks for a new one; or start again with --plan FILE or --planner never"))
}

// openForPlanner keeps what a person left in a stopped run's worktree from being blamed on the planner.
func (b *builder) openForPlanner(ctx context.Context) (*workspace.Workspace, error) {
	current := b.run()
	_, existed := current.Worktree(current.PlanWorktree())
	in, err := b.Workspaces.Open(ctx, current.PlanWorktree(), current.Base())
	if err != nil || !existed {
		return in, err
	}
	return in, in.SetAsideStrayEdits(ctx)
}

func (b *builder) askPlanner(ctx context.Context, in *workspace.Workspace, key string, data prompt.Plan) (answer protocol.PlanAnswer, err error) {
	question := calls.Question{Key: key, Label: "plan", Role: protocol.RolePlan, Seat: b.run().Config().Roles.Planner, In: in, Prompt: prompt.Render(data)}
	err = b.Agents.ReadOnly(ctx, in, func() (failure error) {
		answer, failure = b.Agents.Plan(ctx, question)
		return failure
	})
	return answer, err
}
