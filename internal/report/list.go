package report

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// List writes one line for each run, in the order given, and then what to do about each that is not over.
func List(w io.Writer, runs []result.Result, now time.Time) error {
	var p textPage
	if len(runs) == 0 {
		p.paragraph("No runs yet. Start one with `twofold run TASK` or `twofold review`.")
	}
	p.table([]string{"Run", "Kind", "Outcome", "Age", "Cost", "Title"}, mapped(runs, func(run result.Result) []string {
		return []string{run.ID, string(run.Kind), standing(run), age(run.Started, now), cmp.Or(phrase.BriefCost(run.Usage), "-"), text.Line(run.Title, 60)}
	}))
	p.briefs("Going on", filtered(runs, isRunning))
	p.briefs("Needs you", filtered(runs, needsPerson)) // It comes last, where a long list leaves it in sight.
	return writeString(w, p.String())
}

// standing is the outcome, with what the run waits for where that does not say it.
func standing(run result.Result) string {
	outcome := string(run.Outcome)
	switch {
	case run.AwaitsApproval():
		return outcome + ", plan to approve"
	case run.AwaitsAnswer():
		return outcome + ", needs an answer"
	case run.PR != nil && run.Kind == result.KindReview:
		return fmt.Sprintf("%s, of pull request #%d", outcome, run.PR.Number)
	case run.PR != nil:
		return fmt.Sprintf("%s, %s pull request #%d", outcome, pullState(run), run.PR.Number)
	case run.Kind == result.KindTask && run.Outcome == result.Clean && !run.Merged:
		return outcome + ", unmerged"
	}
	return outcome
}

func age(then, now time.Time) string {
	switch passed := now.Sub(then); {
	case then.IsZero():
		return "-"
	case passed < time.Minute:
		return "now"
	case passed < time.Hour:
		return fmt.Sprintf("%dm", int(passed.Minutes()))
	case passed < 48*time.Hour:
		return fmt.Sprintf("%dh", int(passed.Hours()))
	default:
		return fmt.Sprintf("%dd", int(passed.Hours()/24))
	}
}
