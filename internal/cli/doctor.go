package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/config"
	"twofold/internal/pipeline"
	"twofold/internal/result"
	"twofold/internal/text"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check git, the agents and the project, and name the cure for each problem",
		Long:    "Look at everything that a run needs, without calling a model. The same look precedes\nevery run. If a seated CLI is missing or logged out, it gives the [roles] for those that\nwork. The exit code is 2 if there is a problem.",
		Example: "  twofold doctor",
		Args:    cobra.NoArgs,
		RunE: a.plain(func(ctx context.Context, _ []string) error {
			exams, seating := pipeline.Doctor(ctx, a.dir, a.config)
			problems := 0
			for _, exam := range exams {
				if exam.Problem != nil {
					problems++
					a.exitCode = result.ExitUsage
				}
			}
			if a.json {
				return printJSON(a.terminal.Out, struct {
					Version int               `json:"version"`
					OK      bool              `json:"ok"`
					Exams   []pipeline.Exam   `json:"checks"`
					Seating *pipeline.Seating `json:"seating,omitempty"`
				}{result.Version, problems == 0, exams, seating})
			}
			for _, exam := range exams {
				a.sayExam(exam)
			}
			a.saySeating(seating, fmt.Sprintf("To use only those, put this in %s, or in %s if that sets roles, since it wins:",
				config.UserFile(), cmp.Or(a.config, config.FileName)))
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

// saySeating gives the roles only where a run needs them.
func (a *app) saySeating(seating *pipeline.Seating, lead string) {
	if seating == nil {
		return
	}
	if seating.Roles == nil {
		a.say("\nNo agent CLI is installed and logged in. Twofold drives Claude Code, Codex and Gemini CLI.")
		return
	}
	var names []string
	for _, kind := range seating.Usable {
		names = append(names, string(kind))
	}
	a.say("\nInstalled and logged in: " + strings.Join(names, ", ") + ".")
	if !seating.IsNeeded {
		return
	}
	a.say(lead + "\n\n" + strings.TrimSuffix(seating.Roles.Block(), "\n"))
	if seating.NeedsNoSandbox {
		a.say("\nIts shell cannot be confined, so all but `twofold review --no-fix` also needs `sandbox = false` in your own config file.")
	}
}
