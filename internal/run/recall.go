package run

import (
	"cmp"
	"slices"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// Recalled is what a review's first round takes over from an earlier review. After that round only Run is kept.
type Recalled struct {
	Run   string `json:"run,omitempty"`
	Terms string `json:"terms,omitempty"`
	// Commit has been reviewed: only what has changed since needs reading.
	Commit git.ID `json:"commit,omitempty"`
	// Findings have their verdicts and replies, and are triaged anew under this run's settings.
	Findings []issue.Finding `json:"findings,omitempty"`
	// Doubted has the ids of the findings whose files are no longer as they were when last judged.
	Doubted []string    `json:"doubted,omitempty"`
	Rules   []RulesSeen `json:"rules,omitempty"`
	// Messages and Packages are those that reviewers have been told of.
	Messages []string `json:"messages,omitempty"`
	Packages []string `json:"packages,omitempty"`
}

// Recalled is empty once the first round has ended, or if the run has since been given other terms.
func (r Run) Recalled() Recalled {
	if recalled := r.s.Recalled; recalled.Terms != "" && recalled.Terms == r.s.terms() {
		return recalled
	}
	return Recalled{}
}

// Placed says where in the user's history a review's change stands.
type Placed struct {
	Tip    git.ID
	Branch git.Branch
}

func (c Placed) applyTo(s *state) error {
	s.Seen.Tip = c.Tip
	s.Seen.Branch = c.Branch
	return nil
}

// SightFor picks the commit of this review that a later one, of this tree, is to be compared with:
// the one with the fixes if the user was given those, and has not taken them all out again.
func (r Run) SightFor(tree git.ID) Sight {
	if seen := r.s.Seen; r.s.Delivery.Done && tree != seen.First.Tree {
		return seen.Last
	}
	return r.s.Seen.First
}

// HasStandingIssues says that something is left to fix or to decide.
func (r Run) HasStandingIssues() bool {
	return slices.ContainsFunc(r.s.Issues, func(one issue.Issue) bool { return one.State.Unsettled() || one.State == issue.Deferred })
}

// Edits are those from a commit that was reviewed to the one that is to be.
type Edits struct {
	Changes []git.Change
	// AreUnknown says that git no longer has the earlier commit.
	AreUnknown bool
}

// touch says that the edits may have changed what one of the findings is about.
func (e Edits) touch(findings []issue.Finding) bool {
	return e.AreUnknown || slices.ContainsFunc(findings, func(f issue.Finding) bool {
		return slices.ContainsFunc(e.Changes, func(c git.Change) bool { return f.File == "" || f.File == c.OldPath || f.File == c.Path })
	})
}

func (e Edits) renamed(file string) string {
	if at := slices.IndexFunc(e.Changes, func(c git.Change) bool { return c.OldPath == file }); at >= 0 {
		return e.Changes[at].Path
	}
	return file
}

// Recalling has a review that has not begun build on an earlier one. Tree is its own, and Rules are the earlier one's, unchanged.
type Recalling struct {
	Earlier Run
	// Related has all the reviews of this work, newest first. What was dismissed in any of them stays so.
	Related []Run
	Tree    git.ID
	Rules   RulesSeen
	// SinceFirst and SinceLast lead from the earlier review's two sights to this one's head.
	SinceFirst, SinceLast Edits
}

// carried is one issue of an earlier review, as its findings.
type carried struct {
	findings  []issue.Finding
	isDoubted bool
}

func (c Recalling) applyTo(s *state) error {
	earlier := c.Earlier.s
	if s.subject() == Task || s.Loop.Rounds > 0 || !c.Earlier.CanStandIn(s.terms()) {
		return impossible("build on that review")
	}
	sight := c.Earlier.SightFor(c.Tree)
	standing, dismissed := c.withOtherDismissals(c.standing())
	var numbers renumbering
	s.Issues = numbers.settled(slices.Concat(earlier.Issues, dismissed), standing, c.sinceSight())
	for _, one := range s.issuesWhere(isDismissed) {
		s.Decisions = append(s.Decisions, one.Ruling())
	}
	s.Recalled = Recalled{
		Run: earlier.ID, Terms: s.terms(), Commit: sight.Commit, Rules: []RulesSeen{c.Rules},
		Messages: earlier.messages(), Packages: earlier.Loop.NewPackages,
	}
	if sight.Tree == c.Tree {
		s.Recalled.Commit = s.head()
	}
	for _, one := range standing {
		findings := numbers.group(one.findings, 1)
		s.Recalled.Findings = append(s.Recalled.Findings, findings...)
		if one.isDoubted {
			s.Recalled.Doubted = append(s.Recalled.Doubted, findings[0].ID)
		}
	}
	return nil
}

func (c Recalling) hasFixes() bool { return c.Earlier.SightFor(c.Tree) != c.Earlier.s.Seen.First }

func (c Recalling) sinceSight() Edits {
	if c.hasFixes() {
		return c.SinceLast
	}
	return c.SinceFirst
}

// standing lists the earlier review's issues, but for those that are dismissed or known to be gone from this tree.
// One that was withdrawn is only worth showing again for the same tree.
func (c Recalling) standing() (all []carried) {
	isUnchanged := c.Earlier.SightFor(c.Tree).Tree == c.Tree
	for _, one := range c.Earlier.s.Issues {
		findings, since := c.lastWordOn(one)
		isDoubted := since.touch(findings)
		// An issue that is fixed with no edit of Twofold's was cured by the user, before the first round.
		isGone := one.State == issue.Fixed && (!one.Edited || c.hasFixes() && !isDoubted)
		if len(findings) > 0 && !isGone && !isDismissed(one) && (isUnchanged || one.State != issue.Withdrawn) {
			all = append(all, carried{findings: findings, isDoubted: isDoubted})
		}
	}
	return all
}

// lastWordOn gives the findings that speak of the tree that the user has, and the edits since the commit that they were judged on.
// Without the fixes, that is the first round's word if there is one. A later round's may be about the user's lines too.
func (c Recalling) lastWordOn(one issue.Issue) (findings []issue.Finding, since Edits) {
	inRound := func(round int) []issue.Finding {
		return slices.DeleteFunc(slices.Clone(one.Findings), func(f issue.Finding) bool { return f.Round != round })
	}
	if first := inRound(1); len(first) > 0 && !c.hasFixes() {
		return first, c.SinceFirst
	}
	if len(one.Findings) == 0 || one.Findings[len(one.Findings)-1].Round == 0 {
		return nil, since
	}
	return inRound(one.Findings[len(one.Findings)-1].Round), c.SinceLast
}

// withOtherDismissals finds the issues whose last decision is a dismissal that the earlier review does not know of.
// Each takes the place of the one standing issue that has its words: that on its line, or else the first.
func (c Recalling) withOtherDismissals(standing []carried) (rest []carried, dismissed []issue.Issue) {
	wordsOf := func(f protocol.Finding) string { return issue.Fingerprint(f) + f.Detail }
	isKnown := map[string]bool{}
	for _, one := range c.Earlier.s.issuesWhere(isDismissed) {
		isKnown[wordsOf(one.Finding)] = true
	}
	for _, review := range c.Related {
		decided := review.s.issuesWhere(func(one issue.Issue) bool { return one.Decision != nil && !isKnown[wordsOf(one.Finding)] })
		for _, one := range decided {
			isKnown[wordsOf(one.Finding)] = true
			if !isDismissed(one) {
				continue
			}
			find := func(anyLine bool) int {
				return slices.IndexFunc(standing, func(other carried) bool {
					return slices.ContainsFunc(other.findings, func(f issue.Finding) bool {
						return wordsOf(f.Finding) == wordsOf(one.Finding) && (anyLine || f.Line == one.Line)
					})
				})
			}
			if at := cmp.Or(find(false)+1, find(true)+1) - 1; at >= 0 {
				standing = slices.Delete(standing, at, at+1)
			}
			one.ID = review.ID() + " " + one.ID // The earlier review's findings must not seem to be linked to it.
			dismissed = append(dismissed, one)
		}
	}
	return standing, dismissed
}
