package pipeline

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"twofold/internal/agent"
	"twofold/internal/agent/adapters"
	"twofold/internal/agent/redact"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/run"
)

func agentsOf(settings config.Config) map[string]agent.Agent { return adapters.For(settings) }

const minKeyBytes = 16

// secretsOf blanks the keys that Twofold and its children are given.
func secretsOf(settings config.Config) *redact.Redactor {
	env := os.Environ()
	for _, one := range settings.Agents {
		for name, value := range one.Env {
			env = append(env, name+"="+value)
		}
	}
	// A test database's password is often a plain word, which paths and findings must be able to hold.
	return redact.New(slices.DeleteFunc(env, func(entry string) bool {
		_, value, _ := strings.Cut(entry, "=")
		return len(value) < minKeyBytes || strings.Contains(value, "://")
	}))
}

// needs gives the most access that the rest of the run may ask of each agent that it seats.
func needs(current run.Run) map[string]agent.Access {
	settings := current.Config()
	needed := map[string]agent.Access{}
	need := func(seat config.Seat, access agent.Access) { needed[seat.Agent()] = max(needed[seat.Agent()], access) }
	for _, reviewer := range settings.Roles.Reviewers {
		need(reviewer, agent.Read)
		if settings.Prove && len(current.PossibleCommands().Checks) > 0 {
			need(reviewer, agent.Write)
		}
	}
	if current.Subject() != run.ReadOnlyReview {
		need(settings.Roles.Fixer, agent.Write)
	}
	if current.Subject() == run.Task {
		need(settings.Roles.QA, agent.Run)
	}
	if current.Next() == run.StepPlan || current.Next() == run.StepCode {
		need(settings.Roles.Coder, agent.Write)
	}
	build := current.Build()
	if current.Next() == run.StepPlan && build.Planner != run.PlannerNever && (len(build.Subtasks) == 0 || build.ReviewPlan) {
		need(settings.Roles.Planner, agent.Read)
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
func oneVendor(agents map[string]agent.Agent, reviewers []config.Seat) string {
	first := reviewers[0].Agent()
	second := reviewers[1].Agent()
	vendor := agents[first].Capabilities().Vendor
	if first == second || vendor != "" && vendor == agents[second].Capabilities().Vendor {
		return fmt.Sprintf("One vendor (%s) holds both reviewer seats, so the two sides may share blind spots.", first)
	}
	return ""
}
