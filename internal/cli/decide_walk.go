package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/report"
	"twofold/internal/result"
	"twofold/internal/text"
)

const maxRefusalBytes = 1000

// showAllQuestions is `decide` with no run named.
func (a *app) showAllQuestions(ctx context.Context, project pipeline.Project) error {
	newest, questions, err := project.Questions(ctx, "")
	if err != nil {
		return err
	}
	waiting, err := project.Waiting()
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(waiting), func(one result.Result) bool { return one.ID == newest.ID })
	switch {
	case len(others) == 0:
		return a.showQuestions(ctx, project, newest.ID)
	case a.json:
		return a.printAllQuestions(ctx, project, questionsJSON{newest, questions}, others)
	case a.canAsk() && len(waiting) > 1:
		return a.walk(ctx, project, waiting)
	}
	for index, story := range waiting {
		if index > 0 {
			a.say("")
		}
		if err := a.showQuestions(ctx, project, story.ID); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) printAllQuestions(ctx context.Context, project pipeline.Project, newest questionsJSON, others []result.Result) error {
	all := struct {
		questionsJSON
		Others []questionsJSON `json:"others"`
	}{questionsJSON: newest}
	for _, other := range others {
		story, questions, err := project.Questions(ctx, other.ID)
		if err != nil {
			return err
		}
		all.Others = append(all.Others, questionsJSON{story, questions})
	}
	return printJSON(a.terminal.Out, all)
}

// walk asks about every run before any goes on, so that the person never waits between questions.
// It then does the same for the runs that stop again.
func (a *app) walk(ctx context.Context, project pipeline.Project, runs []result.Result) error {
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	isLeft := map[string]bool{}
	var anyWentOn bool
	for ctx.Err() == nil {
		answered, err := a.askEach(ctx, project, runs, isLeft)
		if err != nil {
			// The answered runs are still tried. They refuse at once, and keep what was typed for them.
			interrupt()
		}
		if err != nil && !errors.Is(err, context.Canceled) {
			a.remark("warning: the asking has stopped: " + err.Error())
		}
		if len(answered) == 0 {
			break
		}
		anyWentOn = true
		for _, ended := range a.goOnWithAll(ctx, project, answered) {
			runs[slices.IndexFunc(runs, func(one result.Result) bool { return one.ID == ended.ID })] = ended.Result
			if ended.Refusal != nil {
				isLeft[ended.ID] = true
				a.remarkOnRefusal(ctx, ended)
			}
		}
	}
	if !anyWentOn {
		return report.Digest(a.terminal.Out, runs)
	}
	err := a.concludeQueue(runs)
	if ctx.Err() != nil {
		a.exitCode = result.ExitInterrupted
	}
	return err
}

// remarkOnRefusal says nothing of a run that Ctrl-C merely kept from going on: the digest has its next command.
func (a *app) remarkOnRefusal(ctx context.Context, ended pipeline.WentOn) {
	refusal := ended.Refusal
	if ctx.Err() != nil && refusal.Kind != fault.Interrupted {
		return
	}
	a.remark("warning: run " + ended.ID + " did not go on: " + text.Line(refusal.Message, maxRefusalBytes))
	for cure := range strings.SplitSeq(refusal.Cure, "\n") {
		a.remark("  cure: " + cure)
	}
}

// askEach asks about each run that waits and has not been left, and keeps runs and isLeft up to date.
func (a *app) askEach(ctx context.Context, project pipeline.Project, runs []result.Result, isLeft map[string]bool) (answered []pipeline.Answered, err error) {
	defer func() { a.terminal.Banner = "" }()
	for index, story := range runs {
		if isLeft[story.ID] || !project.IsWaiting(story.ID) {
			continue
		}
		a.terminal.Banner = fmt.Sprintf("Run %d of %d · %s · %s", index+1, len(runs), story.ID, story.Title)
		story, next, err := a.putToPerson(ctx, project, story)
		if err != nil && !errors.Is(err, context.Canceled) {
			return answered, err
		}
		runs[index] = story
		isLeft[story.ID] = next == nil
		if next != nil {
			answered = append(answered, pipeline.Answered{Run: story, GoOn: next})
		}
		if err != nil {
			return answered, err
		}
	}
	return answered, nil
}

func (a *app) goOnWithAll(ctx context.Context, project pipeline.Project, answered []pipeline.Answered) []pipeline.WentOn {
	titles := make([]string, len(answered))
	for index, one := range answered {
		titles[index] = one.Run.Title
	}
	sinkFor, stop := a.showQueue(titles)
	defer stop()
	return project.GoOnWithAll(ctx, answered, sinkFor)
}
