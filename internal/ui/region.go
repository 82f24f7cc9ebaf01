package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// region redraws the lines below the cursor. Between frames the cursor rests on an empty line above them,
// so nothing needs counting when a resize rewraps them, an echoed key spoils nothing, and the terminal
// is in its ordinary modes whenever the process is stopped or killed.
type region struct {
	kept   []string
	drawn  []string
	screen size
}

// keep queues a line for the scrollback.
func (r *region) keep(line string) { r.kept = append(r.kept, line) }

// draw returns the output that shows lines, which must fit the screen.
func (r *region) draw(lines []string, screen size) string {
	if len(r.kept) == 0 && screen == r.screen && slices.Equal(lines, r.drawn) {
		return ""
	}
	var out strings.Builder
	out.WriteString(ansi.HideCursor)
	// Writing over the old frame does not flicker, so it is erased first only when it has moved.
	if len(r.kept) > 0 || screen != r.screen {
		out.WriteString(r.erase())
	}
	// With wrapping off, a character that is wider than was reckoned cannot add a row.
	out.WriteString(ansi.ResetModeAutoWrap + "\r" + ansi.EraseLineRight)
	for _, line := range lines {
		out.WriteString("\r\n" + line + ansi.EraseLineRight)
	}
	out.WriteString(ansi.EraseScreenBelow + "\r")
	if len(lines) > 0 {
		out.WriteString(ansi.CursorUp(len(lines)))
	}
	out.WriteString(ansi.SetModeAutoWrap + ansi.ShowCursor)
	r.drawn = lines
	r.screen = screen
	return out.String()
}

// erase returns the output that removes the frame and prints the kept lines in its place.
func (r *region) erase() string {
	var out strings.Builder
	if len(r.drawn) > 0 {
		// Erasing from the second column: from the top left corner, some terminals first save the screen to the scrollback.
		out.WriteString("\r " + ansi.EraseScreenBelow + "\r" + ansi.EraseLineRight)
	}
	for _, line := range r.kept {
		out.WriteString(line + "\r\n")
	}
	r.kept = nil
	r.drawn = nil
	return out.String()
}
