package run

import (
	"fmt"
	"slices"

	"twofold/internal/issue"
)

// Expiry is what makes a note untrue. The zero value is nothing.
type Expiry string

// The expiries.
const (
	WhenResumed      Expiry = "resumed"
	WhenReconfigured Expiry = "reconfigured"
	WhenJudgedAgain  Expiry = "judged"
	WhenPlannedAgain Expiry = "planned"
	WhenReopened     Expiry = "reopened"
)

// Noted adds a line to the closing summary, once.
type Noted struct {
	Line  string
	Until Expiry
}

func (c Noted) applyTo(s *state) error {
	if !slices.Contains(s.Notes, c.Line) {
		s.Notes = append(s.Notes, c.Line)
	}
	if c.Until == "" {
		return nil
	}
	if s.Expiries == nil {
		s.Expiries = map[string]Expiry{}
	}
	s.Expiries[c.Line] = c.Until
	return nil
}

// HasNote says whether the summary already has this line.
func (r Run) HasNote(line string) bool { return slices.Contains(r.s.Notes, line) }

func (s *state) expire(happened Expiry) {
	for line, until := range s.Expiries {
		if until == happened {
			s.Notes = slices.DeleteFunc(s.Notes, func(note string) bool { return note == line })
			delete(s.Expiries, line)
		}
	}
}

// notes are the stored ones, and those that follow from the run as it now stands.
func (s *state) notes() []string {
	notes := slices.Concat(s.Notes, s.standingNotes())
	for _, one := range s.Issues {
		line := fmt.Sprintf("Issue %s was dismissed, but the edits that were made for it stay in the change.", one.ID)
		if one.State == issue.Dismissed && one.Edited && !slices.Contains(notes, line) {
			notes = append(notes, line)
		}
	}
	return notes
}
