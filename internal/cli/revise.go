package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
)

// revision is the command line of `twofold revise`.
type revision struct {
	run.Request
	runID, file string
}

func (a *app) reviseCommand() *cobra.Command {
	var asked revision
	var with pipeline.Resumption
	command := &cobra.Command{
		Use:   "revise [RUN] TEXT",
		Short: "Answer a coder, change the plan, or ask for more",
		Long: "Tell a run something, and go on with it. A plan that waits is made again, and a blocked\n" +
			"coder gets its answer. Otherwise a task is amended, and only what is new is reviewed.\n" +
			"A merged task gets a follow-up, and a review's fixer an instruction.",
		Example:           "  twofold revise \"Also accept a file name\"\n  twofold revise 3fa9 -f notes.md\n  twofold revise --fix 2 5\n  twofold revise --from-pr",
		ValidArgsFunction: a.completeRun,
		Args: cobra.MatchAll(refuseEmpty("file"), func(command *cobra.Command, args []string) error {
			if len(with.Trust) > 0 && !asked.FromPR {
				return errors.New("--trust is for what is written on a pull request: add --from-pr")
			}
			return asked.take(args, command.Flags().Changed("fix"))
		}),
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, _ []string) error {
			if err := a.readRevision(project, &asked); err != nil {
				return err
			}
			return a.attend(ctx, project, reviser(ctx, asked.runID, asked.Request, with, asked.file == "" || asked.file == "-"))
		}),
	}
	command.Flags().VarP(oneFile{&asked.file}, "file", "f", "read the text from `FILE`, or from stdin if that is -")
	command.Flags().StringSliceVar(&asked.Fix, "fix", nil, "have the listed `ISSUE` fixed, even a minor one; more may follow")
	command.Flags().BoolVar(&asked.FromPR, "from-pr", false, "take the new comments and the failed CI jobs of the run's pull request")
	addTrustFlag(command, &with.Trust)
	command.MarkFlagsMutuallyExclusive("file", "fix", "from-pr")
	addResumeFlags(command, &with)
	return command
}

// take sorts the arguments into the run, the text and further issues.
func (r *revision) take(args []string, fixes bool) error {
	switch {
	case fixes:
		for _, arg := range args {
			if issueNumber.MatchString(arg) {
				r.Fix = append(r.Fix, arg)
			}
		}
		args = slices.DeleteFunc(slices.Clone(args), issueNumber.MatchString)
	case r.FromPR:
	case r.file == "" && len(args) == 0:
		return errors.New("say what is to change: give TEXT, -f FILE, --fix ISSUE or --from-pr")
	case r.file == "":
		r.Text = args[len(args)-1]
		args = args[:len(args)-1]
	}
	switch {
	case fixes && len(r.Fix) == 0:
		return errors.New("--fix names no issue")
	case len(args) > 1 || len(args) == 1 && (args[0] == "" || strings.ContainsAny(args[0], " \n")):
		return errors.New("give at most one RUN, and then one of TEXT in quotes, -f FILE, --fix ISSUE and --from-pr")
	}
	for i, id := range r.Fix {
		r.Fix[i] = strings.TrimPrefix(strings.TrimSpace(id), "#")
	}
	slices.Sort(r.Fix)
	r.Fix = slices.Compact(r.Fix)
	r.runID = runArgument(args)
	return nil
}

func (a *app) readRevision(project pipeline.Project, asked *revision) (err error) {
	if asked.file != "" {
		asked.Text, err = a.readInput("revision", asked.file)
	}
	asked.Text = strings.TrimSpace(text.Decode([]byte(asked.Text)))
	// Four characters of an id are unlikely to be meant as a word.
	id, notRun := project.Store.Match(asked.Text)
	switch {
	case err != nil || len(asked.Fix) > 0 || asked.FromPR:
		return err
	case asked.Text == "":
		return fault.New(fault.Usage, "the revision is empty", "say what is to change; `twofold resume` goes on without one")
	case len(asked.Text) > pipeline.MaxTaskBytes:
		return fault.New(fault.Usage, "the revision is larger than the limit of "+text.Size(pipeline.MaxTaskBytes), longInputCure)
	case notRun == nil && asked.runID == "" && asked.file == "" && len(asked.Text) >= 4:
		return fault.New(fault.Usage, asked.Text+" names a run, and no text follows it", fmt.Sprintf("twofold revise %s \"TEXT\"", id))
	}
	return nil
}

// reviser stores a text that no run takes, if it is in no file of the user's.
func reviser(ctx context.Context, runID string, request run.Request, with pipeline.Resumption, keepText bool) driver {
	return func(project pipeline.Project) (result.Result, error) {
		story, err := project.Revise(ctx, runID, request, with)
		if err == nil || !keepText || request.Text == "" {
			return story, err
		}
		problem := fault.From(err)
		if file, unkept := project.Store.KeepUnsent(request.Text); unkept == nil {
			problem.Cure += "\nyour text is kept, for -f, in " + file
		}
		return story, problem
	}
}
