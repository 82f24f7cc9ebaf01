package run

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/triage"
)

// maxFollowed is how many earlier tasks a follow-up is told of, beside the first.
const maxFollowed = 4

// Follows has the merged runs that lead up to this one, oldest first.
func (r Run) Follows() []protocol.EarlierRun { return slices.Clone(r.s.Follows) }

// FollowUp is the order for a request on a task that is merged. It keeps the flags of the first, but plans no review or approval.
func (r Run) FollowUp(request Request) (order TaskOrder, flags FlagsGiven, err error) {
	s := r.s
	chain := append(r.Follows(), protocol.EarlierRun{ID: s.ID, Task: s.Task, Revisions: s.Revisions, Decisions: s.Decisions})
	order = TaskOrder{Text: request.Text, Into: s.Into, Follows: slices.Delete(chain, 1, max(1, len(chain)-maxFollowed))}
	order.Request = &request
	order.NoMerge = s.Build.NoMerge || s.Delivery.NoMerge
	if s.Build.Planner == PlannerNever {
		order.Planner = PlannerNever
	}
	var ids []string
	for _, id := range request.Fix {
		at := s.issueAt(id)
		if err := s.isListed(id, at); err != nil {
			return order, flags, err
		}
		carried, err := triage.Decide(s.Issues[at], issue.Decision{Action: issue.Fix})
		if err != nil {
			return order, flags, err
		}
		// The new run numbers its own issues and findings.
		carried.ID = strconv.Itoa(len(order.Issues) + 1)
		carried.Round = 0
		carried.Findings = []issue.Finding{}
		order.Issues = append(order.Issues, carried)
		ids = append(ids, s.Issues[at].ID)
	}
	if len(ids) > 0 {
		// A task is the user's own word, so it may not quote a reviewer. The decisions say what the issues are.
		order.Text = fmt.Sprintf("Fix issue %s of run %s", strings.Join(ids, ", "), s.ID)
	}
	return order, FlagsGiven{Flags: s.Flags, KeepRounds: s.KeepRounds}, nil
}
