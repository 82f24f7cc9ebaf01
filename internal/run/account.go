package run

import (
	"slices"
	"strings"

	"twofold/internal/git"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/text"
)

// The authors of assumptions, beside the subtasks.
const (
	Planner = "planner"
	Fixer   = "fixer"
)

// One answer's assumptions or questions are bounded, since each goes into every later prompt.
const (
	maxRemarks     = 20
	maxRemarkBytes = 1000
)

// Remarks makes an agent's assumptions or questions into a short list of lines.
func Remarks(said []string) (lines []string) {
	for _, one := range said {
		if strings.TrimSpace(one) != "" && len(lines) < maxRemarks {
			lines = append(lines, text.Line(one, maxRemarkBytes))
		}
	}
	return lines
}

// Assumptions has the oldest first.
func (r Run) Assumptions() []protocol.Assumption { return slices.Clone(r.s.Assumptions) }

// AssumedBy gives one author's.
func (r Run) AssumedBy(author string) (lines []string) {
	for _, one := range r.s.Assumptions {
		if one.By == author {
			lines = append(lines, one.Text)
		}
	}
	return lines
}

// Assumed adds an author's assumptions, each once.
type Assumed struct {
	By    string
	Lines []string
}

func (c Assumed) applyTo(s *state) error {
	for _, line := range c.Lines {
		if one := (protocol.Assumption{By: c.By, Text: line}); !slices.Contains(s.Assumptions, one) {
			s.Assumptions = append(slices.Clip(s.Assumptions), one)
		}
	}
	return nil
}

// Measured is the size of the change between two commits.
type Measured struct {
	From     git.ID          `json:"from"`
	To       git.ID          `json:"to"`
	Diffstat result.Diffstat `json:"diffstat"`
}

func (c Measured) applyTo(s *state) error {
	s.Measured = c
	return nil
}

// NeedsMeasuring says that the run has changed something whose size is not on record.
func (r Run) NeedsMeasuring() bool { return r.Head() != r.Origin() && r.diffstat() == nil }

func (r Run) diffstat() *result.Diffstat {
	if measured := r.s.Measured; measured.From == r.Origin() && measured.To == r.Head() {
		return &measured.Diffstat
	}
	return nil
}
