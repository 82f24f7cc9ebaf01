package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"twofold/internal/issue"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
)

// decisionScreen walks through the questions and turns keys into decisions.
type decisionScreen struct {
	questions []result.Question
	record    func(issueID string, decision issue.Decision) error
	// answers says what was done with each question, and is empty for one that still waits.
	answers []string
	at      int
	size    size
	body    scroller
	// entry is nil unless an instruction is being typed.
	entry  *lineEntry
	status string
	// leaving shuts out the keys that arrive between asking to quit and quitting.
	leaving, interrupted bool
}

func newDecisionScreen(questions []result.Question, record func(string, issue.Decision) error, screen size) *decisionScreen {
	s := &decisionScreen{questions: questions, record: record, answers: make([]string, len(questions)), size: screen}
	s.show(0)
	return s
}

func (s *decisionScreen) Init() tea.Cmd { return nil }

func (s *decisionScreen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if s.leaving {
		return s, nil
	}
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			s.size = size{msg.Width, msg.Height}
			s.body.lines = questionLines(s.question(), s.size.width)
		}
	case tea.PasteMsg:
		if s.entry != nil {
			s.entry.insert(msg.Content)
		}
	case tea.KeyPressMsg:
		switch {
		case msg.String() == "ctrl+c":
			s.leaving = true
			s.interrupted = true
		case s.entry != nil:
			s.typed(msg)
		default:
			s.pressed(msg.String())
		}
	}
	if s.leaving {
		return s, tea.Quit
	}
	return s, nil
}

func (s *decisionScreen) pressed(key string) {
	s.status = ""
	switch key {
	case "1":
		s.take(issue.First)
	case "2":
		s.take(issue.Second)
	case "d":
		s.decide(issue.Decision{Action: issue.Dismiss})
	case "i":
		s.entry = &lineEntry{}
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
		s.body.scroll(key, s.bodyHeight())
	}
}

func (s *decisionScreen) typed(key tea.KeyPressMsg) {
	switch key.String() {
	case "esc":
		s.entry = nil
		s.status = ""
	case "enter":
		if instruction := strings.TrimSpace(s.entry.String()); instruction != "" {
			s.decide(issue.Decision{Action: issue.Instruct, Instruction: instruction})
		}
	case "up", "down", "pgup", "pgdown":
		s.body.scroll(key.String(), s.bodyHeight())
	default:
		s.entry.press(key)
	}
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
	s.body = scroller{lines: questionLines(s.question(), s.size.width)}
	if s.answers[index] != "" {
		s.status = cyan.on(s.answerLine())
	}
}

func (s *decisionScreen) question() result.Question { return s.questions[s.at] }

func (s *decisionScreen) answerLine() string {
	return fmt.Sprintf("Issue %s: you %s", safe(s.question().ID), s.answers[s.at])
}

func (s *decisionScreen) View() tea.View {
	view := tea.NewView(strings.Join(s.lines(), "\n"))
	view.AltScreen = true
	return view
}

func (s *decisionScreen) lines() []string {
	q := s.question()
	height := s.bodyHeight()
	title := fmt.Sprintf("%s  %s  %s", bold.on("Issue "+safe(q.ID)), severityStyle(q.Severity).on(safe(string(q.Severity))), safe(issue.Place(q.Finding)))
	lines := slices.Concat(
		[]string{spread(title, fmt.Sprintf("%d of %d", s.at+1, len(s.questions)), s.size.width)},
		s.body.view(height), []string{s.body.rule(s.size.width, height)}, s.footer(),
	)
	// On a tiny screen it is the keys that stay.
	lines = lines[max(len(lines)-s.size.height, 0):]
	for i, line := range lines {
		lines[i] = fit(line, s.size.width)
	}
	return lines
}

func (s *decisionScreen) bodyHeight() int {
	const titleAndRule = 2
	return max(s.size.height-titleAndRule-len(s.footer()), 1)
}

func (s *decisionScreen) footer() []string {
	var lines []string
	if s.status != "" {
		lines = strings.Split(ansi.Wrap(s.status, s.size.width, ""), "\n")
		lines = lines[:min(len(lines), 3)]
	}
	if s.entry != nil {
		return slices.Concat(lines, []string{s.entry.view("Tell the fixer: ", s.size.width)}, keyHints(s.size.width, "enter record", "esc cancel"))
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
	return append(lines, keyHints(s.size.width, append(hints, "q quit")...)...)
}

// keyHints lays out "KEY meaning" pairs on as few lines as will hold them.
func keyHints(width int, hints ...string) []string {
	var lines []string
	for _, hint := range hints {
		key, meaning, _ := strings.Cut(hint, " ")
		hint = accent.on(key) + " " + meaning
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+"  "+hint) <= width {
			lines[last] += "  " + hint
		} else {
			lines = append(lines, hint)
		}
	}
	return lines
}
