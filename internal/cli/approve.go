package cli

import (
	"context"

	"github.com/spf13/cobra"

	"twofold/internal/pipeline"
	"twofold/internal/result"
)

func (a *app) approveCommand() *cobra.Command {
	var with pipeline.Resumption
	command := &cobra.Command{
		Use:               "approve [RUN]",
		Short:             "Go on with the plan that waits, as it stands in its file",
		Long:              "Approve the plan of a run that was started with --approve-plan. You may edit its file\nfirst. Approving costs no call.",
		Example:           "  twofold approve\n  twofold approve 3fa9 --budget 20",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRun,
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			return a.attend(ctx, project, approver(ctx, runArgument(args), with))
		}),
	}
	addResumeFlags(command, &with)
	return command
}

func approver(ctx context.Context, runID string, with pipeline.Resumption) driver {
	return func(project pipeline.Project) (result.Result, error) { return project.Approve(ctx, runID, with) }
}
