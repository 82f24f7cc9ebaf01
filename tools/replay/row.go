package main

import (
	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// status is how far a commit has come.
type status string

const (
	statusReviewFailed status = "review-failed"
	statusReviewed     status = "reviewed"
	statusJudgeFailed  status = "judge-failed"
	statusJudged       status = "judged"
)

// fate is what a review did with a known bug.
type fate string

const (
	// fateRaised is a bug that would be fixed or put to a person.
	fateRaised fate = "raised"
	// fateNoted is one that was only listed, as informational or deferred.
	fateNoted     fate = "only-noted"
	fateWithdrawn fate = "withdrawn"
	fateMissed    fate = "missed"
)

// row is all that was measured of one commit.
type row struct {
	commit
	Folder string       `json:"folder"`
	Status status       `json:"status"`
	Error  *fault.Error `json:"error,omitempty"`
	// Bug is set for a bug commit that has been judged.
	Bug        fate           `json:"bug,omitempty"`
	Effort     effort         `json:"effort,omitzero"`
	JudgeUsage protocol.Usage `json:"judge_usage,omitzero"`
	Issues     []ratedIssue   `json:"issues,omitzero"`
}

// effort is how much reviews found, and what that took.
type effort struct {
	Findings    int            `json:"findings"`
	Issues      int            `json:"issues"`
	Calls       int            `json:"calls"`
	PromptBytes int64          `json:"prompt_bytes"`
	Usage       protocol.Usage `json:"usage"`
}

// ratedIssue is an issue as the reviewers rated it, and as the judge did if it was asked.
type ratedIssue struct {
	ID       string            `json:"id"`
	Title    string            `json:"title"`
	State    issue.State       `json:"state"`
	Severity protocol.Severity `json:"severity"`
	Verdict  verdict           `json:"verdict,omitzero"`
}

func isFixedOrAsked(state issue.State) bool {
	return state == issue.Open || state == issue.NeedsDecision
}

func unreviewedRow(c commit, err error) row {
	return row{commit: c, Folder: c.folder(), Status: statusReviewFailed, Error: fault.From(err)}
}

func reviewedRow(c commit, finished review) row {
	r := row{commit: c, Folder: c.folder(), Status: statusReviewed, Issues: []ratedIssue{}}
	r.Effort = effort{Issues: len(finished.Issues), Calls: len(finished.Calls), PromptBytes: finished.promptBytes, Usage: finished.Usage}
	for _, one := range finished.Issues {
		r.Effort.Findings += len(one.Findings)
		r.Issues = append(r.Issues, ratedIssue{ID: one.ID, Title: one.Title, State: one.State, Severity: one.Severity})
	}
	return r
}

func (r row) withJudgement(judged judgement, err error) row {
	r.JudgeUsage = judged.usage
	if err != nil {
		r.Status = statusJudgeFailed
		r.Error = fault.From(err)
		return r
	}
	r.Status = statusJudged
	for index, one := range r.Issues {
		r.Issues[index].Verdict = judged.verdicts[one.ID]
	}
	if r.Kind == kindBug {
		r.Bug = r.fateOfBug()
	}
	return r
}

// fateOfBug goes by the matching issue that came furthest.
func (r row) fateOfBug() fate {
	best := fateMissed
	for _, one := range r.Issues {
		switch {
		case !one.Verdict.SameBug:
		case isFixedOrAsked(one.State):
			return fateRaised
		case one.State != issue.Withdrawn:
			best = fateNoted
		case best == fateMissed:
			best = fateWithdrawn
		}
	}
	return best
}

func (r row) count(state issue.State) (n int) {
	for _, one := range r.Issues {
		if one.State == state {
			n++
		}
	}
	return n
}
