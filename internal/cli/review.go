package cli

import (
	"context"

	"github.com/spf13/cobra"

	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/target"
)

func (a *app) reviewCommand() *cobra.Command {
	var selection target.Selection
	var flags run.FlagsGiven
	command := &cobra.Command{
		Use:   "review [PATH...]",
		Short: "Cross-review code, a plan or a design, and fix what both sides agree on",
		Long: "Review everything since the default branch, uncommitted and untracked files included.\n" +
			"A PATH is reviewed whole; beside --base, --uncommitted or --commit it narrows the change.\n" +
			"When the review ends clean, its fixes come back as uncommitted edits.",
		Example: "  twofold review\n  twofold review docs/plan.md\n  twofold review --base origin/main --no-fix --fail-on high",
		Args:    refuseEmpty("base", "commit"),
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			for _, path := range args {
				if path == "" {
					return fault.New(fault.Usage, "a PATH is empty", "name a file or folder; `.` is the whole directory")
				}
				selection.Paths = append(selection.Paths, a.path(path))
			}
			return a.attend(ctx, project, func(project pipeline.Project) (result.Result, error) { return project.RunReview(ctx, selection, flags) })
		}),
	}
	set := command.Flags()
	set.StringVar(&selection.Base, "base", "", "review everything since the merge base with `REF`")
	set.BoolVar(&selection.Uncommitted, "uncommitted", false, "review only what is not committed")
	set.StringVar(&selection.Commit, "commit", "", "review the one commit `REV`; any but HEAD implies --no-fix")
	command.MarkFlagsMutuallyExclusive("base", "uncommitted", "commit")
	addChoice(command, &selection.Type, "type", "review it as this `TYPE`", protocol.TargetTypes)
	set.BoolVar(&selection.NoFix, "no-fix", false, "only report: run nothing of the change, and take settings from the base")
	addChoice(command, &selection.FailOn, "fail-on", "with --no-fix, exit 4 only from this `SEVERITY` up", protocol.Severities)
	addLoopFlags(command, &flags)
	command.MarkFlagsMutuallyExclusive("no-fix", "check")
	return command
}
