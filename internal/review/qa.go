package review

import (
	"context"
	"strings"

	"twofold/internal/calls"
	"twofold/internal/change"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/text"
)

// qaDiffBytes is how much of the diff QA is handed. It can read the rest itself.
const qaDiffBytes = 200 << 10

// prepareForQA leaves QA what the checks had: the commit, and what copy and setup make for it.
func (r *round) prepareForQA(ctx context.Context) error {
	if !r.opening.HasChecks() {
		if err := r.in.Sweep(ctx); err != nil {
			return err
		}
	}
	return r.in.Prepare(ctx)
}

// qa has the whole change judged against the task.
func (r *round) qa(ctx context.Context) error {
	diff, omitted := r.whole.Excerpt(qaDiffBytes, func(string) bool { return true })
	data := prompt.QA{
		Setting: r.Agents.Setting(ctx, r.kind, r.whole.Files), Base: string(r.opening.Base()), Diff: change.Numbered(diff),
		Omitted: omitted, LeftOut: r.whole.Reasons(),
	}
	for _, check := range r.opening.Gate().Checks {
		if check.Passed {
			data.Checks = append(data.Checks, check.Command)
		}
	}
	data.Unchecked = r.opening.Result().NotChecked
	if earlier := r.opening.Gate().QA; earlier != nil {
		data.Earlier = earlier.Issues
	}
	answer, err := r.Agents.QA(ctx, calls.Question{
		Key: r.key("qa", nil), Label: "qa", Role: protocol.RoleQA, Seat: r.settings.Roles.QA, In: r.reading, Prompt: prompt.Render(data),
	})
	r.qaAnswer = &answer
	return err
}

func (r *round) tellOfQA() {
	switch answer := r.qaAnswer; {
	case answer == nil:
	case answer.Status != protocol.Pass:
		r.Journal.Say("QA failed the change: " + answer.Summary)
	case len(answer.Issues) > 0:
		r.Journal.WarnUntil(run.WhenJudgedAgain, "QA passed the change, yet listed: "+text.Line(strings.Join(answer.Issues, "; "), 1000))
	}
}
