package deliver

import (
	"fmt"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/message"
	"twofold/internal/report/phrase"
	"twofold/internal/run"
	"twofold/internal/text"
)

// mergeMessage says who signed the change off, and names every file that they were not shown and every check that was ignored.
func mergeMessage(passed run.Run) message.Draft {
	loop := passed.Loop(issue.StageChange)
	told := message.Delivery{
		Branch: string(passed.Branch()), Into: string(passed.Into()), Task: passed.Task(), Verdict: signOff(loop), LeftOut: loop.NotReviewed,
	}
	for _, revision := range passed.SaidRevisions() {
		told.Revisions = append(told.Revisions, revision.Text)
	}
	if past := passed.Delivery().ForcedPast; past != "" {
		told.Verdict = fmt.Sprintf("Merged with --force: the run had not passed (%s).", past)
	}
	for _, check := range passed.Gate().Checks {
		if check.RedBefore {
			told.RedBefore = append(told.RedBefore, check.Command)
		}
	}
	for _, one := range passed.Issues() {
		if one.State == issue.Deferred {
			told.Deferred = append(told.Deferred, phrase.Finding(one.Finding))
		}
	}
	return message.Merge(told)
}

// signOff does not count a round that had nothing for reviewers to read.
func signOff(loop run.Loop) string {
	rounds := text.Count(len(loop.Reviewers), "round")
	var pairs []string
	for _, seats := range slices.Compact(loop.Reviewers) {
		pairs = append(pairs, fmt.Sprintf("%s and %s", seats[0], seats[1]))
	}
	review := "review"
	if loop.IsQuick() {
		review = "quick review"
	}
	return fmt.Sprintf("Passed QA and %s of %s by %s.", rounds, review, strings.Join(pairs, ", then by "))
}
