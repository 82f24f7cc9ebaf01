package ui

import (
	"context"
	"slices"

	"twofold/internal/result"
)

// AskForAnswer puts blocked coders' questions to a person. The answer is empty if they leave. Ctrl-C gives context.Canceled.
func AskForAnswer(ctx context.Context, t Terminal, runTitle string, blocked []result.Subtask) (answer string, err error) {
	screen := newAnswerScreen(runTitle, blocked, t.size())
	if err := screen.open(ctx, t); err != nil {
		return "", err
	}
	return screen.answer, nil
}

// answerScreen takes one answer, which goes to every blocked coder.
type answerScreen struct {
	dialog
	runTitle string
	blocked  []result.Subtask
	answer   string
}

func newAnswerScreen(runTitle string, blocked []result.Subtask, screen size) *answerScreen {
	s := &answerScreen{runTitle: runTitle, blocked: blocked}
	s.dialog = dialog{topic: s, size: screen}
	s.layOut()
	return s
}

func (s *answerScreen) pressed(key string) {
	switch key {
	case "a":
		s.entry = &lineEntry{prompt: "Your answer: "}
	case "q":
		s.leaving = true
	default:
		s.scroll(key)
	}
}

func (s *answerScreen) entered(answer string) {
	s.answer = answer
	s.leaving = true
}

func (s *answerScreen) title() (left, right string) {
	return bold.on("Question") + "  " + safe(s.runTitle), ""
}

func (s *answerScreen) content(width int) []string {
	var parts [][]string
	for _, subtask := range s.blocked {
		parts = append(parts, slices.Concat(wrapped(accent, "The coder of "+safe(subtask.ID)+" asks", width), quoted(subtask.Question, width)))
	}
	if len(s.blocked) > 1 {
		parts = append(parts, wrapped(faint, "Your one answer goes to each of them.", width))
	}
	return spaced(parts...)
}

func (s *answerScreen) hints() []string {
	if s.entry != nil {
		return []string{"enter send", "esc cancel"}
	}
	return []string{"a answer", "q leave"}
}
