package run

import (
	"fmt"
	"slices"

	"twofold/internal/fault"
)

// Step is a part of a run.
type Step string

// The steps in order. A review starts at StepJudge.
const (
	StepPlan    Step = "plan"
	StepCode    Step = "code"
	StepJudge   Step = "judge"
	StepDeliver Step = "deliver"
	StepCleanUp Step = "clean-up"
	StepDone    Step = "done"
)

// following lists where a run may go from each step. Only a forced run skips to its delivery.
// One goes back to be judged when its change or its base has moved or it is revised, and from there to have a revision coded.
// It goes back to be delivered on `twofold merge`.
var following = map[Step][]Step{
	StepPlan:    {StepCode, StepDeliver},
	StepCode:    {StepJudge, StepDeliver},
	StepJudge:   {StepCode, StepDeliver},
	StepDeliver: {StepJudge, StepCleanUp},
	StepCleanUp: {StepJudge, StepDeliver, StepDone},
	StepDone:    {StepJudge, StepDeliver},
}

// moveTo is the only place that sets the step.
func (s *state) moveTo(next Step) error {
	if !slices.Contains(following[s.Step], next) {
		return impossible(fmt.Sprintf("go from the step %q to %q", s.Step, next))
	}
	s.Step = next
	return nil
}

func impossible(what string) error {
	return fault.New(fault.State, "the run's state does not allow it to "+what, "`twofold show` tells where it stands; its branch holds its work")
}

// Next is the step that is due.
func (r Run) Next() Step { return r.s.Step }

// Passed says that the change has been through the review loop clean, or was forced past it.
func (r Run) Passed() bool { return r.s.passed() }

func (s *state) passed() bool {
	return s.Step == StepDeliver || s.Step == StepCleanUp || s.Step == StepDone
}
