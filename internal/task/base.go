package task

import (
	"context"
	"fmt"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/workspace"
)

const (
	// commandNotFound is the exit code that POSIX gives a shell for it.
	commandNotFound  = 127
	shownOutputLines = 30
)

// checkBase opens the run's own worktree, and fails if the checks are red before any change.
func (b *builder) checkBase(ctx context.Context) (*workspace.Workspace, error) {
	main, err := b.Workspaces.Open(ctx, b.run().ID(), "")
	if err != nil {
		return nil, err
	}
	if b.run().Build().BaseSettled || len(b.run().Config().Checks) == 0 {
		// QA will need it, and now it costs no time.
		return main, main.Prepare(ctx)
	}
	checks, err := main.Check(ctx, main.Head())
	if base := b.run().Base(); err == nil && len(run.Red(checks)) > 0 && main.Head() != base {
		// A person's edit may have mended the base, or be what is red. That is the fixer's to mend.
		checks, err = main.Check(ctx, base)
	}
	if err != nil {
		return nil, err
	}
	if red := run.Red(checks); len(red) > 0 {
		return nil, redBase(red)
	}
	return main, b.Journal.Apply(run.BaseSettled{})
}

func redBase(red []result.Check) error {
	message := "the checks are red on the base, before any change:"
	cure := "if the task is to mend them, resume with --red-ok; if the worktree lacks something, set `setup` or `copy` and resume with --reconfigure; otherwise mend the base and start again"
	for _, check := range red {
		message += fmt.Sprintf("\n$ %s\n%s", check.Command, lastLines(check.Output))
		if check.ExitCode == commandNotFound {
			cure = "a command was not found: install it and resume, or correct `checks` or `setup` and resume with --reconfigure; if the task is to create it, use --red-ok"
		}
	}
	return fault.New(fault.Checks, message, cure)
}

func lastLines(output string) string {
	lines := strings.Split(output, "\n")
	return strings.Join(lines[max(0, len(lines)-shownOutputLines):], "\n")
}
