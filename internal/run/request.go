package run

import (
	"slices"

	"twofold/internal/fault"
	"twofold/internal/result"
)

// Request is what `twofold revise` asks for: a Text, the fix of some issues, or what was said on the pull request.
type Request struct {
	Text   string   `json:"text,omitempty"`
	Fix    []string `json:"fix,omitempty"`
	FromPR bool     `json:"from_pr,omitempty"`
}

// IsUnderWay says that the run has this very request already, and was cut off before it could answer it.
// The same command again then goes on, and adds nothing.
func (r Run) IsUnderWay(request Request) bool {
	open := r.s.OpenRequest
	return open != nil && open.Text == request.Text && open.FromPR == request.FromPR && slices.Equal(open.Fix, request.Fix)
}

// WasCutOff says that the run has stopped with no result or question that a person could reply to.
func (r Run) WasCutOff() bool {
	s := r.s
	isBlocked := s.Error != nil && s.Error.Kind == fault.Blocked
	return s.Outcome == result.Interrupted || s.Outcome == result.Budget || s.Outcome == result.Failed && !isBlocked
}
