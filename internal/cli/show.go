package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/report"
)

// maxPageDiffBytes is as much diff as a browser shows without effort.
const maxPageDiffBytes = 2 << 20

func (a *app) showCommand() *cobra.Command {
	var format report.Format
	command := &cobra.Command{
		Use:               "show [RUN]",
		Short:             "Tell the whole story of a run",
		Example:           "  twofold show\n  twofold show 3fa9 --format html > run.html\n  twofold show --format sarif > twofold.sarif",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRun,
		RunE: a.reading(func(ctx context.Context, project pipeline.Project, args []string) error {
			switch {
			case format == "" && a.json:
				format = report.JSON
			case format == "":
				format = report.Text
			case a.json && format != report.JSON && format != report.SARIF:
				return fault.New(fault.Usage, "--json and --format "+string(format)+" ask for different things", "drop one of them")
			}
			found, err := project.Store.Find(runArgument(args), project.Repo.Path, anyRun)
			if err != nil {
				return err
			}
			details := report.Details{ToolVersion: buildVersion()}
			if format == report.HTML {
				var diff headWriter
				if err := project.WriteReviewed(ctx, &diff, found); err != nil {
					a.remark("warning: the page has no diff: " + err.Error())
				}
				details.Diff = diff.kept.String()
				details.DiffCut = diff.cut
			}
			return report.Write(a.terminal.Out, format, project.Freshened(ctx, found).Result(), details)
		}),
	}
	addChoice(command, &format, "format", "print it in this `FORMAT`", report.Formats)
	return command
}

// headWriter keeps the beginning of a diff.
type headWriter struct {
	kept strings.Builder
	cut  bool
}

func (h *headWriter) Write(p []byte) (int, error) {
	room := maxPageDiffBytes - h.kept.Len()
	h.cut = h.cut || len(p) > room
	h.kept.Write(p[:min(len(p), room)])
	return len(p), nil
}
