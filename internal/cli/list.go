package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"twofold/internal/pipeline"
	"twofold/internal/report"
	"twofold/internal/result"
)

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List this repository's runs, the newest first",
		Example: "  twofold list\n  twofold list --json",
		Args:    cobra.NoArgs,
		RunE: a.reading(func(ctx context.Context, project pipeline.Project, _ []string) error {
			runs, err := project.Runs(ctx)
			if err != nil {
				return err
			}
			if !a.json {
				return report.List(a.terminal.Out, runs, time.Now())
			}
			return a.printRuns(runs)
		}),
	}
}

// printRuns prints the JSON of every command that tells of several runs.
func (a *app) printRuns(runs []result.Result) error {
	return printJSON(a.terminal.Out, struct {
		Version int             `json:"version"`
		Runs    []result.Result `json:"runs"`
	}{result.Version, runs})
}
