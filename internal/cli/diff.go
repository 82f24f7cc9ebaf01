package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"twofold/internal/pipeline"
	"twofold/internal/result"
)

func (a *app) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "diff [RUN]",
		Short:             "Print what a run changed: a task's change, or a review's fixes",
		Example:           "  twofold diff\n  twofold diff 3fa9 | git apply",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRun,
		RunE: a.reading(func(ctx context.Context, project pipeline.Project, args []string) error {
			found, err := project.Store.Find(runArgument(args), project.Repo.Path, anyRun)
			if err != nil {
				return err
			}
			var diff strings.Builder
			switch err := project.WriteDiff(ctx, &diff, found); {
			case err != nil:
				return err
			case a.json:
				return printJSON(a.terminal.Out, struct {
					Version int    `json:"version"`
					ID      string `json:"id"`
					Diff    string `json:"diff"`
				}{result.Version, found.ID(), diff.String()})
			case diff.Len() == 0:
				a.remark("Run " + found.ID() + " has changed nothing.")
			case term.IsTerminal(int(os.Stdout.Fd())):
				a.say(strings.TrimSuffix(diff.String(), "\n"))
			default:
				// A patch must keep every byte.
				_, err = a.terminal.Out.Write([]byte(diff.String()))
				return err
			}
			return nil
		}),
	}
}
