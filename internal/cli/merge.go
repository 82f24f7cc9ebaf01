package cli

import (
	"context"

	"github.com/spf13/cobra"

	"twofold/internal/pipeline"
	"twofold/internal/result"
)

func (a *app) mergeCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:   "merge [RUN]",
		Short: "Merge a run that has passed, or hand back a review's fixes",
		Long: "Deliver a run that was started with --no-merge, or whose merge could not be made.\n" +
			"If the branch has moved, it is brought in and the checks run again first.\n" +
			"A run with --deliver pr is pushed, and with --force opened as a draft.",
		Example:           "  twofold merge\n  twofold merge 3fa9 --force",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRun,
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			return a.attend(ctx, project, func(project pipeline.Project) (result.Result, error) {
				return project.Merge(ctx, runArgument(args), force)
			})
		}),
	}
	command.Flags().BoolVar(&force, "force", false, "take a run that has not passed, and record that")
	return command
}
