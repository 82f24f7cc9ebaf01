package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"twofold/internal/pipeline"
	"twofold/internal/result"
)

func (a *app) pruneCommand() *cobra.Command {
	var days uint16
	command := &cobra.Command{
		Use:   "prune",
		Short: "Remove what finished runs have left, and say what stays and why",
		Long: "Remove branches that are merged, old records of finished runs and, when no run is left\n" +
			"unfinished, the agents' build caches. Whatever may hold work stays.",
		Example: "  twofold prune\n  twofold prune --older-than 0",
		Args:    cobra.NoArgs,
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, _ []string) error {
			pruned, err := project.Prune(ctx, time.Duration(days)*24*time.Hour)
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(a.terminal.Out, struct {
					Version int `json:"version"`
					pipeline.Pruned
				}{result.Version, pruned})
			case len(pruned.Removed) == 0:
				a.say("Nothing to remove.")
			}
			for _, remark := range pruned.Removed {
				a.say("removed " + remark.ID + ": " + remark.Note)
			}
			for _, remark := range pruned.Kept {
				a.say("kept " + remark.ID + ": " + remark.Note)
			}
			return nil
		}),
	}
	command.Flags().Uint16Var(&days, "older-than", 30, "remove a finished run's record once it is `DAYS` old")
	return command
}
