package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/pipeline"
	"twofold/internal/result"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Write a short .twofold.toml from what is detected in the project",
		Long:    "Write a commented .twofold.toml with the detected checks and set-up, and the [roles] for\nthe agent CLIs that are installed and logged in. No file is needed to run; this one is a\nstart for changing them.",
		Example: "  twofold init",
		Args:    cobra.NoArgs,
		RunE: a.reading(func(ctx context.Context, project pipeline.Project, _ []string) error {
			made, err := project.Init(ctx)
			path := made.Path
			units := made.Units
			detected := units.Commands()
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(a.terminal.Out, struct {
					Version int               `json:"version"`
					Path    string            `json:"path"`
					Checks  []string          `json:"checks"`
					Setup   []string          `json:"setup"`
					Relock  []string          `json:"relock"`
					Seating *pipeline.Seating `json:"seating,omitempty"`
				}{result.Version, path, append([]string{}, detected.Checks...), append([]string{}, detected.Setup...), append([]string{}, detected.Relock...), made.Seating})
			case len(detected.Checks) == 0:
				a.say("Wrote " + path + ". No checks were detected: add the command that runs your tests.")
			case units.HasNestedChecks():
				a.say("Wrote " + path + ". A run uses those of these checks that its change can affect:\n  " + strings.Join(detected.Checks, "\n  "))
			default:
				a.say("Wrote " + path + ", with the checks: " + strings.Join(detected.Checks, "; "))
			}
			a.saySeating(made.Seating, "The file seats them, since a run would otherwise call one that is not:")
			a.say("\nCommit it: `twofold review --no-fix` reads the base's copy, not your checkout's.")
			return nil
		}),
	}
}
