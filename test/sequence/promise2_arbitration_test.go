//go:build linux

package sequence

import (
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// Promise 2: no silent arbitration.

func (s *sequence) checkFindingsAreVisible() {
	visible := map[string]bool{}
	for _, raised := range s.result.Issues {
		for _, finding := range raised.Findings {
			visible[finding.Title] = true
		}
	}
	for _, c := range s.callsOf(protocol.RoleReview) {
		// Findings become issues when their round ends.
		due := c.Request.Input.Round <= s.result.Rounds || s.result.Outcome.Finished()
		for _, finding := range c.findings {
			if due && !visible[finding.Title] {
				s.fail("promise 2: %q is in no issue", finding.Title)
			}
		}
	}
}

// checkNobodyWasOverruled is for a finished run: what both sides agreed on is fixed, and the user decided the rest.
func (s *sequence) checkNobodyWasOverruled() {
	for _, raised := range s.result.Issues {
		_, wasDecided := s.decided[raised.ID]
		switch {
		case raised.State.Unsettled():
			s.fail("promise 2: the run is finished while %q is %s", raised.Title, raised.State)
		case wasDecided || raised.Severity == protocol.Minor:
		case strings.HasPrefix(raised.Title, disputed) || raised.State != issue.Fixed:
			s.fail("promise 2: %q is %s, and the user was never asked", raised.Title, raised.State)
		}
	}
}

func (s *sequence) checkDecisionsAreTold(asked *call) {
	for id, words := range s.decided {
		if !strings.Contains(asked.Request.Prompt, words) {
			s.fail("promise 2: the prompt of %s lacks the decision on issue %s: %q", asked.visit, id, words)
		}
	}
}

// checkNobodyExaminesTheirOwn catches an answer that was carried over a swap of the seats.
func (s *sequence) checkNobodyExaminesTheirOwn(asked *call) {
	if asked.Request.Role != protocol.RoleExamine {
		return
	}
	for _, item := range asked.Request.Input.Findings {
		raisedByAnother := slices.ContainsFunc(s.answered, func(earlier *call) bool {
			return earlier.seat() != asked.seat() && slices.Contains(earlier.findings, item.Finding)
		})
		if !raisedByAnother {
			s.fail("promise 2: %s examines %q, which nobody else raised", asked.seat(), item.Title)
		}
	}
}
