package run

import (
	"fmt"
	"slices"
	"strconv"

	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/plan"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/text"
)

// Every prompt has every revision, so together they are bounded.
const (
	maxRevisions     = 100
	maxRevisionBytes = 256 << 10
)

// Revisions is all that the maintainer has asked for or answered since the task, oldest first.
func (r Run) Revisions() []protocol.Revision { return slices.Clone(r.s.Revisions) }

// SaidRevisions leaves out an edited plan, which was not given as a revision.
func (r Run) SaidRevisions() []protocol.Revision {
	return slices.DeleteFunc(r.Revisions(), func(one protocol.Revision) bool { return one.IsPlan })
}

func (s *state) addRevision(said protocol.Revision) {
	said.AfterDecisions = len(s.Decisions)
	s.Revisions = append(slices.Clip(s.Revisions), said)
}

// Revised is `twofold revise TEXT`. What it does follows from where the run stands.
// EarlierPlan is the plan that waits for approval, as its file now has it.
type Revised struct{ Text, EarlierPlan string }

func (c Revised) applyTo(s *state) error {
	if err := c.fits(s); err != nil {
		return err
	}
	said := protocol.Revision{Text: c.Text, Answers: s.codersQuestions()}
	s.addRevision(said)
	s.OpenRequest = &Request{Text: c.Text}
	switch {
	case len(said.Answers) > 0:
		s.takeAsAnswered()
		return nil
	case s.Step == StepPlan:
		s.planAgain(c.EarlierPlan)
		return nil
	case s.subject() == Task:
		s.addRevisionSubtask(c.Text)
	default:
		s.Issues = append(s.Issues, requestedIssue(strconv.Itoa(len(s.Issues)+1), c.Text))
	}
	return s.takeUpAgain()
}

func (c Revised) fits(s *state) error {
	size := len(c.Text)
	for _, earlier := range s.Revisions {
		size += len(earlier.Text)
	}
	if len(s.Revisions) >= maxRevisions || size > maxRevisionBytes {
		return fault.New(fault.Usage, fmt.Sprintf("a run takes up to %d revisions, of %s in all", maxRevisions, text.Size(maxRevisionBytes)),
			"finish this run, and ask for the rest in a new one")
	}
	return Run{s}.MayBeRevised()
}

// MayBeRevised refuses a run that must first be taken somewhere else. One that is delivered is followed up or reopened instead.
func (r Run) MayBeRevised() error {
	s := r.s
	goOn := "finish that with `twofold resume " + s.ID + "`, then revise"
	switch {
	case s.Outcome.Finished():
		return nil
	case s.subject() == ReadOnlyReview:
		return fault.New(fault.Usage, "run "+s.ID+" has yet to finish a review that fixes nothing", goOn)
	case s.Delivery.Landing != nil || s.Delivery.Done || s.Delivery.ForcedPast != "":
		return fault.New(fault.Usage, "run "+s.ID+" stopped in the middle of its delivery", goOn)
	}
	return nil
}

func (s *state) codersQuestions() (questions []string) {
	for _, subtask := range (Run{s}).Build().Subtasks {
		if subtask.Question != "" && s.Step == StepCode {
			questions = append(questions, subtask.Question)
		}
	}
	return questions
}

func (s *state) takeAsAnswered() {
	for i, subtask := range s.Build.Subtasks {
		if subtask.Question != "" {
			s.Build.Subtasks[i].Asked = subtask.Question
			s.Build.Subtasks[i].Question = ""
		}
	}
}

// planAgain drops the subtasks. A plan that has passed its review is written and reviewed anew.
func (s *state) planAgain(inFile string) {
	build := s.Build
	hadPlan := len(build.Subtasks) > 0
	if hadPlan {
		build.Earlier = (Run{s}).Proposal().Body()
	}
	if inFile != "" {
		build.Earlier = inFile
	}
	if hadPlan || build.Planner == PlannerAuto {
		build.Planner = PlannerAlways
	}
	if build.PlanLoop != nil && !build.ReviewPlan {
		build.ReviewPlan = true
		build.retireDocument()
		s.expire(WhenPlannedAgain)
	}
	if build.PlanLoop != nil {
		build.PlanLoop.grant(s.Config.Rounds)
	}
	if build.Approval != "" {
		build.Approval = ApprovalWanted
	}
	build.Subtasks = nil
	build.PlanAttempt++
}

// retireDocument makes room for the next plan's, and keeps what no subtask says.
func (b *Build) retireDocument() {
	switch {
	case b.IsDocumentGiven:
		b.Background = b.Document
	case len(b.Subtasks) == 0:
		b.Earlier = b.Document
	}
	b.Document = ""
	b.IsDocumentGiven = false
}

// addRevisionSubtask adds none where a coder of the whole task has yet to answer: it will be told.
func (s *state) addRevisionSubtask(words string) {
	subtasks := s.Build.Subtasks
	if len(subtasks) == 1 && subtasks[0].Description == s.Task && subtasks[0].Work == "" && subtasks[0].Commit == "" {
		return
	}
	added := protocol.Subtask{ID: fmt.Sprintf("revision-%d", len((Run{s}).SaidRevisions())), Description: words, FilesToCreate: []string{}, FilesToModify: []string{}, DependsOn: []string{}}
	for s.subtaskAt(added.ID) >= 0 {
		added.ID += "b"
	}
	for _, earlier := range subtasks {
		added.DependsOn = append(added.DependsOn, earlier.ID)
	}
	s.Build.Subtasks = append(s.Build.Subtasks, Subtask{Subtask: added, IsRevision: true})
}

// requestedIssue lets a review's revision be fixed, and its fix be confirmed, like any other.
func requestedIssue(id, words string) issue.Issue {
	return issue.Issue{
		ID: id, State: issue.Open, Stage: issue.StageChange, Requested: true, Positions: []issue.Position{}, Findings: []issue.Finding{},
		Finding: protocol.Finding{
			Title: text.Line(plan.Headline(words), 100), Severity: protocol.Medium, FixKind: protocol.Substantial,
			Detail: "The maintainer asked for this change.", Fix: "Follow the instruction.",
		},
		Decision: &issue.Decision{Action: issue.Instruct, Instruction: words},
	}
}

// takeUpAgain sends the run back to be judged, with as many rounds and retries as it first had.
func (s *state) takeUpAgain() error {
	s.Loop.grant(s.Config.Rounds)
	s.Loop.Outdated = s.Loop.Judging != ""
	s.Gate.Retries = s.Config.QARetries
	if len(s.red()) > 0 {
		s.Gate.CheckedAt = ""
	}
	s.Delivery.ForcedPast = "" // A draft that was forced out may yet pass.
	s.expire(WhenReopened)
	s.conclude(result.Running, "", nil)
	if s.passed() {
		return s.moveTo(StepJudge)
	}
	return nil
}

// RevisionBegan sends a task from its review to the coder of a revision.
type RevisionBegan struct{}

func (RevisionBegan) applyTo(s *state) error {
	if s.Step != StepJudge || s.nextInLoop(true).Due != DueRevision {
		return impossible("code a revision now")
	}
	// A follow-up that has yet to fix anything may still stand on a red base.
	s.Build.BaseSettled = s.Build.BaseSettled || Run{s}.IsPastItsCoders()
	// What QA said was about the task as it was.
	s.Gate.QA = nil
	s.Gate.QAOpen = false
	return s.moveTo(StepCode)
}

// FixAsked is `twofold revise --fix`.
type FixAsked struct{ Issues []string }

func (c FixAsked) applyTo(s *state) error {
	if err := (Run{s}).MayBeRevised(); err != nil {
		return err
	}
	for _, id := range c.Issues {
		if err := s.decide(id, issue.Decision{Action: issue.Fix}); err != nil {
			return err
		}
	}
	s.OpenRequest = &Request{Fix: c.Issues}
	if s.stage() == issue.StagePlan {
		s.Build.PlanLoop.grant(s.Config.Rounds)
		return nil
	}
	return s.takeUpAgain()
}
