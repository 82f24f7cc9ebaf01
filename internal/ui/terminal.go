// Package ui shows a run while it works, and puts its plan and its questions to a person.
package ui

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// Terminal is where a command talks. With streams that are not terminals it is neither live nor interactive.
type Terminal struct {
	In       io.Reader
	Out, Err io.Writer
	// Env is the environment, as KEY=value.
	Env []string
	// Banner, if set, heads each screen that asks. It says which of several runs is meant.
	Banner string
	// IsShared says that others print here too, so that nothing may be redrawn.
	IsShared bool
}

// System is the terminal of this process.
func System() Terminal {
	return Terminal{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Env: os.Environ()}
}

// Live says that progress may be redrawn in place.
func (t Terminal) Live() bool { return t.drawable() && t.coloured() && !t.IsShared }

// Interactive says that a person can be asked.
func (t Terminal) Interactive() bool {
	in, ok := t.In.(file)
	return ok && term.IsTerminal(int(in.Fd())) && t.drawable()
}

// Bell rings, if a person may be there to hear it.
func (t Terminal) Bell() {
	if t.watched() {
		_, _ = io.WriteString(t.Err, "\a")
	}
}

type file interface{ Fd() uintptr }

func (t Terminal) watched() bool {
	out, ok := t.Err.(file)
	ci := strings.ToLower(t.getenv("CI"))
	return ok && term.IsTerminal(int(out.Fd())) && (ci == "" || ci == "false" || ci == "0")
}

func (t Terminal) drawable() bool { return t.watched() && t.getenv("TERM") != "dumb" }

func (t Terminal) coloured() bool { return t.getenv("NO_COLOR") == "" }

func (t Terminal) getenv(key string) (value string) {
	for _, entry := range t.Env {
		if found, ok := strings.CutPrefix(entry, key+"="); ok {
			value = found
		}
	}
	return value
}

// size is in cells.
type size struct{ width, height int }

// size asks the kernel, never the terminal, which might not answer.
func (t Terminal) size() size {
	if out, ok := t.Err.(file); ok {
		if width, height, err := term.GetSize(int(out.Fd())); err == nil && width > 0 && height > 0 {
			return size{width, height}
		}
	}
	return size{80, 24}
}
