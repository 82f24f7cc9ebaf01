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
		Long:    "Write a commented .twofold.toml with the detected checks and set-up. No file is needed\nto run; this one is a start for changing them.",
		Example: "  twofold init",
		Args:    cobra.NoArgs,
		RunE: a.reading(func(_ context.Context, project pipeline.Project, _ []string) error {
			path, detected, err := project.Init()
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(a.terminal.Out, struct {
					Version int      `json:"version"`
					Path    string   `json:"path"`
					Checks  []string `json:"checks"`
					Setup   []string `json:"setup"`
				}{result.Version, path, append([]string{}, detected.Checks...), append([]string{}, detected.Setup...)})
			case len(detected.Checks) == 0:
				a.say("Wrote " + path + ". No checks were detected: add the command that runs your tests.")
			default:
				a.say("Wrote " + path + ", with the checks: " + strings.Join(detected.Checks, "; "))
			}
			return nil
		}),
	}
}
