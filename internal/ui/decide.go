package ui

import (
	"context"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"twofold/internal/issue"
	"twofold/internal/result"
)

// Decide puts the questions to a person, and calls record with each decision as it is made.
// It returns when each was answered or left for later, or the person quits; Ctrl-C gives context.Canceled.
func Decide(ctx context.Context, t Terminal, questions []result.Question, record func(issueID string, decision issue.Decision) error) error {
	if len(questions) == 0 {
		return nil
	}
	// Naming the profile keeps Bubble Tea from starting tmux to find one.
	profile := colorprofile.ANSI
	if !t.coloured() {
		profile = colorprofile.ASCII
	}
	dropTypeahead(t)
	screen := newDecisionScreen(questions, record, t.size())
	_, err := tea.NewProgram(screen,
		tea.WithContext(ctx), tea.WithInput(t.In), tea.WithOutput(t.Err), tea.WithEnvironment(append([]string{}, t.Env...)),
		tea.WithColorProfile(profile), tea.WithWindowSize(screen.size.width, screen.size.height), tea.WithoutSignalHandler(),
	).Run()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case screen.interrupted:
		return context.Canceled
	}
	return err
}

// dropTypeahead discards what was typed while the run worked: a stray "d" must not dismiss an issue unseen.
func dropTypeahead(t Terminal) {
	in, ok := t.In.(file)
	if !ok {
		return
	}
	fd := int(in.Fd())
	// Only in raw mode can an unfinished line be read.
	before, err := term.MakeRaw(fd)
	if err != nil {
		return
	}
	defer func() { _ = term.Restore(fd, before) }()
	typed := make([]byte, 4096)
	for {
		var readable unix.FdSet
		readable.Set(fd)
		if ready, err := unix.Select(fd+1, &readable, nil, nil, &unix.Timeval{}); err != nil || ready == 0 {
			return
		}
		if n, _ := unix.Read(fd, typed); n <= 0 {
			return
		}
	}
}
