package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"twofold/internal/detect"
	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/project"
	"twofold/internal/run"
)

const probePatience = 10 * time.Second

func (p Project) withCheckoutsProjects(ctx context.Context, anyTask run.Run) (run.Run, error) {
	if anyTask.Config().Checks != nil {
		return anyTask, nil
	}
	units, err := detect.InCheckout(ctx, p.Repo.Dir)
	if err != nil {
		return anyTask, err
	}
	return anyTask.After(run.Detected{Possible: units.Commands()})
}

// examineCommands lists the project's commands, and looks for the programs that they start.
func examineCommands(ctx context.Context, commands project.Commands) []Exam {
	exams := []Exam{
		examOf("project", "checks", listOrNone(commands.Checks), nil),
		examOf("project", "setup", listOrNone(commands.Setup), nil),
		examOf("project", "relock", listOrNone(commands.Relock), nil),
	}
	seen := map[project.Runner]bool{}
	for _, command := range slices.Concat(commands.Checks, commands.Setup, commands.Relock) {
		for _, runner := range project.RunnersOf(command) {
			if !seen[runner] {
				seen[runner] = true
				exams = append(exams, examineRunner(ctx, runner, command, commands.Setup)...)
			}
		}
	}
	return exams
}

// examineRunner finds no fault with what setup names, and so may install.
func examineRunner(ctx context.Context, runner project.Runner, command string, setup []string) []Exam {
	missing := missingPart(ctx, runner)
	mayInstall := func(other string) bool {
		starts := slices.Contains(project.RunnersOf(other), runner)
		return !starts && strings.Contains(other, missing) || missing == runner.Module && strings.Contains(other, "install")
	}
	if missing == "" || slices.ContainsFunc(setup, mayInstall) {
		return nil
	}
	return []Exam{examOf("project", "runner", "", fault.New(fault.Environment,
		fmt.Sprintf("%s is not installed, and this needs it: %s", missing, command),
		"install it, or activate the environment that has it; or set `checks` and `setup` to commands that work here"))}
}

// missingPart is empty if the runner is there. It runs none of the project's code.
func missingPart(ctx context.Context, runner project.Runner) string {
	if _, err := proc.LookPath(runner.Program); err != nil {
		return runner.Program
	}
	if runner.Module != "pytest" && runner.Module != "tox" && runner.Module != "nox" {
		return "" // Any other may be the project's own.
	}
	const probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))"
	exit, err := proc.Run(ctx, proc.Spec{Argv: []string{runner.Program, "-c", probe, runner.Module}, Dir: "/", Timeout: probePatience})
	if err == nil && exit.Code != 0 {
		return runner.Module
	}
	return ""
}

func listOrNone(commands []string) string {
	if len(commands) == 0 {
		return "none"
	}
	return strings.Join(commands, "; ")
}
