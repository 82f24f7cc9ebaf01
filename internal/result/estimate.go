package result

import "twofold/internal/protocol"

// DryRun is what --dry-run prints: what would be worked on, and what its first round would take.
type DryRun struct {
	Version   int                 `json:"version"`
	Kind      Kind                `json:"kind"`
	Title     string              `json:"title"`
	Type      protocol.TargetType `json:"type,omitempty"`
	Base      string              `json:"base"`
	Reviewers []string            `json:"reviewers"`
	// Team is the first side's. It and Files are empty if no reviewer would be called.
	Team        []protocol.Focus `json:"team"`
	Files       []string         `json:"files"`
	NotReviewed []string         `json:"not_reviewed"`
	Recalls     string           `json:"recalls,omitempty"`
	Estimate    Estimate         `json:"estimate"`
	Notes       []string         `json:"notes,omitempty"`
}

// DryRunOf takes the facts of a run that has not begun, with an estimate of nothing.
func DryRunOf(run Result) DryRun {
	return DryRun{
		Version: Version, Kind: run.Kind, Title: run.Title, Type: run.Type, Base: run.Base, Reviewers: run.Reviewers,
		Team: []protocol.Focus{}, Files: []string{}, NotReviewed: run.NotReviewed, Recalls: run.Recalls,
	}
}

// DryQueue is what --dry-run prints for a queue: each task that has no run yet, and their sum.
type DryQueue struct {
	Version  int      `json:"version"`
	Estimate Estimate `json:"estimate"`
	Runs     []DryRun `json:"runs"`
}

// Estimate counts calls, and the tokens in their prompts. What an agent reads and writes by itself cannot be foreseen.
type Estimate struct {
	Calls  int `json:"calls"`
	Tokens int `json:"tokens"`
}

// bytesPerToken is about right for code and for English.
const bytesPerToken = 4

// Add counts one call, whose prompt is made of these texts.
func (e *Estimate) Add(texts ...string) {
	e.Calls++
	for _, text := range texts {
		e.Tokens += (len(text) + bytesPerToken - 1) / bytesPerToken
	}
}
