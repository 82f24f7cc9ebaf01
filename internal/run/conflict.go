package run

// Clash is the files in which two changes meet.
type Clash struct {
	Files []string `json:"files"`
	// Marked lists those of Files in which git wrote conflict markers.
	Marked []string `json:"marked,omitempty"`
}

// Conflict is a merge that waits in a worktree for a fixer.
type Conflict struct {
	// Key names the fixer's call, together with Attempt.
	Key     string `json:"key"`
	Attempt int    `json:"attempt,omitempty"`
	Clash
}

// ConflictStands counts a try that left the conflict with this key unresolved.
type ConflictStands struct{ Key string }

func (c ConflictStands) applyTo(s *state) error {
	conflicts := []*Conflict{s.Delivery.Conflict}
	if s.Build != nil {
		for _, subtask := range s.Build.Subtasks {
			conflicts = append(conflicts, subtask.Conflict)
		}
	}
	for _, conflict := range conflicts {
		if conflict != nil && conflict.Key == c.Key {
			conflict.Attempt++
			return nil
		}
	}
	return impossible("resolve the unknown conflict " + c.Key)
}
