package cli

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "write the command reference again")

const (
	referenceFile = "../../docs/commands.md"
	// What comes before this line is written by hand.
	generatedFrom = "<!-- Generated from the code: go test ./internal/cli -update -->\n"
)

func publicCommands(parent *cobra.Command) (commands []*cobra.Command) {
	for _, command := range parent.Commands() {
		if !command.Hidden {
			commands = append(append(commands, command), publicCommands(command)...)
		}
	}
	return commands
}

func flagTable(flags *pflag.FlagSet) string {
	if !flags.HasFlags() {
		return ""
	}
	table := "\n| flag | meaning |\n|---|---|\n"
	flags.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		table += fmt.Sprintf("| `%s` | %s |\n", name, usage)
	})
	return table
}

func reference() string {
	root := (&app{}).root()
	page := "\n## Every command\n" + flagTable(root.PersistentFlags())
	for _, command := range publicCommands(root) {
		about := command.Short + "."
		if command.Long != "" {
			about = command.Long
		}
		page += fmt.Sprintf("\n## `%s %s`\n\n%s\n\n```sh\n%s\n```\n%s",
			command.Parent().CommandPath(), command.Use, about, strings.ReplaceAll(command.Example, "  twofold", "twofold"), flagTable(command.Flags()))
	}
	return page
}

func TestTheReferenceIsThatOfTheCode(t *testing.T) {
	page, err := os.ReadFile(referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(page), generatedFrom)
	want := written + generatedFrom + reference()
	if *update {
		if err := os.WriteFile(referenceFile, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(page) != want {
		t.Error("docs/commands.md is out of date: run go test ./internal/cli -update")
	}
}

// words splits an example as a shell would, up to any pipe or redirection.
func words(example string) (split []string) {
	example, _, _ = strings.Cut(example, " |")
	example, _, _ = strings.Cut(example, " >")
	for i, part := range strings.Split(example, `"`) {
		if i%2 == 1 {
			split = append(split, part)
		} else {
			split = append(split, strings.Fields(part)...)
		}
	}
	return split
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, command := range publicCommands((&app{}).root()) {
		if command.Example == "" {
			t.Errorf("%s has no example", command.CommandPath())
		}
		for example := range strings.Lines(command.Example) {
			found, args, err := (&app{}).root().Find(words(example)[1:])
			if err == nil {
				err = found.ParseFlags(args)
			}
			if err == nil {
				err = found.ValidateArgs(found.Flags().Args())
			}
			if err != nil || !strings.HasPrefix(found.CommandPath(), command.CommandPath()) {
				t.Errorf("%q is no use of %s: %v", example, command.CommandPath(), err)
			}
		}
	}
}
