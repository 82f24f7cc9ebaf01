package run

import (
	"fmt"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/text"
	"twofold/internal/triage"
)

// Issues lists those of every stage.
func (r Run) Issues() []issue.Issue { return slices.Clone(r.s.Issues) }

// IssuesOf lists those of one stage.
func (r Run) IssuesOf(stage issue.Stage) []issue.Issue { return r.s.issuesOf(stage) }

// IssuesIn lists those of one stage that are in one of the states.
func (r Run) IssuesIn(stage issue.Stage, states ...issue.State) []issue.Issue {
	return r.s.issuesIn(stage, states...)
}

// Issue finds one by its id, which may be written as #2.
func (r Run) Issue(id string) (found issue.Issue, exists bool) {
	if at := r.s.issueAt(id); at >= 0 {
		return r.s.Issues[at], true
	}
	return found, false
}

func (s *state) issueAt(id string) int {
	return slices.IndexFunc(s.Issues, func(i issue.Issue) bool { return i.ID == strings.TrimPrefix(id, "#") })
}

func (s *state) issuesWhere(wanted func(issue.Issue) bool) (found []issue.Issue) {
	for _, one := range s.Issues {
		if wanted(one) {
			found = append(found, one)
		}
	}
	return found
}

func (s *state) issuesOf(stage issue.Stage) []issue.Issue {
	return s.issuesWhere(func(i issue.Issue) bool { return i.Stage == stage })
}

func (s *state) issuesIn(stage issue.Stage, states ...issue.State) []issue.Issue {
	return s.issuesWhere(func(i issue.Issue) bool { return i.Stage == stage && slices.Contains(states, i.State) })
}

func (s *state) undecided() int { return len(s.pending(issue.NeedsDecision)) }

func undecidedReason(questions int) string {
	if questions == 0 {
		return "Every question is decided, and the run can go on."
	}
	return "You have " + text.Count(questions, "issue") + " to decide."
}

// Questions lists the issues that the run waits on a person for.
func (r Run) Questions() []issue.Issue {
	return r.s.issuesWhere(func(i issue.Issue) bool {
		unguided := r.s.Outcome == result.NoSkill && i.State == issue.Open && i.NeedsSkill()
		return !r.s.Outcome.Finished() && !r.s.isOnlyReported(i) && (i.State == issue.NeedsDecision || unguided)
	})
}

// Decisions is what the maintainer has said, oldest first.
func (r Run) Decisions() []protocol.Decision { return slices.Clone(r.s.Decisions) }

// Decided is a person's word on an issue. The decision's Side may also be the name of the agent on that side.
type Decided struct {
	Issue    string
	Decision issue.Decision
}

func (c Decided) applyTo(s *state) error {
	if err := s.decide(c.Issue, c.Decision); err != nil {
		return err
	}
	if s.OpenRequest != nil && len(s.OpenRequest.Fix) > 0 {
		s.OpenRequest = nil // To ask for that fix again would now be a later word.
	}
	decided, _ := Run{s}.Issue(c.Issue)
	switch {
	case s.passed() && decided.State != issue.Dismissed:
		return fault.New(fault.Usage, fmt.Sprintf("run %s is past its review (%s), so an issue can only be dismissed", s.ID, s.Outcome),
			fmt.Sprintf("have it fixed with `twofold revise %[1]s --fix %[2]s`, or say how with `twofold revise %[1]s TEXT`", s.ID, decided.ID))
	case s.Outcome.Finished():
		outcome, reason := s.verdict()
		s.conclude(outcome, reason, nil)
	case s.Outcome == result.NeedsDecision && s.Error == nil && !s.awaitsApproval():
		s.Reason = undecidedReason(s.undecided())
	}
	return nil
}

func (s *state) decide(id string, decision issue.Decision) (err error) {
	at := s.issueAt(id)
	if err := s.isListed(id, at); err != nil {
		return err
	}
	if decision.Action == issue.Take {
		decision.Side, err = s.sideOf(s.Issues[at], string(decision.Side))
		if err != nil {
			return err
		}
	}
	decided, err := triage.Decide(s.Issues[at], decision)
	if err != nil {
		return err
	}
	s.Issues[at] = decided
	s.Decisions = append(s.Decisions, decided.Ruling())
	s.Loop.Reported = slices.DeleteFunc(slices.Clone(s.Loop.Reported), func(id string) bool { return id == decided.ID })
	if fix := s.activeLoop().Fix; fix != nil && slices.Contains(fix.Issues, decided.ID) {
		fix.Outdated = true
	}
	return nil
}

// isListed refuses an issue that the run does not have, or no longer has a use for.
func (s *state) isListed(id string, at int) error {
	cure := "`twofold show " + s.ID + "` lists its issues"
	switch {
	case at < 0:
		return fault.New(fault.Usage, fmt.Sprintf("run %s has no issue %q", s.ID, id), cure)
	case s.Issues[at].Stage == issue.StagePlan && (s.Step != StepPlan || !s.Build.ReviewPlan):
		return fault.New(fault.Usage, "issue "+id+" is about the plan, which has passed its review", "say what is to change with `twofold revise "+s.ID+" TEXT`")
	}
	return nil
}

// sideOf goes by who spoke on the issue, which need not be who has the seats now.
func (s *state) sideOf(one issue.Issue, name string) (issue.Side, error) {
	var matches []issue.Side
	var speakers [2]string
	for i, side := range issue.Sides {
		if strings.EqualFold(name, string(side)) {
			return side, nil
		}
		seat := s.Config.Roles.Reviewers[i]
		agent := one.Position(side).Agent
		speakers[i] = agent
		if agent == seat.Agent() {
			speakers[i] = string(seat)
		}
		if strings.EqualFold(name, agent) || name == speakers[i] {
			matches = append(matches, side)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	return "", fault.New(fault.Usage, fmt.Sprintf("%q does not name one side", name), fmt.Sprintf("use --take first (%s) or --take second (%s)", speakers[0], speakers[1]))
}
