package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/pipeline"
	"twofold/internal/result"
	"twofold/internal/text"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check git, the agents and the project, and name the cure for each problem",
		Long:    "Look at everything that a run needs, without calling a model. The same look precedes\nevery run. The exit code is 2 if there is a problem.",
		Example: "  twofold doctor",
		Args:    cobra.NoArgs,
		RunE: a.plain(func(ctx context.Context, _ []string) error {
			exams := pipeline.Doctor(ctx, a.dir, a.config)
			problems := 0
			for _, exam := range exams {
				if exam.Problem != nil {
					problems++
					a.exitCode = result.ExitUsage
				}
			}
			if a.json {
				return printJSON(a.terminal.Out, struct {
					Version int             `json:"version"`
					OK      bool            `json:"ok"`
					Exams   []pipeline.Exam `json:"checks"`
				}{result.Version, problems == 0, exams})
			}
			for _, exam := range exams {
				a.sayExam(exam)
			}
			if problems > 0 {
				a.say("\n" + text.Count(problems, "problem") + " to mend before a run.")
			} else {
				a.say("\nReady.")
			}
			return ctx.Err()
		}),
	}
}

func (a *app) sayExam(exam pipeline.Exam) {
	mark := "ok"
	detail := exam.Detail
	if exam.Problem != nil {
		mark = "FAIL"
		detail = exam.Problem.Message + "\ncure: " + exam.Problem.Cure
	}
	a.say(fmt.Sprintf("%-4s  %-20s  %s", mark, exam.Subject+" "+exam.Name, strings.ReplaceAll(detail, "\n", "\n      ")))
}
