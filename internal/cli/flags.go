package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/config"
	"twofold/internal/pipeline"
	"twofold/internal/run"
	"twofold/internal/text"
)

// choice is a flag that takes one of a few words, in any letter case.
type choice[S ~string] struct {
	value   *S
	allowed []S
}

func (c choice[S]) String() string { return string(*c.value) }
func (c choice[S]) Type() string   { return "string" }

func (c choice[S]) Set(word string) error {
	*c.value = S(strings.ToLower(word))
	if !slices.Contains(c.allowed, *c.value) {
		return errors.New("it must be one of " + strings.Join(c.words(), ", "))
	}
	return nil
}

func (c choice[S]) words() (words []string) {
	for _, word := range c.allowed {
		words = append(words, string(word))
	}
	return words
}

func addChoice[S ~string](command *cobra.Command, value *S, name, usage string, allowed []S) {
	flag := choice[S]{value: value, allowed: allowed}
	command.Flags().Var(flag, name, usage+": "+strings.Join(flag.words(), ", "))
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.words(), cobra.ShellCompDirectiveNoFileComp))
}

// count is a flag that takes a whole number from 1 to most.
type count struct {
	value *int
	most  int
}

func (c count) String() string { return strconv.Itoa(*c.value) }
func (c count) Type() string   { return "int" }

func (c count) Set(word string) (err error) {
	*c.value, err = strconv.Atoi(word)
	if err != nil || *c.value < 1 || *c.value > c.most {
		return fmt.Errorf("it must be a whole number from 1 to %d", c.most)
	}
	return nil
}

// dollars is a flag that takes an amount above zero.
type dollars struct{ value *float64 }

func (d dollars) String() string { return strconv.FormatFloat(*d.value, 'f', -1, 64) }
func (d dollars) Type() string   { return "float" }

func (d dollars) Set(word string) (err error) {
	*d.value, err = strconv.ParseFloat(strings.TrimPrefix(word, "$"), 64)
	if err != nil || math.IsNaN(*d.value) || math.IsInf(*d.value, 0) || *d.value <= 0 {
		return errors.New("it must be an amount of US dollars above 0")
	}
	return nil
}

// oneFile is a flag that names a file. A second would silently take the first one's place.
type oneFile struct{ value *string }

func (f oneFile) String() string { return *f.value }
func (f oneFile) Type() string   { return "string" }

func (f oneFile) Set(name string) error {
	if *f.value != "" {
		return errors.New("only one file can be given, and " + *f.value + " is already; join them into one")
	}
	*f.value = name
	return nil
}

// prefix is a flag that takes the start of a commit's subject.
type prefix struct{ value *string }

func (p prefix) String() string { return *p.value }
func (p prefix) Type() string   { return "string" }

func (p prefix) Set(word string) error {
	*p.value = word
	if !config.IsCommitPrefix(word) {
		return fmt.Errorf("it must be one line of up to %d bytes", config.MaxPrefixBytes)
	}
	return nil
}

// paragraphs is a flag whose texts are joined, as those of `git commit -m` are. An empty one adds nothing.
type paragraphs struct{ value *string }

func (p paragraphs) String() string { return *p.value }
func (p paragraphs) Type() string   { return "string" }

func (p paragraphs) Set(paragraph string) error {
	*p.value = strings.TrimSpace(*p.value + "\n\n" + text.Printable(paragraph))
	if len(*p.value) > pipeline.MaxTaskBytes {
		return fmt.Errorf("it must be no longer than %s", text.Size(pipeline.MaxTaskBytes))
	}
	return nil
}

// shellCommands is a flag that may be given several times.
type shellCommands struct{ value *[]string }

func (c shellCommands) String() string { return strings.Join(*c.value, "; ") }
func (c shellCommands) Type() string   { return "stringArray" }

func (c shellCommands) Set(command string) error {
	if strings.TrimSpace(command) == "" {
		return errors.New("it is empty, and would always pass")
	}
	*c.value = append(*c.value, command)
	return nil
}

// addTaskFlags adds the flags of the commands that drive a task.
func addTaskFlags(command *cobra.Command, flags *run.FlagsGiven) {
	command.Flags().BoolVar(&flags.IgnoreRed, "ignore-red", false, "let a check that fails on the base gate nothing")
	command.MarkFlagsMutuallyExclusive("red-ok", "ignore-red")
	command.Flags().Var(prefix{&flags.CommitPrefix}, "commit-prefix", "begin the subject of each commit with `TEXT`")
}

// addLoopFlags adds the flags of every command that drives the review loop.
func addLoopFlags(command *cobra.Command, flags *run.FlagsGiven) {
	command.Flags().Var(shellCommands{&flags.Checks}, "check", "run `CMD` in place of the project's checks; may be repeated")
	command.Flags().Var(count{&flags.Rounds, config.MaxRounds}, "rounds", "allow `N` rounds of review; on resume, N more")
	command.Flags().Var(dollars{&flags.Budget}, "budget", "make no call once the run has spent `USD` in all")
	command.Flags().Var(count{&flags.MaxCalls, config.MaxCalls}, "max-calls", "make no more than `N` agent calls in the whole run")
	command.Flags().BoolVar(&flags.KeepRounds, "keep-rounds", false, "keep each round's review files in the run's directory")
	command.Flags().SortFlags = false
}

// refuseEmpty keeps an unset shell variable from passing for a flag that was left out.
func refuseEmpty(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, _ []string) error {
		for _, name := range names {
			if flag := command.Flags().Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				return fmt.Errorf("--%s is empty", name)
			}
		}
		return nil
	}
}

// runArgument is the RUN that was named, or "" for the default.
func runArgument(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// completeRun offers the repository's run ids, with their titles.
func (a *app) completeRun(command *cobra.Command, args []string, prefix string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 || a.locate() != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if project, err := pipeline.Open(command.Context(), a.dir, a.config); err == nil {
		entries, _ := project.Store.All(func(r run.Run) bool { return strings.HasPrefix(r.ID(), prefix) })
		for _, entry := range entries {
			story := entry.Result()
			ids = append(ids, cobra.CompletionWithDesc(story.ID, string(story.Outcome)+": "+text.Line(story.Title, 60)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func anyRun(run.Run) bool { return true }
