package pipeline

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"twofold/internal/agent"
	"twofold/internal/agent/claude"
	"twofold/internal/agent/codex"
	"twofold/internal/agent/command"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/store"
)

func agentsOf(settings config.Config) map[string]agent.Agent {
	agents := map[string]agent.Agent{}
	for name, one := range settings.Agents {
		switch one.Kind {
		case config.KindClaude:
			agents[name] = claude.New(name, one, settings.Sandbox)
		case config.KindCodex:
			agents[name] = codex.New(name, one, settings.Sandbox)
		case config.KindCommand:
			agents[name] = command.New(name, one, settings.Sandbox)
		}
	}
	return agents
}

// needs gives the most access that the rest of the run may ask of each agent that it seats.
func needs(run *store.Run) map[string]agent.Access {
	roles, needed := run.Config.Roles, map[string]agent.Access{}
	seat := func(seat config.Seat, access agent.Access) { needed[seat.Agent()] = max(needed[seat.Agent()], access) }
	for _, reviewer := range roles.Reviewers {
		if seat(reviewer, agent.Read); run.Config.Prove && len(run.Config.Checks) > 0 {
			seat(reviewer, agent.Write)
		}
	}
	if !run.NoFix() {
		seat(roles.Fixer, agent.Write)
	}
	if build := run.Build; build != nil {
		seat(roles.QA, agent.Run)
		if run.Step == store.StepPlan || run.Step == store.StepCode {
			seat(roles.Coder, agent.Write)
		}
		if run.Step == store.StepPlan && build.Planner != store.PlannerNever && (len(build.Subtasks) == 0 || build.ReviewPlan) {
			seat(roles.Planner, agent.Read)
		}
	}
	return needed
}

// Exam is one thing that was looked at before a run, or by doctor.
type Exam struct {
	Subject string       `json:"subject"`
	Name    string       `json:"name"`
	Detail  string       `json:"detail"`
	Problem *fault.Error `json:"problem,omitempty"`
}

const billingExam = "billing"

// examineAgents looks at all the needed agents at once.
func examineAgents(ctx context.Context, agents map[string]agent.Agent, needed map[string]agent.Access) []Exam {
	names := slices.Sorted(maps.Keys(needed))
	exams := make([][]Exam, len(names))
	var group sync.WaitGroup
	for i, name := range names {
		group.Go(func() {
			health := agents[name].Inspect(ctx, needed[name])
			for _, check := range health.Checks {
				exams[i] = append(exams[i], Exam{Subject: name, Name: check.Name, Detail: check.Detail, Problem: check.Problem})
			}
			if health.Billing != "" {
				exams[i] = append(exams[i], Exam{Subject: name, Name: billingExam, Detail: health.Billing})
			}
		})
	}
	group.Wait()
	return slices.Concat(exams...)
}

// oneVendor says so if the two sides are not rivals.
func oneVendor(settings config.Config) string {
	first, second := settings.Roles.Reviewers[0].Agent(), settings.Roles.Reviewers[1].Agent()
	if kind := settings.Agents[first].Kind; first == second || kind != config.KindCommand && kind == settings.Agents[second].Kind {
		return fmt.Sprintf("One vendor (%s) holds both reviewer seats, so the two sides may share blind spots.", first)
	}
	return ""
}
