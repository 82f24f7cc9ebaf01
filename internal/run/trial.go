package run

import "twofold/internal/git"

// Trial is a clean merge of a moved base into the run's branch, made only so that the merged tree can be checked.
// If nothing is committed on it, the merge that delivers the change has the same tree and takes its place, and it enters no history.
type Trial struct {
	Commit git.ID `json:"commit,omitempty"`
	// Own is the run's head before it.
	Own git.ID `json:"own,omitempty"`
	// Merge is set once the commit that takes its place has been made.
	Merge git.ID `json:"merge,omitempty"`
}

// Trial is empty unless the head is one.
func (r Run) Trial() Trial {
	if r.s.Trial.Commit != r.Head() {
		return Trial{}
	}
	return r.s.Trial
}

// TrialToBeReplaced names the commit that is to land in the trial's place.
type TrialToBeReplaced struct{ Merge git.ID }

func (c TrialToBeReplaced) applyTo(s *state) error {
	s.Trial.Merge = c.Merge
	return nil
}

// TrialReplaced makes that commit the head, once it has landed. Whatever was said of the trial holds for it, since their trees are the same.
type TrialReplaced struct{}

func (TrialReplaced) applyTo(s *state) error {
	trial := Run{s}.Trial()
	if s.Step != StepDeliver || trial.Merge == "" {
		return impossible("replace a merge that was no trial")
	}
	for _, said := range []*git.ID{&s.Worktrees[0].Head, &s.Loop.Reviewed, &s.Gate.CheckedAt, &s.Detection.At} {
		if *said == trial.Commit {
			*said = trial.Merge
		}
	}
	s.Trial = Trial{}
	return nil
}
