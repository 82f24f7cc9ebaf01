package ui

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"twofold/internal/issue"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

type recorder struct {
	decisions []string
	refusal   error
}

func (r *recorder) record(id string, d issue.Decision) error {
	if r.refusal == nil {
		r.decisions = append(r.decisions, id+" "+string(d.Action)+" "+string(d.Side)+d.Instruction)
	}
	return r.refusal
}

func TestDecideKeys(t *testing.T) {
	const left, right = "\x1b[D", "\x1b[C"
	for name, c := range map[string]struct {
		keys string
		want []string
		err  error
	}{
		"take and dismiss":             {"2d", []string{"2 take second", "3 dismiss "}, nil},
		"a silent side is not taken":   {"121", []string{"2 take first", "3 take first"}, nil},
		"later":                        {"ll", nil, nil},
		"quit keeps what was decided":  {"dq1", []string{"2 dismiss "}, nil},
		"so does Ctrl-C":               {"1id\x03", []string{"2 take first"}, context.Canceled},
		"keys after the last are lost": {"11ddd", []string{"2 take first", "3 take first"}, nil},
		"browsing skips nothing":       {right + "d2", []string{"3 dismiss ", "2 take second"}, nil},
		"a mind can be changed":        {"1" + left + "2l", []string{"2 take first", "2 take second"}, nil},
		"instruct":                     {"i \rquit 1d é\rl", []string{"2 instruct quit 1d é"}, nil},
		"editing":                      {"iuse one two\x17lockk\x7f\x01\x04re\rl", []string{"2 instruct rese one lock"}, nil},
		"a paste is text, never a key": {"\x1b[200~dd\x1b[201~i\x1b[200~a\nb\x1b[201~\rl", []string{"2 instruct a b"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var r recorder
			err := Decide(t.Context(), Terminal{In: strings.NewReader(c.keys), Err: io.Discard}, sample.Questions(), r.record)
			if !errors.Is(err, c.err) || !slices.Equal(r.decisions, c.want) {
				t.Errorf("got %q, %v", r.decisions, err)
			}
		})
	}
}

func TestDecideEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := Decide(ctx, Terminal{In: strings.NewReader("d"), Err: io.Discard}, sample.Questions(), func(string, issue.Decision) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func press(s *decisionScreen, keys string) {
	for _, key := range keys {
		s.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
	}
}

func TestDecisionScreenLayout(t *testing.T) {
	var r recorder
	s := newDecisionScreen(sample.Questions(), r.record, size{80, 24})
	wantAll(t, shown(t, s.lines(), s.size), "1 of 2", "> 41 │     l.seen[key]++", "Proved by a failing test", "↓ 8 more lines",
		"first (claude) maintains it (high)     │ second (codex) refutes it",
		"Press 1 to fix it this way             │ Press 2 to leave the code as it is", "1 first  2 second  d dismiss")

	press(s, "G")
	wantAll(t, shown(t, s.lines(), s.size), "fatal error: concurrent map writes")

	s.Update(tea.WindowSizeMsg{Width: 50, Height: 60})
	wantAll(t, shown(t, s.lines(), s.size), "\nfirst (claude) maintains it (high)\n", "\nsecond (codex) refutes it\n", "q quit")

	press(s, "l")
	wantNone(t, shown(t, s.lines(), s.size), "2 second", "Press 2")
}

func TestARefusedDecisionIsShownAndKeepsTheInstruction(t *testing.T) {
	r := recorder{refusal: errors.New("the disk is full")}
	s := newDecisionScreen(sample.Questions(), r.record, size{80, 24})
	press(s, "iuse a lock")
	s.Update(tea.KeyPressMsg{Code: tea.KeyEnter})
	wantAll(t, shown(t, s.lines(), s.size), "1 of 2", "Not recorded: the disk is full", "use a lock")
	s.Update(tea.KeyPressMsg{Code: tea.KeyEscape})
	wantAll(t, shown(t, s.lines(), s.size), "1 of 2", "d dismiss")
}

func TestDecisionScreenFitsHostileTextOnEveryScreen(t *testing.T) {
	for _, screen := range screens {
		r := recorder{refusal: errors.New(sample.Hostile)}
		s := newDecisionScreen([]result.Question{sample.QuestionSaying(sample.Hostile)}, r.record, screen)
		shown(t, s.body.lines, size{max(screen.width, 4), len(s.body.lines)})
		press(s, "Gd")
		shown(t, s.lines(), screen)
		press(s, "i")
		s.Update(tea.PasteMsg{Content: sample.Hostile + "the end"})
		if got := shown(t, s.lines(), screen); screen.width >= 50 {
			wantAll(t, got, "the end")
		}
	}
}
