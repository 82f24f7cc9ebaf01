package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"twofold/internal/memory"
	"twofold/internal/pipeline"
	"twofold/internal/result"
	"twofold/internal/text"
)

func (a *app) memoryCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "memory",
		Short:   "Show what earlier runs taught, which planners and reviewers are told",
		Example: "  twofold memory\n  twofold memory forget 9c41e07b",
		Args:    cobra.NoArgs,
		RunE: a.reading(func(_ context.Context, project pipeline.Project, _ []string) error {
			return a.showMemory(project.Memory())
		}),
	}
	command.AddCommand(&cobra.Command{
		Use:     "forget ID",
		Short:   "Remove one entry from the memory",
		Example: "  twofold memory forget 9c41e07b",
		Args:    cobra.ExactArgs(1),
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			if err := project.Memory().Forget(ctx, args[0]); err != nil {
				return err
			}
			if a.json {
				return a.showMemory(project.Memory())
			}
			a.say("Forgot " + args[0] + ".")
			return nil
		}),
	})
	return command
}

func (a *app) showMemory(file memory.File) error {
	entries, err := file.All()
	switch {
	case err != nil:
		return err
	case a.json:
		return printJSON(a.terminal.Out, struct {
			Version int            `json:"version"`
			Path    string         `json:"path"`
			Entries []memory.Entry `json:"entries"`
		}{result.Version, file.Path(), append([]memory.Entry{}, entries...)})
	case len(entries) == 0:
		a.say("Nothing is remembered yet.")
	}
	for _, entry := range entries {
		line := fmt.Sprintf("%s  %-10s  %-8s  %s", entry.ID, entry.Date, entry.Kind, entry.Text)
		if len(entry.Files) > 0 {
			line += " (" + text.List(entry.Files) + ")"
		}
		a.say(line)
	}
	a.say("You can edit the memory in " + file.Path())
	return nil
}
