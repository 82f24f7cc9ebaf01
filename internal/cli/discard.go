package cli

import (
	"context"

	"github.com/spf13/cobra"

	"twofold/internal/pipeline"
	"twofold/internal/result"
)

func (a *app) discardCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "discard RUN",
		Short:             "Throw a run away, with its branch and worktrees",
		Long:              "Throw a run away: its record, its branch, and its worktrees with any uncommitted edits.\nThis is the only command that loses work, so the run must be named.",
		Example:           "  twofold discard 3fa9",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRun,
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			gone, err := project.Discard(ctx, args[0])
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(a.terminal.Out, struct {
					Version int `json:"version"`
					pipeline.Discarded
				}{result.Version, gone})
			case gone.KeptBranch != "":
				a.say("Discarded " + gone.ID + ". The branch " + string(gone.KeptBranch) + " is kept, since it is no longer the run's.")
			case gone.Head != "":
				a.say("Discarded " + gone.ID + ". Its branch was at " + gone.Head.Short() + ".")
			default:
				a.say("Discarded " + gone.ID + ".")
			}
			return nil
		}),
	}
}
