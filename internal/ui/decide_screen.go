package ui

import (
	"fmt"

	"twofold/internal/issue"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
)

// decisionScreen walks through the questions and turns keys into decisions.
type decisionScreen struct {
	dialog
	questions []result.Question
	record    func(issueID string, decision issue.Decision) error
	// answers says what was done with each question, and is empty for one that still waits.
	answers []string
	at      int
}

func newDecisionScreen(questions []result.Question, record func(string, issue.Decision) error, screen size) *decisionScreen {
	s := &decisionScreen{questions: questions, record: record, answers: make([]string, len(questions))}
	s.dialog = dialog{topic: s, size: screen}
	s.show(0)
	return s
}

func (s *decisionScreen) pressed(key string) {
	switch key {
	case "1":
		s.take(issue.First)
	case "2":
		s.take(issue.Second)
	case "d":
		s.decide(issue.Decision{Action: issue.Dismiss})
	case "i":
		s.entry = &lineEntry{prompt: "Tell the fixer: "}
	case "l":
		if s.answers[s.at] == "" {
			s.answers[s.at] = "left it for later"
		}
		s.advance()
	case "right", "tab":
		s.show((s.at + 1) % len(s.questions))
	case "left", "shift+tab":
		s.show((s.at + len(s.questions) - 1) % len(s.questions))
	case "q":
		s.leaving = true
	default:
		s.scroll(key)
	}
}

func (s *decisionScreen) entered(instruction string) {
	s.decide(issue.Decision{Action: issue.Instruct, Instruction: instruction})
}

func (s *decisionScreen) take(side issue.Side) {
	if s.question().Position(side).Undecided() {
		s.status = yellow.on(fmt.Sprintf("The %s side took no position to follow.", side))
		return
	}
	s.decide(issue.Decision{Action: issue.Take, Side: side})
}

// decide records before it returns, so that no way of leaving can lose a decision.
func (s *decisionScreen) decide(decision issue.Decision) {
	if err := s.record(s.question().ID, decision); err != nil {
		s.status = red.on(safe("Not recorded: " + err.Error()))
		return
	}
	s.entry = nil
	s.answers[s.at] = safe(phrase.Decision(decision))
	s.advance()
}

// advance goes to the next question that still waits, or leaves if none does.
func (s *decisionScreen) advance() {
	s.status = faint.on(s.answerLine())
	for step := range s.questions {
		if next := (s.at + step) % len(s.questions); s.answers[next] == "" {
			s.show(next)
			return
		}
	}
	s.leaving = true
}

func (s *decisionScreen) show(index int) {
	s.at = index
	s.body = scroller{lines: s.content(s.size.width)}
	if s.answers[index] != "" {
		s.status = cyan.on(s.answerLine())
	}
}

func (s *decisionScreen) question() result.Question { return s.questions[s.at] }

func (s *decisionScreen) answerLine() string {
	return fmt.Sprintf("Issue %s: you %s", safe(s.question().ID), s.answers[s.at])
}

func (s *decisionScreen) title() (left, right string) {
	q := s.question()
	left = fmt.Sprintf("%s  %s  %s", bold.on("Issue "+safe(q.ID)), severityStyle(q.Severity).on(safe(string(q.Severity))), safe(issue.Place(q.Finding)))
	return left, fmt.Sprintf("%d of %d", s.at+1, len(s.questions))
}

func (s *decisionScreen) content(width int) []string { return questionLines(s.question(), width) }

func (s *decisionScreen) hints() []string {
	if s.entry != nil {
		return []string{"enter record", "esc cancel"}
	}
	var hints []string
	for index, side := range issue.Sides {
		if !s.question().Position(side).Undecided() {
			hints = append(hints, fmt.Sprintf("%d %s", index+1, side))
		}
	}
	hints = append(hints, "d dismiss", "i instruct", "l later")
	if len(s.questions) > 1 {
		hints = append(hints, "←→ browse")
	}
	return append(hints, "q quit")
}
