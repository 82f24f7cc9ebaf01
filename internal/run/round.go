package run

import (
	"maps"
	"slices"

	"twofold/internal/config"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/triage"
)

// RoundBegan fixes the commit that a round judges.
type RoundBegan struct{}

func (RoundBegan) applyTo(s *state) error {
	loop := s.activeLoop()
	loop.Judging = s.headUnderReview()
	loop.FoldsCopies = true
	return nil
}

// RoundDropped gives up the round under way.
type RoundDropped struct{}

func (RoundDropped) applyTo(s *state) error {
	s.activeLoop().dropRound()
	return nil
}

// LeftOut names files that reviewers are not shown, each with its reason.
type LeftOut struct{ Files map[string]string }

func (c LeftOut) applyTo(s *state) error {
	loop := s.activeLoop()
	sawEverythingAgain := loop.Reviewed == "" && loop.Rounds > 0
	if sawEverythingAgain || loop.NotReviewed == nil {
		loop.NotReviewed = map[string]string{}
	}
	maps.Copy(loop.NotReviewed, c.Files)
	return nil
}

// ProofAttempt is a prover's progress: first a private commit of its test, then what came of it.
type ProofAttempt struct {
	Commit git.ID       `json:"commit,omitempty"`
	Proof  *issue.Proof `json:"proof,omitempty"`
}

// ProofAdvanced records how far the prover with this key has come.
type ProofAdvanced struct {
	Key     string
	Attempt ProofAttempt
}

func (c ProofAdvanced) applyTo(s *state) error {
	loop := s.activeLoop()
	if loop.Proofs == nil {
		loop.Proofs = map[string]ProofAttempt{}
	}
	loop.Proofs[c.Key] = c.Attempt
	return nil
}

// TriageRules are those of the round under way.
func (r Run) TriageRules() triage.Rules { return r.s.triageRules() }

func (s *state) triageRules() triage.Rules {
	seats := s.Config.Roles.Reviewers
	rules := triage.Rules{FixMinor: s.Config.FixMinor, AskFrom: s.Config.AskFrom, Agents: [2]string{seats[0].Agent(), seats[1].Agent()}}
	for _, earlier := range s.issuesOf(s.stage()) {
		rules.Earlier = append(rules.Earlier, earlier.ID)
	}
	rules.Recalled = map[string]bool{}
	for _, finding := range (Run{s}).Recalled().Findings {
		rules.Recalled[finding.ID] = true
	}
	return rules
}

// RoundEnded enters all that was said in a round.
type RoundEnded struct {
	Type protocol.TargetType
	Team []protocol.Focus
	// Unread says that the round had nothing for reviewers, so that none was asked.
	Unread   bool
	Findings []issue.Finding
	// Holding has the ids of the fixes that both sides confirmed.
	Holding map[string]bool
	QA      *protocol.QAAnswer
	// Tree is that of the commit, and Rules are those that its reviewers were given.
	Tree  git.ID
	Rules RulesSeen
}

func (c RoundEnded) applyTo(s *state) error {
	loop := s.activeLoop()
	if loop.Judging != s.headUnderReview() || s.hasQA() && c.QA == nil {
		return impossible("end a round that has not judged its head")
	}
	rules := s.triageRules()
	raised := triage.Cure(triage.Triage(c.Findings, rules), c.Holding, rules)
	s.Issues = triage.Carry(s.Issues, raised, s.stage(), c.Holding, rules)
	s.see(c.Tree, c.Rules)
	loop.Type = c.Type
	loop.Team = c.Team
	loop.Rounds++
	loop.Reviewed = loop.Judging
	loop.dropRound()
	s.expire(WhenJudgedAgain)
	if !c.Unread {
		loop.Reviewers = append(loop.Reviewers, [2]config.Seat(s.Config.Roles.Reviewers))
	}
	if c.QA == nil {
		return nil
	}
	s.Gate.QA = c.QA
	s.Gate.QAOpen = c.QA.Status != protocol.Pass
	if s.Gate.QAOpen {
		s.Gate.Caught = slices.Concat(s.Gate.Caught, c.QA.Issues)
	}
	return nil
}

// PackagesAdded names all that the change, as it now stands, adds to the lock files.
type PackagesAdded struct{ Packages []string }

func (c PackagesAdded) applyTo(s *state) error {
	s.activeLoop().NewPackages = c.Packages
	return nil
}
