// Package cli is the command line: each command parses, calls the pipeline, and prints.
package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"twofold/internal/agent"
	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/proc"
	"twofold/internal/ui"
)

// version is set when a release is built.
var version string

// app is what all commands share.
type app struct {
	terminal ui.Terminal
	dir      string
	config   string
	json     bool
	verbose  bool
	commands commandLog
	// exitCode is that of a command that returns no error.
	exitCode int
	// parsed says that the command line was understood.
	parsed bool
}

// Main runs the command line and returns the exit code.
func Main() int {
	if proc.RunGuardian() {
		return 0
	}
	a := &app{terminal: ui.System()}
	ctx, stop := proc.NotifyContext(context.Background(), func() {})
	defer stop()
	command, err := a.root().ExecuteContextC(ctx)
	if err != nil && !a.parsed {
		// Parsing stops at the first mistake, which may come before --json.
		a.json = a.json || slices.Contains(os.Args[1:], "--json")
		err = fault.New(fault.Usage, err.Error(), "see `"+command.CommandPath()+" --help`")
	}
	if err != nil {
		return a.fail(ctx, err)
	}
	return a.exitCode
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "twofold",
		Short: "Turn a task into a merged change that two rival models have signed off",
		Long: "Twofold plans a task, has it coded and checked, and has Claude Code and Codex review it\n" +
			"at once and blind. What they agree on is fixed; what they dispute goes to you.",
		Example: "  twofold demo\n  twofold run \"Add a --csv flag to the export command\"\n  twofold review",
		Version: buildVersion(), SilenceErrors: true, SilenceUsage: true,
	}
	root.SetOut(a.terminal.Out)
	root.SetErr(a.terminal.Err)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", "", "work as if started in `DIR`")
	flags.StringVar(&a.config, "config", "", "read `FILE` in place of the repository's .twofold.toml")
	flags.BoolVar(&a.json, "json", false, "print one JSON object on stdout")
	flags.BoolVar(&a.verbose, "verbose", false, "show each git, agent and project command on stderr as it starts")
	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Start a run:", []*cobra.Command{a.runCommand(), a.queueCommand(), a.reviewCommand()}},
		{"Go on with one:", []*cobra.Command{a.approveCommand(), a.reviseCommand(), a.decideCommand(), a.resumeCommand(), a.mergeCommand(), a.stopCommand(), a.discardCommand(), a.pruneCommand()}},
		{"Look:", []*cobra.Command{a.listCommand(), a.watchCommand(), a.showCommand(), a.diffCommand(), a.logsCommand(), a.memoryCommand()}},
		{"Set up:", []*cobra.Command{a.doctorCommand(), a.initCommand(), a.demoCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(a.demoAgentCommand())
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// action is the body of a command.
type action func(ctx context.Context, args []string) error

// plain runs an action once the command line is understood.
func (a *app) plain(do action) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a.parsed = true
		if err := a.locate(); err != nil {
			return err
		}
		ctx := command.Context()
		if a.verbose {
			a.commands.print = a.remark
			ctx = proc.WithTracer(ctx, a.commands.show)
		}
		return do(ctx, args)
	}
}

// projectAction is the body of a command that needs a repository.
type projectAction func(ctx context.Context, project pipeline.Project, args []string) error

// reading runs an action that changes no run.
func (a *app) reading(do projectAction) func(*cobra.Command, []string) error {
	return a.plain(func(ctx context.Context, args []string) error {
		project, err := pipeline.Open(ctx, a.dir, a.config)
		if err != nil {
			return err
		}
		return do(ctx, project, args)
	})
}

// changing runs an action that starts or changes runs, under a guardian that ends its children if it is killed.
func (a *app) changing(do projectAction) func(*cobra.Command, []string) error {
	return a.reading(func(ctx context.Context, project pipeline.Project, args []string) error {
		return guarded(func() error { return do(ctx, project, args) })
	})
}

func guarded(do func() error) error {
	if os.Getenv(agent.NestedVariable) != "" {
		return fault.New(fault.Usage, "an agent that Twofold started may not start or change a run", "do the job that you were given, without Twofold")
	}
	release, err := proc.Guard()
	if err != nil {
		return err
	}
	defer release()
	return do()
}

// locate makes -C and --config absolute. As in git, every other path is relative to -C.
func (a *app) locate() error {
	dir, err := filepath.Abs(a.dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
		return fault.New(fault.Usage, fmt.Sprintf("there is no directory %q", a.dir), "name the checkout with -C DIR")
	}
	a.dir = dir
	if a.config != "" {
		a.config = a.path(a.config)
	}
	return nil
}

func (a *app) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.dir, name)
}
