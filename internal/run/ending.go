package run

import (
	"errors"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/text"
)

// Stop ends a run short of clean, though nothing has failed.
type Stop struct {
	Outcome result.Outcome
	Reason  string
	// Problem is set where there is a cure to name.
	Problem *fault.Error
}

func (s *Stop) Error() string { return s.Reason }

// Undeliverable stops a run whose merge or hand-back cannot be made.
func Undeliverable(message, cure string) *Stop {
	return &Stop{Outcome: result.MergeConflict, Reason: "The change passed, but cannot be delivered yet.", Problem: fault.New(fault.Conflict, message, cure)}
}

// Unreviewable stops a task of which reviewers could be shown nothing. files are those that it changes.
func (r Run) Unreviewable(files []string) *Stop {
	message := "the branch no longer differs from its base"
	if len(files) > 0 {
		message = "the change has only files that reviewers are not shown: " + text.List(files)
	}
	cure := fmt.Sprintf("look at it yourself with `twofold diff %[1]s`, then merge it with --force or `twofold discard %[1]s`", r.s.ID)
	return &Stop{Outcome: result.NeedsDecision, Reason: "There is nothing to review, so nobody has signed off.", Problem: fault.New(fault.Unreviewable, message, cure)}
}

// WithTaskCure gives a task whose change is too large to review a cure that it can follow. Other errors stay as they are.
func (r Run) WithTaskCure(err error) error {
	if err == nil || r.Subject() != Task || fault.From(err).Kind != fault.TooLarge {
		return err
	}
	return fault.New(fault.TooLarge, err.Error(), fmt.Sprintf(
		"delete what does not belong in %s, and resume; or list what needs no review in `exclude`, and resume with --reconfigure; or `twofold discard %s` and split the task",
		r.PathOf(r.s.ID), r.s.ID))
}

// MainCause picks from joined errors the one to report: a failure comes before a Stop.
func MainCause(err error) error {
	joined, ok := err.(interface{ Unwrap() []error }) //nolint:errorlint // Only the outermost join is a list of separate events.
	if !ok {
		return err
	}
	var cause error
	for _, one := range joined.Unwrap() {
		cause = MainCause(one)
		if _, stopped := errors.AsType[*Stop](cause); !stopped {
			break
		}
	}
	return cause
}

// Ended says that a process has taken the run as far as it could. Only a run that is done can end without a Cause.
type Ended struct {
	Cause error
	// Interrupted says that a signal came.
	Interrupted bool
}

func (c Ended) applyTo(s *state) error {
	cause := MainCause(c.Cause)
	stop, stopped := errors.AsType[*Stop](cause)
	switch {
	case cause == nil && s.Step != StepDone:
		return impossible("end before it is done")
	case cause == nil:
		outcome, reason := s.verdict()
		s.conclude(outcome, reason, nil)
	case c.Interrupted:
		s.conclude(result.Interrupted, "The run was interrupted. Everything is kept.", nil)
	case stopped:
		s.conclude(stop.Outcome, stop.Reason, stop.Problem)
	case fault.From(cause).Kind == fault.Blocked && len(s.codersQuestions()) > 0:
		s.conclude(result.Failed, "A coder is blocked until you answer with `twofold revise`. Everything is kept.", fault.From(cause))
	default:
		s.conclude(result.Failed, "The run failed. Everything is kept.", fault.From(cause))
	}
	if !(Run{s}).WasCutOff() {
		s.OpenRequest = nil
	}
	return nil
}

// OwnerGone says that no process holds the run, whatever it last wrote.
type OwnerGone struct{}

func (OwnerGone) applyTo(s *state) error {
	if s.Outcome == result.Running {
		s.conclude(result.Interrupted, "Twofold was ended before the run was.", nil)
	}
	return nil
}

func (s *state) conclude(outcome result.Outcome, reason string, problem *fault.Error) {
	s.Outcome = outcome
	s.Reason = reason
	s.Error = problem
}

func (s *state) verdict() (result.Outcome, string) {
	switch {
	case s.subject() == ReadOnlyReview:
		return s.verdictOnFindings()
	case (Run{s}).Route() == ByPull && s.Delivery.ForcedPast != "":
		return result.Forced, fmt.Sprintf("Pushed with --force, although the run had not passed (%s). %s", s.Delivery.ForcedPast, s.whereItWaits())
	case (Run{s}).Route() == ByPull:
		return result.Clean, "QA and both sides signed off. " + s.whereItWaits() + s.ignoredRed() + s.deferred()
	case s.Delivery.ForcedPast != "":
		return result.Forced, fmt.Sprintf("Delivered with --force, although the run had not passed (%s).", s.Delivery.ForcedPast)
	case s.subject() == Review:
		return s.verdictOnFindings()
	case s.Delivery.Done:
		return result.Clean, fmt.Sprintf("QA and both sides signed off, and the change is merged into %s.%s%s", s.Into, s.ignoredRed(), s.deferred())
	}
	return result.Clean, fmt.Sprintf("QA and both sides signed off. The change waits on the branch %s.%s%s", s.Branch, s.ignoredRed(), s.deferred())
}

func (s *state) verdictOnFindings() (result.Outcome, string) {
	standing := s.issuesIn(issue.StageChange, issue.Open, issue.NeedsDecision)
	count := text.Count(len(standing), "issue")
	for _, one := range standing {
		if one.Severity.Rank() >= s.Target.FailOn.Rank() {
			return result.Findings, "The review left " + count + " open or disputed."
		}
	}
	if len(standing) > 0 {
		return result.Clean, fmt.Sprintf("The review left %s open or disputed, none of them %s or worse.%s", count, s.Target.FailOn, s.deferred())
	}
	if deferred := s.deferred(); deferred != "" {
		return result.Clean, "No issue is open." + deferred
	}
	if s.subject() == ReadOnlyReview && len(s.issuesIn(issue.StageChange, issue.Dismissed)) > 0 {
		return result.Clean, "No issue is left but those that you dismissed."
	}
	return result.Clean, "Both sides signed off."
}

// deferred is a sentence to follow a verdict, or empty.
func (s *state) deferred() string {
	issues := s.issuesWhere(func(one issue.Issue) bool { return one.State == issue.Deferred })
	if len(issues) == 0 {
		return ""
	}
	return fmt.Sprintf(" Deferred for you to look at: %s.", text.Count(len(issues), "issue"))
}
