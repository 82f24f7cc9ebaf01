package command

import (
	"context"
	"fmt"
	"path/filepath"

	"twofold/internal/agent"
	"twofold/internal/fault"
	"twofold/internal/proc"
)

// Inspect implements agent.Agent.
func (a *Agent) Inspect(_ context.Context, access agent.Access, _ agent.Repository) agent.Health {
	program, problem := a.program()
	checks := []agent.Check{{Name: "program", Detail: program, Problem: problem}}
	if a.sandbox && access == agent.Write {
		checks = append(checks, agent.Check{Name: "sandbox", Detail: "none: a command agent cannot be confined"})
	}
	return agent.Health{Checks: checks}
}

// program is absolute, so that a file in the worktree never stands in for it.
func (a *Agent) program() (string, *fault.Error) {
	path, err := proc.LookPath(a.settings.Command[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "", fault.New(fault.Environment, fmt.Sprintf("%s needs the program %s, which is not installed or not executable", a.name, a.settings.Command[0]), a.cure())
	}
	return path, nil
}

func (a *Agent) cure() string {
	return fmt.Sprintf("install it or correct `command` under [agents.%s]; or seat another agent under [roles], such as reviewers = [\"claude\", \"codex\"]", a.name)
}
