package ui

import (
	"context"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// open gives the dialog the terminal until it is left. Ctrl-C gives context.Canceled.
func (d *dialog) open(ctx context.Context, t Terminal) error {
	// Naming the profile keeps Bubble Tea from starting tmux to find one.
	profile := colorprofile.ANSI
	if !t.coloured() {
		profile = colorprofile.ASCII
	}
	if t.Banner != "" {
		d.banner = []string{accent.on(safe(t.Banner))}
	}
	dropTypeahead(t)
	_, err := tea.NewProgram(d,
		tea.WithContext(ctx), tea.WithInput(t.In), tea.WithOutput(t.Err), tea.WithEnvironment(append([]string{}, t.Env...)),
		tea.WithColorProfile(profile), tea.WithWindowSize(d.size.width, d.size.height), tea.WithoutSignalHandler(),
	).Run()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case d.interrupted:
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
