package run

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/result"
)

// Seen is what a review's rounds have looked at, and on what terms. A later review may build on it.
type Seen struct {
	// Tip is the user's last commit in the change, and Branch theirs if they were on one.
	Tip    git.ID     `json:"tip,omitempty"`
	Branch git.Branch `json:"branch,omitempty"`
	// Terms is empty until a round has ended, and again if a later round had other terms.
	Terms string `json:"terms,omitempty"`
	// First is what the first round judged, and Last the latest, with the fixes.
	First Sight       `json:"first,omitzero"`
	Last  Sight       `json:"last,omitzero"`
	Rules []RulesSeen `json:"rules,omitempty"`
	// Seal is a hash of the findings, so that a damaged state cannot pass for one with fewer.
	Seal string `json:"seal,omitempty"`
}

// Sight is a commit that a round judged. Its tree's id is still of use once git has collected both.
type Sight struct {
	Commit git.ID `json:"commit"`
	Tree   git.ID `json:"tree"`
}

// RulesSeen is a hash of the project's rules for some files, as reviewers were given them.
type RulesSeen struct {
	Files  []string `json:"files"`
	Digest string   `json:"digest"`
}

// Seen is empty for a task.
func (r Run) Seen() Seen { return r.s.Seen }

// Terms is a hash of all that a review's findings depend on, but for its tree and the project's rules.
func (r Run) Terms() string { return r.s.terms() }

func (s *state) terms() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %t %q %q\n", s.Base, s.Loop.From, s.Loop.Whole, s.Loop.Paths, s.Loop.Type)
	fmt.Fprintf(hash, "%q %q %q\n", slices.Sorted(slices.Values(s.Config.Team())), s.Config.Exclude, s.Intent.Message)
	for _, seat := range s.Config.Roles.Reviewers {
		program := s.Config.Agents[seat.Agent()]
		fmt.Fprintf(hash, "%q %q %q %q %q %q\n", seat, program.Kind, program.Command, program.Args, program.Effort, s.EnvDigests[seat.Agent()])
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// see enters the round that is ending, whose issues the state already has.
func (s *state) see(tree git.ID, rules RulesSeen) {
	if s.subject() == Task {
		return
	}
	seen := &s.Seen
	seen.Last = Sight{Commit: s.Loop.Judging, Tree: tree}
	if s.Loop.Rounds == 0 {
		seen.Rules = Run{s}.Recalled().Rules
		seen.First = seen.Last
		seen.Terms = s.terms()
		s.Recalled = Recalled{Run: Run{s}.Recalled().Run}
	}
	if seen.Terms != s.terms() {
		seen.Terms = ""
	}
	isKnown := slices.ContainsFunc(seen.Rules, func(other RulesSeen) bool {
		return other.Digest == rules.Digest && slices.Equal(other.Files, rules.Files)
	})
	if len(rules.Files) > 0 && !isKnown {
		seen.Rules = append(slices.Clip(seen.Rules), rules)
	}
	seen.Seal = s.seal()
}

func (s *state) seal() string {
	hash := sha256.New()
	for _, one := range s.Issues {
		if one.State == issue.Fixed {
			fmt.Fprintln(hash, one.ID, one.Edited)
		}
		for _, f := range one.Findings {
			fmt.Fprintln(hash, f.ID, f.Round, f.Side, f.Severity, f.FixKind, f.Line)
			if f.Verdict != nil {
				fmt.Fprintln(hash, f.Verdict.Stance, f.Verdict.Severity, f.Verdict.FixAgreed)
			}
			if f.Reply != nil {
				fmt.Fprintln(hash, f.Reply.Stance)
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// IsSealed is false for a review whose findings are not those that its rounds entered.
func (r Run) IsSealed() bool { return r.s.Seen.Seal == "" || r.s.Seen.Seal == r.s.seal() }

// CanStandIn says that the run is a review on these terms which did not fail, and in which every finding got its verdict.
func (r Run) CanStandIn(terms string) bool {
	s := r.s
	isCutOff := slices.Contains([]result.Outcome{result.Running, result.Failed, result.Interrupted, result.Budget}, s.Outcome)
	isPartial := slices.ContainsFunc(s.Issues, func(one issue.Issue) bool {
		return !isDismissed(one) && slices.ContainsFunc(one.Findings, func(f issue.Finding) bool { return f.Verdict == nil })
	})
	return s.Seen.Terms == terms && !isCutOff && !isPartial
}

func isDismissed(one issue.Issue) bool { return one.State == issue.Dismissed && one.Decision != nil }
