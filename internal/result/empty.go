package result

import (
	"maps"
	"slices"
	"time"

	"twofold/internal/issue"
	"twofold/internal/text"
)

// OfEmptyReview is what --allow-empty gives where reviewers would be shown nothing. No run is stored, so it has no id.
// leftOut has the reason for each changed file.
func OfEmptyReview(title, base string, leftOut map[string]string, at time.Time) Result {
	reason := "There is nothing to review, so nobody has signed off."
	if len(leftOut) > 0 {
		reason = "There is nothing that a reviewer can read, so nobody has signed off on " + text.Count(len(leftOut), "changed file") + "."
	}
	return Result{
		Version: Version, Kind: KindReview, Outcome: Clean, Reason: reason, Title: title, Base: base, Started: at, Updated: at,
		NotReviewed: append([]string{}, slices.Sorted(maps.Keys(leftOut))...), NotReviewedWhy: leftOut,
		Reviewers: []string{}, Issues: []issue.Issue{}, Calls: []Call{},
	}
}
