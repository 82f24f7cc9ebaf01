package result

// Outcome is how a run ended, or that it has not.
type Outcome string

// The outcomes.
const (
	Running       Outcome = "running"
	Clean         Outcome = "clean"
	Findings      Outcome = "findings"
	Forced        Outcome = "forced"
	NeedsDecision Outcome = "needs-decision"
	NoSkill       Outcome = "no-skill"
	Budget        Outcome = "budget"
	MergeConflict Outcome = "merge-conflict"
	MaxRounds     Outcome = "max-rounds"
	QAFailed      Outcome = "qa-failed"
	Failed        Outcome = "failed"
	Interrupted   Outcome = "interrupted"
)

// The exit codes.
const (
	ExitOK          = 0
	ExitFailed      = 1
	ExitUsage       = 2
	ExitNeedsPerson = 3
	ExitNotClean    = 4
	ExitInterrupted = 130
)

// ExitCode is the status of the command that brought a run to this outcome.
func (o Outcome) ExitCode() int {
	switch o {
	case Clean, Forced:
		return ExitOK
	case NeedsDecision, NoSkill, Budget, MergeConflict:
		return ExitNeedsPerson
	case Findings, MaxRounds, QAFailed:
		return ExitNotClean
	case Interrupted:
		return ExitInterrupted
	default:
		return ExitFailed
	}
}

// Finished says that resuming would only repeat the result.
func (o Outcome) Finished() bool { return o == Clean || o == Findings || o == Forced }

// Known says that the outcome is one of those above.
func (o Outcome) Known() bool { return o == Running || o == Failed || o.ExitCode() != ExitFailed }
