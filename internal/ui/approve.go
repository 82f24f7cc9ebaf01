package ui

import (
	"context"

	"twofold/internal/fault"
	"twofold/internal/plan"
)

// Proposal is a plan that waits for approval, as its file now has it.
type Proposal struct {
	Title, File string
	// Ahead says what approving would cost.
	Ahead string
	Plan  plan.Plan
	// Broken says why the file cannot be read as a plan, which then cannot be approved.
	Broken *fault.Error
	// Notice tells what has happened since the screen was last open.
	Notice string
}

// PlanChoice is what a person does with a plan.
type PlanChoice int

// The choices.
const (
	LeavePlan PlanChoice = iota
	ApprovePlan
	EditPlan
	ChangePlan
)

// AskAboutPlan shows a plan. With ChangePlan it returns what is to change. Ctrl-C gives context.Canceled.
func AskAboutPlan(ctx context.Context, t Terminal, proposal Proposal) (choice PlanChoice, change string, err error) {
	screen := newPlanScreen(proposal, t.size())
	if err := screen.open(ctx, t); err != nil {
		return LeavePlan, "", err
	}
	return screen.choice, screen.change, nil
}

// planScreen turns keys into a choice.
type planScreen struct {
	dialog
	proposal Proposal
	// confirming makes approval take two keys, since the screen may open under somebody's fingers.
	confirming bool
	choice     PlanChoice
	change     string
}

func newPlanScreen(proposal Proposal, screen size) *planScreen {
	s := &planScreen{proposal: proposal}
	s.dialog = dialog{topic: s, size: screen, status: yellow.on(safe(proposal.Notice))}
	s.layOut()
	return s
}

func (s *planScreen) pressed(key string) {
	if s.confirming {
		s.confirming = false
		if key == "enter" {
			s.choose(ApprovePlan)
		}
		return
	}
	switch key {
	case "a":
		s.askToConfirm()
	case "e":
		s.choose(EditPlan)
	case "c":
		s.entry = &lineEntry{prompt: "Tell the planner: "}
	case "q":
		s.choose(LeavePlan)
	default:
		s.scroll(key)
	}
}

func (s *planScreen) askToConfirm() {
	if s.proposal.Broken != nil {
		s.status = yellow.on("The file must be mended first.")
		return
	}
	s.confirming = true
	s.status = bold.on("Approve this plan, and start the coders?")
}

func (s *planScreen) entered(change string) {
	s.change = change
	s.choose(ChangePlan)
}

func (s *planScreen) choose(choice PlanChoice) {
	s.choice = choice
	s.leaving = true
}

func (s *planScreen) title() (left, right string) {
	return bold.on("Plan") + "  " + safe(s.proposal.Title), ""
}

func (s *planScreen) content(width int) []string { return proposalLines(s.proposal, width) }

func (s *planScreen) hints() []string {
	others := []string{"e edit", "c say what to change", "q leave"}
	switch {
	case s.entry != nil:
		return []string{"enter plan again", "esc cancel"}
	case s.confirming:
		return []string{"enter approve", "esc cancel"}
	case s.proposal.Broken != nil:
		return others
	}
	return append([]string{"a approve"}, others...)
}
