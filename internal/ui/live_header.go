package ui

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"twofold/internal/event"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
)

// headerPane says where the run is, and what it has taken so far.
type headerPane struct {
	phases  []event.Phase
	current event.Entered
	began   time.Time
	spent   protocol.Usage
}

func (h *headerPane) take(e event.Event, now time.Time) {
	switch e := e.(type) {
	case event.Started:
		h.phases = e.Phases
		h.began = now
		h.spent = e.Spent
	case event.Entered:
		h.current = e
	case event.Ended:
		h.spent = h.spent.Plus(e.Usage)
	}
}

func (h *headerPane) view(width int, now time.Time) []string {
	if h.began.IsZero() {
		return nil
	}
	totals := phrase.Join(" · ", roundName(h.current.Round), phrase.Duration(now.Sub(h.began)), h.spent.String())
	return []string{h.trail(width), faint.on(totals)}
}

// trail lists the phases, or names the current one alone where they do not fit.
func (h *headerPane) trail(width int) string {
	at := slices.Index(h.phases, h.current.Phase)
	current := accent.on("[" + string(h.current.Phase) + "]")
	names := make([]string, len(h.phases))
	for i, phase := range h.phases {
		switch {
		case i < at:
			names[i] = string(phase)
		case i == at:
			names[i] = current
		default:
			names[i] = faint.on(string(phase))
		}
	}
	trail := strings.Join(names, faint.on(" › "))
	if h.current.Phase != "" && (at < 0 || ansi.StringWidth(trail) > width) {
		return current
	}
	return trail
}
