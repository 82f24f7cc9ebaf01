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
	"twofold/internal/calls"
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
func needs(current run.Run, agents map[string]agent.Agent) map[string]agent.Access {
	settings := current.Config()
	needed := map[string]agent.Access{}
	need := func(seat config.Seat, access agent.Access) { needed[seat.Agent()] = max(needed[seat.Agent()], access) }
	for _, reviewer := range settings.Roles.Reviewers {
		need(reviewer, agent.Read)
		if settings.Prove && len(current.PossibleCommands().Checks) > 0 && !agents[reviewer.Agent()].Capabilities().OnlyReads {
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

// inspect looks at all the needed agents at once.
func inspect(ctx context.Context, agents map[string]agent.Agent, needed map[string]agent.Access, repository agent.Repository) map[string]agent.Health {
	found := map[string]agent.Health{}
	var mutex sync.Mutex
	var group sync.WaitGroup
	for name, access := range needed {
		group.Go(func() {
			health := agents[name].Inspect(ctx, access, repository)
			mutex.Lock()
			defer mutex.Unlock()
			found[name] = health
		})
	}
	group.Wait()
	return found
}

func examsOf(found map[string]agent.Health) (exams []Exam) {
	for _, name := range slices.Sorted(maps.Keys(found)) {
		for _, check := range found[name].Checks {
			exams = append(exams, Exam{Subject: name, Name: check.Name, Detail: check.Detail, Problem: check.Problem})
		}
		if billing := found[name].Billing; billing != "" {
			exams = append(exams, Exam{Subject: name, Name: billingExam, Detail: billing})
		}
	}
	return exams
}

// caveats says where the settings promise more than the needed agents can keep.
func caveats(settings config.Config, agents map[string]agent.Agent, needed map[string]agent.Access) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		can := agents[name].Capabilities()
		if can.Unpriced && settings.Budget > 0 {
			lines = append(lines, fmt.Sprintf(
				"The budget does not count %[1]s, which reports no price. Set `price` under [agents.%[1]s] in your own config file, or use --max-calls.", name))
		}
		for _, host := range settings.Network {
			if can.IgnoresPorts && can.Confined && needed[name] == agent.Write && host.Name() != string(host) {
				lines = append(lines, fmt.Sprintf("%s cannot tell ports apart, so `network` opens all of %s to its commands.", name, host.Name()))
			}
		}
	}
	return slices.Compact(lines)
}

// endSessions takes what is left of a run out of the CLIs' histories.
func (p Project) endSessions(ctx context.Context, id string, settings config.Config) {
	calls.EndSessions(ctx, agentsOf(settings), p.Store.CallDirs(id)...)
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
