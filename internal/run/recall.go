package run

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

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
	Rules    []RulesSeen     `json:"rules,omitempty"`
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

// Recalling has a review that has not begun build on an earlier one. Tree is its own, and Rules are the earlier one's, unchanged.
type Recalling struct {
	Earlier Run
	// Related has all the reviews of this work, newest first. What was dismissed in any of them stays so.
	Related []Run
	Tree    git.ID
	Rules   RulesSeen
}

func (c Recalling) applyTo(s *state) error {
	earlier := c.Earlier.s
	if s.subject() == Task || s.Loop.Rounds > 0 || !c.Earlier.CanStandIn(s.terms()) {
		return impossible("build on that review")
	}
	sight := c.Earlier.SightFor(c.Tree)
	isUnchanged := sight.Tree == c.Tree
	standing := earlier.standingAt(sight, isUnchanged)
	var numbers renumbering
	s.Issues = numbers.settled(slices.Concat(earlier.Issues, c.dismissedElsewhere()), standing)
	for _, one := range s.Issues {
		if isDismissed(one) {
			s.Decisions = append(s.Decisions, one.Ruling())
		}
	}
	s.Recalled = Recalled{
		Run: earlier.ID, Terms: s.terms(), Commit: sight.Commit, Rules: []RulesSeen{c.Rules},
		Messages: earlier.Intent.Commits, Packages: earlier.Loop.NewPackages,
	}
	if isUnchanged {
		s.Recalled.Commit = s.head()
	}
	for _, findings := range standing {
		s.Recalled.Findings = append(s.Recalled.Findings, numbers.group(findings, 1)...)
	}
	return nil
}

// dismissedElsewhere lists the issues whose last decision is a dismissal that the earlier review does not know of.
func (c Recalling) dismissedElsewhere() (dismissed []issue.Issue) {
	isKnown := map[string]bool{}
	nameOf := func(one issue.Issue) string { return issue.Fingerprint(one.Finding) + one.Detail }
	for _, one := range c.Earlier.s.issuesWhere(isDismissed) {
		isKnown[nameOf(one)] = true
	}
	for _, review := range c.Related {
		for _, one := range review.s.issuesWhere(func(one issue.Issue) bool { return one.Decision != nil }) {
			if isDismissed(one) && !isKnown[nameOf(one)] {
				one.ID = review.ID() + " " + one.ID // The earlier review's findings must not seem to be linked to it.
				dismissed = append(dismissed, one)
			}
			isKnown[nameOf(one)] = true
		}
	}
	return dismissed
}

// standingAt gives the findings of each issue that stood when the commit had been judged, and that nobody has dismissed.
// Those that were withdrawn are only worth showing again for the same tree.
func (s *state) standingAt(sight Sight, withWithdrawn bool) (groups [][]issue.Finding) {
	for _, one := range s.Issues {
		round := 1
		// An issue that is fixed with no edit of Twofold's was cured by the user, before the first round.
		isGone := one.State == issue.Fixed && !one.Edited
		if sight != s.Seen.First && len(one.Findings) > 0 {
			round = one.Findings[len(one.Findings)-1].Round
			isGone = one.State == issue.Fixed
		}
		findings := slices.DeleteFunc(slices.Clone(one.Findings), func(f issue.Finding) bool { return f.Round != round })
		if len(findings) > 0 && !isGone && !isDismissed(one) && (withWithdrawn || one.State != issue.Withdrawn) {
			groups = append(groups, findings)
		}
	}
	return groups
}

// renumbering gives the issues and findings of an earlier run the ids of a new one.
type renumbering struct {
	issues   map[string]string
	findings int
}

// settled takes over the dismissed issues, and the fixed ones whose fix a standing finding objects to.
func (n *renumbering) settled(earlier []issue.Issue, standing [][]issue.Finding) (kept []issue.Issue) {
	objectedTo := map[string]bool{}
	for _, finding := range slices.Concat(standing...) {
		objectedTo[linkOf(finding)] = true
	}
	n.issues = map[string]string{}
	for _, one := range earlier {
		if one.Requested || !isDismissed(one) && (one.State != issue.Fixed || !objectedTo[one.ID]) {
			continue
		}
		one.Findings = n.group(one.Findings, 0)
		n.issues[one.ID] = strconv.Itoa(len(kept) + 1)
		one.ID = n.issues[one.ID]
		one.Round = 0
		one.Tries = 0
		one.Edited = false
		kept = append(kept, one)
	}
	return kept
}

// group links one issue's findings so that triage finds them together again.
func (n *renumbering) group(findings []issue.Finding, round int) []issue.Finding {
	findings = slices.Clone(findings)
	ids := map[string]string{}
	lead := ""
	for _, finding := range findings {
		n.findings++
		ids[finding.ID] = fmt.Sprintf("f%d", n.findings)
		if lead == "" || n.issues[linkOf(finding)] != "" {
			lead = ids[finding.ID]
		}
	}
	for i, finding := range findings {
		findings[i].ID = ids[finding.ID]
		findings[i].CopyOf = ids[finding.CopyOf]
		findings[i].Round = round
		if finding.Verdict != nil {
			findings[i].Verdict = renamed(*finding.Verdict, findings[i].ID, cmp.Or(n.issues[linkOf(finding)], lead))
		}
		if finding.Reply != nil {
			findings[i].Reply = &protocol.Reply{ID: findings[i].ID, Stance: finding.Reply.Stance, Reason: finding.Reply.Reason}
		}
	}
	return findings
}

func renamed(verdict protocol.Verdict, id, sameAs string) *protocol.Verdict {
	verdict.ID = id
	verdict.SameAs = sameAs
	if sameAs == id {
		verdict.SameAs = ""
	}
	return &verdict
}

func linkOf(finding issue.Finding) string {
	if finding.Verdict == nil {
		return ""
	}
	return finding.Verdict.SameAs
}
