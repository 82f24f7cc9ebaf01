package run

import (
	"slices"

	"twofold/internal/config"
	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/text"
)

// Detection is what the run's commits show of its projects. The commands are empty where the checks are configured.
type Detection struct {
	// At is the head that it was made for, once the change is being judged.
	At git.ID `json:"at,omitempty"`
	// Manifests lists every one that the run has changed, even if a later commit has put it back.
	Manifests []string `json:"manifests,omitempty"`
	// Origin and Head have the commands of the projects that the change can affect, before the run's edits and after them.
	Origin project.Commands `json:"origin,omitzero"`
	Head   project.Commands `json:"head,omitzero"`
	// Possible has those of every project. IsNested says that some of its checks run only for some changes.
	Possible project.Commands `json:"possible,omitzero"`
	IsNested bool             `json:"nested,omitempty"`
	// Spare is the setup of projects that a coder may turn out to need, where no plan names its files.
	Spare []string `json:"spare,omitempty"`
	// Unchecked lists the changed source files that no check covers.
	Unchecked []string `json:"unchecked,omitempty"`
}

// Detection is the last one that was made.
func (r Run) Detection() Detection { return r.s.Detection }

// Detects says that the run's commands depend on what it changes.
func (r Run) Detects() bool { return r.s.detects() }

func (s *state) detects() bool {
	return s.subject() != ReadOnlyReview && (s.Config.Checks == nil || len(s.Config.Relock) > 0)
}

func (s *state) detectionDue() bool {
	return s.detects() && s.Step == StepJudge && s.Detection.At != s.head()
}

// Detected gives the run the commands for its change as that now stands.
type Detected Detection

func (c Detected) applyTo(s *state) error {
	before := s.commands()
	s.Detection = Detection(c)
	if s.Step == StepJudge {
		s.Detection.At = s.head()
	}
	// A relock that had failed must not stay on record once its project is gone.
	lostRelock := len(before.Relock) > 0 && len(s.commands().Relock) == 0
	if lostRelock || !slices.Equal(before.Checks, s.commands().Checks) {
		s.forgetChecks()
	}
	return nil
}

// Commands are those for the run's head: what the flags say, or else the config, or else detection.
func (r Run) Commands() project.Commands { return r.s.commands() }

// CommandsAt differs from Commands only before the run's edits, where a project may be missing or of another kind.
func (r Run) CommandsAt(commit git.ID) project.Commands {
	if commit == r.Origin() {
		return r.s.over(r.s.Detection.Origin)
	}
	return r.s.commands()
}

// PossibleCommands are those that some change would call for.
func (r Run) PossibleCommands() project.Commands { return r.s.over(r.s.Detection.Possible) }

// SpareSetup is what a coder's worktree may try beside its setup.
func (r Run) SpareSetup() []string {
	if r.s.Config.Setup != nil {
		return nil
	}
	return r.s.Detection.Spare
}

func (s *state) commands() project.Commands {
	commands := s.over(s.Detection.Head)
	if len(s.Detection.Manifests) == 0 {
		commands.Relock = nil
	}
	return commands
}

// over lays what the user has said over what was detected.
func (s *state) over(detected project.Commands) project.Commands {
	if s.subject() == ReadOnlyReview {
		return project.Commands{}
	}
	return project.Commands{
		Checks: firstGiven(s.Flags.Checks, s.Config.Checks, detected.Checks),
		Setup:  firstGiven(s.Config.Setup, detected.Setup),
		Relock: firstGiven(s.Config.Relock, detected.Relock),
	}
}

// firstGiven takes an empty list for one that was given: it means none.
func firstGiven(lists ...[]string) []string {
	for _, list := range lists {
		if list != nil {
			return list
		}
	}
	return nil
}

func (s *state) checksAreDetected() bool { return s.Flags.Checks == nil && s.Config.Checks == nil }

// NoChecks is said of a task that has none.
const NoChecks = "There are no checks, so Twofold runs no test of this change. Set `checks` in " + config.FileName + "."

// unchecked is empty where the user has chosen the checks, since nothing tells what those cover.
func (s *state) unchecked() []string {
	isUntouchedReview := s.subject() != Task && s.head() == s.Target.Snapshot
	if !s.checksAreDetected() || isUntouchedReview {
		return nil
	}
	return s.Detection.Unchecked
}

// standingNotes follow from the change as it is now, so they are not stored.
func (s *state) standingNotes() (notes []string) {
	hasNoChecks := s.subject() == Task && len(s.over(s.Detection.Possible).Checks) == 0
	if hasNoChecks && !slices.Contains(s.Notes, NoChecks) {
		notes = append(notes, NoChecks)
	}
	switch unchecked := s.unchecked(); {
	case len(unchecked) > 0:
		notes = append(notes, "No check covers "+text.List(unchecked)+".")
	case s.subject() == Task && s.passed() && !hasNoChecks && len(s.commands().Checks) == 0:
		notes = append(notes, "The change is outside every project that has a check, so none was run.")
	}
	if added := s.Loop.NewPackages; len(added) > 0 {
		notes = append(notes, "New in the lock files: "+text.List(added)+".")
	}
	return notes
}
