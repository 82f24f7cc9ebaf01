package run

import (
	"encoding/json"
	"fmt"
	"strings"

	"twofold/internal/config"
	"twofold/internal/issue"
)

// Version is the format of state.json. Whatever was released must stay readable: add fields, or fill them in Decode.
const Version = 1

// NewerError says that a later release stored the run.
type NewerError struct{ Version int }

func (e *NewerError) Error() string {
	return fmt.Sprintf("format version %d; this one reads %d", e.Version, Version)
}

// Encode gives the content of state.json.
func (r Run) Encode() ([]byte, error) { return json.Marshal(r.s) }

// Decode reads the state of the run with this id, and refuses one that no run could have come to.
func Decode(id string, raw []byte) (Run, error) {
	s := &state{}
	err := json.Unmarshal(raw, s)
	if s.Version > Version {
		return Run{}, &NewerError{Version: s.Version}
	}
	if err == nil {
		err = s.validate(id)
	}
	if err != nil {
		return Run{}, err
	}
	s.fillDecisions()
	s.fillReviewers()
	s.fillFromWording()
	return Run{s}, nil
}

// fillDecisions lists those of a state that has them only in its issues.
func (s *state) fillDecisions() {
	if len(s.Decisions) > 0 {
		return
	}
	for _, one := range s.Issues {
		if one.Decision != nil {
			s.Decisions = append(s.Decisions, one.Ruling())
		}
	}
}

// fillReviewers takes each round's seats from its calls, for a state that does not list them.
func (s *state) fillReviewers() {
	if len(s.Loop.Reviewers) > 0 {
		return
	}
	for round := 1; round <= min(s.Loop.Rounds, len(s.Calls)); round++ {
		seats := [2]config.Seat(s.Config.Roles.Reviewers)
		for _, call := range s.Calls {
			focus, inRound := strings.CutPrefix(call.Key, fmt.Sprintf("round%d-review-", round))
			side := issue.First
			if strings.HasPrefix(focus, "all-") {
				side = issue.Second
			}
			if inRound && call.Answered {
				seats[side.Index()] = config.Seat(call.Agent)
			}
		}
		s.Loop.Reviewers = append(s.Loop.Reviewers, seats)
	}
}

// fillFromWording finds two facts that the first release stored only in its own words.
func (s *state) fillFromWording() {
	if s.Target != nil && strings.HasPrefix(s.Title, "Review of commit "+s.Target.Snapshot.Short()) {
		s.Target.OfCommit = true
	}
	if s.Error == nil || s.Step != StepCode {
		return
	}
	for i, subtask := range s.Build.Subtasks {
		question, isBlocked := strings.CutPrefix(s.Error.Message, fmt.Sprintf("the coder of %q is blocked: ", subtask.ID))
		if isBlocked && subtask.Question == "" {
			s.Build.Subtasks[i].Question = question
		}
	}
}
