package cli

import (
	"context"

	"github.com/spf13/cobra"

	"twofold/internal/pipeline"
)

func (a *app) resumeCommand() *cobra.Command {
	var with pipeline.Resumption
	command := &cobra.Command{
		Use:   "resume [RUN]",
		Short: "Go on with a run from wherever it stopped",
		Long: "Go on with a run. No finished agent call is repeated. What you have edited in the\n" +
			"run's worktree is committed and reviewed.",
		Example:           "  twofold resume\n  twofold resume 3fa9 --budget 40",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRun,
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			return a.attend(ctx, project, resumer(ctx, runArgument(args), with))
		}),
	}
	addResumeFlags(command, &with)
	return command
}

// addResumeFlags adds the flags of every command that goes on with a run.
func addResumeFlags(command *cobra.Command, with *pipeline.Resumption) {
	addLoopFlags(command, &with.Flags)
	command.Flags().BoolVar(&with.RedOK, "red-ok", false, "go on although the checks fail on the base")
	addTaskFlags(command, &with.Flags)
	command.Flags().BoolVar(&with.Reconfigure, "reconfigure", false, "read the config files again")
}
