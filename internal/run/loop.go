package run

import (
	"fmt"
	"maps"
	"slices"

	"twofold/internal/config"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/text"
)

// Scope is what a review loop looks at.
type Scope struct {
	Type protocol.TargetType `json:"type,omitempty"`
	// TypeGiven says that Type does not follow from the files.
	TypeGiven bool `json:"type_given,omitempty"`
	// From is what a review of the whole target compares with: the base, or the empty tree for whole files.
	From  git.ID   `json:"from,omitempty"`
	Whole bool     `json:"whole,omitempty"`
	Paths []string `json:"paths,omitempty"`
}

// Loop is the progress of one review loop.
type Loop struct {
	Scope
	Team   []protocol.Focus `json:"team,omitempty"`
	Rounds int              `json:"rounds"`
	Limit  int              `json:"limit"`
	// Reviewers has the two seats of each round in which reviewers were asked.
	Reviewers [][2]config.Seat `json:"reviewers,omitempty"`
	// Judging is the commit of the round under way.
	Judging git.ID `json:"judging,omitempty"`
	// FoldsCopies is false in a round that the first release began, whose stored answers speak of every copy.
	FoldsCopies bool `json:"folds_copies,omitempty"`
	// Outdated says that a person has asked for more since that round began.
	Outdated bool `json:"outdated,omitempty"`
	// Reported lists the issues that a finished review left standing. They are neither fixed nor waited for until a person decides them.
	Reported []string `json:"reported,omitempty"`
	// Reviewed is the commit that the next round compares with; empty when that is to see everything.
	Reviewed git.ID `json:"reviewed,omitempty"`
	// NotReviewed says why each left-out file was.
	NotReviewed map[string]string `json:"not_reviewed,omitempty"`
	// NewPackages lists what the change adds to the lock files.
	NewPackages []string `json:"new_packages,omitempty"`
	// Proofs holds the attempts of the round under way, by the key of the prover's call.
	Proofs map[string]ProofAttempt `json:"proofs,omitempty"`

	// Fix is the fixer's call that is under way; FixCalls counts those begun.
	Fix      *Fix `json:"fix,omitempty"`
	FixCalls int  `json:"fix_calls,omitempty"`
	// Fixes are the commits that fixed issues, which a later fix may not simply undo.
	Fixes []MadeFix `json:"fixes,omitempty"`
	// Guarded lists the issues whose proofs are on the branch as tests, which no fixer may weaken.
	Guarded []string `json:"guarded,omitempty"`
}

func (l Loop) clone() Loop {
	l.Reviewers = slices.Clone(l.Reviewers)
	l.NotReviewed = maps.Clone(l.NotReviewed)
	l.Proofs = maps.Clone(l.Proofs)
	l.Fix = copyOf(l.Fix)
	l.Fixes = slices.Clone(l.Fixes)
	return l
}

// IsQuick says that the first side was one reviewer in the last round, like the second.
func (l Loop) IsQuick() bool { return slices.Contains(l.Team, protocol.FocusAll) }

func (l *Loop) dropRound() {
	l.Judging = ""
	l.Outdated = false
	l.Proofs = nil
}

// grant lets the loop have at least this many more rounds.
func (l *Loop) grant(rounds int) { l.Limit = max(l.Limit, l.Rounds+rounds) }

// Stage is that of the plan while its review is open, and otherwise that of the change.
func (r Run) Stage() issue.Stage { return r.s.stage() }

func (s *state) stage() issue.Stage {
	if s.Step == StepPlan && s.Build.PlanLoop != nil {
		return issue.StagePlan
	}
	return issue.StageChange
}

// Loop returns the loop of a stage.
func (r Run) Loop(stage issue.Stage) Loop { return r.s.loop(stage).clone() }

func (s *state) loop(stage issue.Stage) *Loop {
	if stage == issue.StagePlan {
		return s.Build.PlanLoop
	}
	return &s.Loop
}

func (s *state) activeLoop() *Loop { return s.loop(s.stage()) }

// worktreeOf names the worktree whose head a stage's loop reviews.
func (s *state) worktreeOf(stage issue.Stage) string {
	if stage == issue.StagePlan {
		return s.planWorktree()
	}
	return s.ID
}

func (s *state) headUnderReview() git.ID {
	worktree, _ := Run{s}.Worktree(s.worktreeOf(s.stage())) // That of a plan which has passed may be gone.
	return worktree.Head
}

// CallKey puts a name in a stage's part of the run's calls.
func CallKey(stage issue.Stage, name string) string {
	if stage == issue.StagePlan {
		return "plan-" + name
	}
	return name
}

// Due is a thing that the review loop does.
type Due int

// What can be due, in the order in which it is looked for.
const (
	DueDropMerge Due = iota
	DueFix
	DueDropRound
	DueRound
	DueRevision
	DueDetection
	DueChecks
	DueNewFix
	DueStop
	DuePass
	DueNewRound
)

// Move is what the review loop does next. Stop is set with DueStop.
type Move struct {
	Due  Due
	Stop *Stop
}

// NextInLoop says what is due in the loop that is under way. hasSkill says whether a skill can guide a substantial fix.
func (r Run) NextInLoop(hasSkill bool) Move { return r.s.nextInLoop(hasSkill) }

func (s *state) nextInLoop(hasSkill bool) Move {
	loop := s.activeLoop()
	open := len(s.pending(issue.Open))
	switch {
	case s.Step == StepJudge && s.Delivery.Conflict != nil:
		return Move{Due: DueDropMerge}
	case loop.Fix != nil:
		return Move{Due: DueFix}
	case loop.Judging != "" && loop.Outdated:
		return Move{Due: DueDropRound}
	case loop.Judging != "":
		return Move{Due: DueRound}
	case s.Step == StepJudge && s.hasUncoded():
		return Move{Due: DueRevision}
	case s.subject() == ReadOnlyReview && loop.Rounds > 0:
		return Move{Due: DuePass}
	case s.detectionDue():
		return Move{Due: DueDetection}
	case s.checksDue():
		return Move{Due: DueChecks}
	case len(s.fixable(hasSkill)) > 0 || len(s.gateReasons()) > 0:
		return Move{Due: DueNewFix}
	case s.undecided() > 0:
		return stop(result.NeedsDecision, undecidedReason(s.undecided()))
	case len(s.red()) > 0:
		return stop(result.QAFailed, "The checks still fail, and no retry is left.")
	case s.qaOpen():
		return stop(result.QAFailed, "QA still fails the change, and no retry is left.")
	case s.signedOff():
		return Move{Due: DuePass}
	case loop.Rounds >= loop.Limit:
		return stop(result.MaxRounds, "The "+string(s.stage())+" is not clean after "+text.Count(loop.Rounds, "round")+".")
	case open > 0:
		return stop(result.NoSkill, fmt.Sprintf("No skill for %s reviews was found, and fixing %s takes one. Add a skill, or say how with `decide --instruct`.",
			loop.Type, text.Count(open, "substantial issue")))
	}
	return Move{Due: DueNewRound}
}

func stop(outcome result.Outcome, reason string) Move {
	return Move{Due: DueStop, Stop: &Stop{Outcome: outcome, Reason: reason}}
}

// signedOff says that the last round was of the head, that QA passed it where there is a task, and that no issue is left.
func (s *state) signedOff() bool {
	qaPassed := !s.hasQA() || s.Gate.QA != nil && s.Gate.QA.Status == protocol.Pass
	unsettled := s.pending(issue.Open, issue.NeedsDecision, issue.FixUnreviewed)
	return s.activeLoop().Reviewed == s.headUnderReview() && qaPassed && len(unsettled) == 0
}

// Passed sends the change to be delivered. Nothing else does so without --force.
type Passed struct{}

func (Passed) applyTo(s *state) error {
	if s.Step != StepJudge || s.nextInLoop(true).Due != DuePass {
		return impossible("deliver a change that has not passed")
	}
	if s.subject() == Review && len(s.commands().Checks) == 0 && s.head() != s.Target.Snapshot {
		if err := (Noted{Line: "There are no checks, so the fixes were reviewed but not tested.", Until: WhenReopened}).applyTo(s); err != nil {
			return err
		}
	}
	return s.moveTo(StepDeliver)
}

// EditedByHand takes in a person's commits, which are judged like any others. Base is a task's base after them.
type EditedByHand struct {
	Stage      issue.Stage
	Head, Base git.ID
}

func (c EditedByHand) applyTo(s *state) error {
	if s.Step == StepCleanUp || s.Step == StepDone {
		return impossible("take in edits after its delivery")
	}
	loop := s.loop(c.Stage)
	loop.dropRound()
	loop.Fix = nil
	loop.grant(1)
	if err := s.setHead(s.worktreeOf(c.Stage), c.Head); err != nil || c.Stage == issue.StagePlan {
		return err
	}
	s.Gate.QAOpen = false
	if c.Base != s.Base {
		s.rebase(c.Base, "")
	}
	if s.passed() && s.Delivery.ForcedPast == "" {
		return s.moveTo(StepJudge)
	}
	return nil
}

func (s *state) rebase(base, reviewed git.ID) {
	s.Base = base
	s.Loop.From = base
	s.Loop.Reviewed = reviewed
	s.forgetBaseline()
}
