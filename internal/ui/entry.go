package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"twofold/internal/text"
)

// lineEntry edits one line. The ready-made one searches PATH for a clipboard program whenever the binary starts.
type lineEntry struct {
	prompt string
	runes  []rune
	cursor int
}

func (e *lineEntry) String() string { return string(e.runes) }

func (e *lineEntry) insert(typed string) {
	flat := strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ").Replace(typed)
	runes := []rune(text.Printable(flat))
	e.runes = slices.Insert(e.runes, e.cursor, runes...)
	e.cursor += len(runes)
}

func (e *lineEntry) press(key tea.KeyPressMsg) {
	previous := max(e.cursor-1, 0)
	next := min(e.cursor+1, len(e.runes))
	switch key.String() {
	case "left", "ctrl+b":
		e.cursor = previous
	case "right", "ctrl+f":
		e.cursor = next
	case "home", "ctrl+a":
		e.cursor = 0
	case "end", "ctrl+e":
		e.cursor = len(e.runes)
	case "backspace", "ctrl+h":
		e.cut(previous, e.cursor)
	case "delete", "ctrl+d":
		e.cut(e.cursor, next)
	case "ctrl+u":
		e.cut(0, e.cursor)
	case "ctrl+k":
		e.cut(e.cursor, len(e.runes))
	case "ctrl+w", "alt+backspace":
		before := strings.TrimRight(string(e.runes[:e.cursor]), " ")
		e.cut(len([]rune(before[:strings.LastIndex(before, " ")+1])), e.cursor)
	default:
		e.insert(key.Text)
	}
}

func (e *lineEntry) cut(from, to int) {
	e.runes = slices.Delete(e.runes, from, to)
	e.cursor = from
}

// view scrolls sideways to keep the cursor in sight.
func (e *lineEntry) view(width int) string {
	const afterCursor = 4
	padded := append(slices.Clone(e.runes), ' ')
	before := string(padded[:e.cursor])
	if over := ansi.StringWidth(e.prompt+before) + afterCursor - width; over > 0 {
		before = ansi.TruncateLeft(before, over+1, "…")
	}
	return bold.on(e.prompt) + before + reversed.on(string(padded[e.cursor])) + string(padded[e.cursor+1:])
}
