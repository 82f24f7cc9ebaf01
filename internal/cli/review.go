package cli

import (
	"context"

	"github.com/spf13/cobra"

	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

func (a *app) reviewCommand() *cobra.Command {
	var request pipeline.ReviewRequest
	var dryRun bool
	var messageFile string
	command := &cobra.Command{
		Use:   "review [PATH...]",
		Short: "Cross-review code, a plan or a design, and fix what both sides agree on",
		Long: "Review everything since the default branch, uncommitted and untracked files included.\n" +
			"A PATH is reviewed whole; beside --base, --uncommitted or --commit it narrows the change.\n" +
			"What an earlier review has read is not read again.\n" +
			"When the review ends clean, its fixes come back as uncommitted edits.",
		Example: "  twofold review\n  twofold review --quick -m \"Retry only on 503\"\n  twofold review docs/plan.md\n  twofold review --base origin/main --no-fix --fail-on high\n  twofold review --pr 12 --comment",
		Args:    refuseEmpty("base", "commit", "head", "pr", "message-file"),
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) error {
			for _, path := range args {
				if path == "" {
					return fault.New(fault.Usage, "a PATH is empty", "name a file or folder; `.` is the whole directory")
				}
				request.Paths = append(request.Paths, a.path(path))
			}
			if request.Comment && request.PR == "" {
				return fault.New(fault.Usage, "--comment has no pull request to post on", "name one with --pr")
			}
			if err := a.readMessage(&request, messageFile); err != nil {
				return err
			}
			if dryRun {
				return a.printDryRun(project.EstimateReview(ctx, request))
			}
			return a.attend(ctx, project, func(project pipeline.Project) (result.Result, error) { return project.RunReview(ctx, request) })
		}),
	}
	set := command.Flags()
	set.StringVar(&request.Base, "base", "", "review everything since the merge base with `REF`")
	set.BoolVar(&request.Uncommitted, "uncommitted", false, "review only what is not committed")
	set.StringVar(&request.Commit, "commit", "", "review the one commit `REV`; any but HEAD implies --no-fix")
	set.StringVar(&request.Head, "head", "", "review the branch or commit `REF` in place of the checkout; implies --no-fix")
	set.StringVar(&request.PR, "pr", "", "review the pull request with this `NUMBER` or URL, with no checkout; implies --no-fix")
	set.BoolVar(&request.Comment, "comment", false, "post the review on that pull request")
	command.MarkFlagsMutuallyExclusive("pr", "base")
	command.MarkFlagsMutuallyExclusive("base", "uncommitted", "commit")
	command.MarkFlagsMutuallyExclusive("head", "pr", "uncommitted", "commit")
	set.VarP(paragraphs{&request.Message}, "message", "m", "say in `TEXT` what the change is for, beside its commit messages; may be repeated")
	set.Var(oneFile{&messageFile}, "message-file", "the same, with the text in `FILE`, or on stdin if that is -")
	command.MarkFlagsMutuallyExclusive("message", "message-file")
	addChoice(command, &request.Type, "type", "review it as this `TYPE`", protocol.TargetTypes)
	set.BoolVar(&request.NoFix, "no-fix", false, "only report: run nothing of the change, and take settings from the base")
	addChoice(command, &request.FailOn, "fail-on", "with --no-fix, exit 4 only from this `SEVERITY` up", protocol.Severities)
	set.BoolVar(&request.AllowEmpty, "allow-empty", false, "exit 0 if there is nothing to review")
	set.BoolVar(&request.Fresh, "fresh", false, "forget the earlier reviews of this change, and read all of it")
	addPriceFlags(command, &request.Flags, &dryRun)
	addLoopFlags(command, &request.Flags)
	command.MarkFlagsMutuallyExclusive("no-fix", "check")
	command.MarkFlagsMutuallyExclusive("head", "pr", "check")
	return command
}
