package result

import (
	"maps"
	"slices"
	"time"

	"twofold/internal/issue"
	"twofold/internal/text"
)

// OfEmptyReview is what --allow-empty gives where reviewers would be shown nothing.
// leftOut has the reason for each changed file.
func OfEmptyReview(title, base string, leftOut map[string]string, at time.Time) Result {
	reason := "There is nothing to review, so nobody has signed off."
	if len(leftOut) > 0 {
		reason = "There is nothing that a reviewer can read, so nobody has signed off on " + text.Count(len(leftOut), "changed file") + "."
	}
	story := WithoutRun(KindReview, title, at)
	story.Outcome = Clean
	story.Reason = reason
	story.Base = base
	story.NotReviewed = slices.AppendSeq(story.NotReviewed, maps.Keys(leftOut))
	slices.Sort(story.NotReviewed)
	story.NotReviewedWhy = leftOut
	return story
}

// WithoutRun is the start of a result for which no run is stored, and which so has no id.
func WithoutRun(kind Kind, title string, at time.Time) Result {
	return Result{
		Version: Version, Kind: kind, Title: title, Started: at, Updated: at,
		Reviewers: []string{}, NotReviewed: []string{}, Issues: []issue.Issue{}, Calls: []Call{},
	}
}
