package ui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"twofold/internal/text"
)

// scroller is a window on more lines than the screen holds.
type scroller struct {
	lines  []string
	offset int
}

func (s *scroller) scroll(key string, height int) {
	page := max(height-1, 1)
	steps := map[string]int{
		"up": -1, "k": -1, "down": 1, "j": 1,
		"pgup": -page, "b": -page, "pgdown": page, "space": page,
		"home": -len(s.lines), "g": -len(s.lines), "end": len(s.lines), "G": len(s.lines),
	}
	s.offset = s.top(height) + steps[key]
}

// top is the first line shown, whatever a key or a resize has done to the offset.
func (s *scroller) top(height int) int { return max(min(s.offset, len(s.lines)-height), 0) }

// view gives exactly height lines.
func (s *scroller) view(height int) []string {
	window := make([]string, height)
	copy(window, s.lines[s.top(height):])
	return window
}

// rule closes the window, and says what lies outside it.
func (s *scroller) rule(width, height int) string {
	var hint string
	if below := len(s.lines) - s.top(height) - height; below > 0 {
		hint = fmt.Sprintf(" ↓ %s ", text.Count(below, "more line"))
	} else if s.top(height) > 0 {
		hint = " ↑ end "
	}
	return faint.on(strings.Repeat("─", max(width-ansi.StringWidth(hint), 0))) + yellow.on(hint)
}
