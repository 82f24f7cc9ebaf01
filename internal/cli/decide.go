package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/issue"
	"twofold/internal/pipeline"
	"twofold/internal/report"
	"twofold/internal/result"
)

// issueNumber is too short to be meant as the start of a run's id.
var issueNumber = regexp.MustCompile(`^#?\d{1,3}$`)

func (a *app) decideCommand() *cobra.Command {
	var decision issue.Decision
	var dismiss bool
	var instructionFile string
	command := &cobra.Command{
		Use:   "decide [[RUN] ISSUE]",
		Short: "Settle what the two sides disagree on",
		Long: "With no issue, show each open question with both positions and the code.\n" +
			"In a terminal the run goes on once every question is decided. Without one,\n" +
			"decide only records, and `twofold resume` goes on. Any listed issue can be dismissed,\n" +
			"after a finished review too. With no RUN, take every run of the checkout that waits.",
		Example:           "  twofold decide\n  twofold decide 2 --take codex\n  twofold decide 3fa9 2 --instruct \"Return an error instead\"",
		ValidArgsFunction: a.completeRun,
		Args: cobra.MatchAll(cobra.MaximumNArgs(2), refuseEmpty("take", "instruct", "instruct-file"), func(_ *cobra.Command, args []string) error {
			switch {
			case decision.Side != "":
				decision.Action = issue.Take
			case decision.Instruction != "" || instructionFile != "":
				decision.Action = issue.Instruct
			case dismiss:
				decision.Action = issue.Dismiss
			case len(args) == 2 || len(args) == 1 && issueNumber.MatchString(args[0]):
				return errors.New("say what is to be done with the issue: --take SIDE, --dismiss or --instruct TEXT")
			}
			if decision.Action != "" && len(args) == 0 {
				return errors.New("name the issue to decide; `twofold decide` lists them")
			}
			return nil
		}),
		RunE: a.changing(func(ctx context.Context, project pipeline.Project, args []string) (err error) {
			if len(args) == 0 {
				return a.showAllQuestions(ctx, project)
			}
			if decision.Action == "" {
				return a.showQuestions(ctx, project, runArgument(args))
			}
			if instructionFile != "" {
				decision.Instruction, err = a.readInput("instruction", instructionFile)
				if err != nil {
					return err
				}
			}
			decision.Instruction = strings.TrimSpace(decision.Instruction)
			return a.decide(ctx, project, runArgument(args[:len(args)-1]), args[len(args)-1], decision)
		}),
	}
	set := command.Flags()
	set.StringVar((*string)(&decision.Side), "take", "", "follow `SIDE` (first, second or an agent's name): fix it its way, or drop it")
	set.BoolVar(&dismiss, "dismiss", false, "drop the issue, and tell later reviews so")
	set.StringVar(&decision.Instruction, "instruct", "", "have it fixed as `TEXT` says")
	set.Var(oneFile{&instructionFile}, "instruct-file", "the same, with the text in `FILE`")
	set.SortFlags = false
	_ = command.RegisterFlagCompletionFunc("take", cobra.FixedCompletions([]string{string(issue.First), string(issue.Second)}, cobra.ShellCompDirectiveNoFileComp))
	command.MarkFlagsMutuallyExclusive("take", "dismiss", "instruct", "instruct-file")
	return command
}

// questionsJSON is the result, with what is still to decide.
type questionsJSON struct {
	result.Result
	Questions []result.Question `json:"questions"`
}

func (a *app) showQuestions(ctx context.Context, project pipeline.Project, runID string) error {
	story, questions, err := project.Questions(ctx, runID)
	switch {
	case err != nil:
		return err
	case a.json:
		return printJSON(a.terminal.Out, questionsJSON{story, questions})
	case len(questions) == 0 && (story.AwaitsApproval() || story.AwaitsAnswer()):
		return a.showWait(ctx, project, story)
	case len(questions) == 0:
		a.say(fmt.Sprintf("Run %s (%s) has no open question.", story.ID, story.Outcome))
		a.sayNext(story)
		return nil
	case !a.canAsk() || story.Outcome == result.Running:
		return report.Questions(a.terminal.Out, story.ID, story.Reviewers, questions)
	}
	story, settled, err := a.ask(ctx, project, story.ID)
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	if !settled {
		a.sayNext(story)
		return err
	}
	return a.attend(ctx, project, resumer(ctx, story.ID, pipeline.Resumption{}))
}

// showWait is for a run that needs a person, though not over an issue.
func (a *app) showWait(ctx context.Context, project pipeline.Project, story result.Result) error {
	story, next, err := a.consult(ctx, project, story)
	switch {
	case err != nil:
		return err
	case next == nil:
		return report.Summary(a.terminal.Out, story)
	}
	return a.attend(ctx, project, next)
}

func (a *app) decide(ctx context.Context, project pipeline.Project, runID, id string, decision issue.Decision) error {
	story, decided, err := project.Decide(ctx, runID, id, decision)
	if err != nil {
		return err
	}
	story, questions, err := project.Questions(ctx, story.ID)
	if err != nil {
		return err
	}
	if a.json {
		return printJSON(a.terminal.Out, questionsJSON{story, questions})
	}
	fate := "will be fixed"
	if decided.State == issue.Dismissed {
		fate = "is dismissed"
	} else if slices.ContainsFunc(questions, func(q result.Question) bool { return q.ID == decided.ID }) {
		fate = "still needs a skill, or --instruct"
	}
	a.say(fmt.Sprintf("Issue %s %s: %s", decided.ID, fate, decided.Title))
	editsStay := decided.State == issue.Dismissed && decided.Edited
	if editsStay {
		a.say(fmt.Sprintf("The edits that were made for it stay in the change. To take them out instead:\n  twofold decide %s %s --instruct 'Undo the edits made for this issue'", story.ID, decided.ID))
	}
	if len(questions) == 0 && !editsStay && a.canAsk() && !story.Outcome.Finished() {
		return a.attend(ctx, project, resumer(ctx, story.ID, pipeline.Resumption{}))
	}
	a.sayNext(story)
	return nil
}

func (a *app) sayNext(story result.Result) {
	if story.Next != "" {
		a.say("Next: " + story.Next)
	}
}
