package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// A topic is what a dialog is about: what it shows, and what the keys mean.
type topic interface {
	title() (left, right string)
	content(width int) []string
	// hints are the keys on offer, each as "KEY meaning".
	hints() []string
	// pressed gets each key while no text is being typed.
	pressed(key string)
	// entered gets a text that is not blank.
	entered(text string)
}

// dialog is what every screen that asks has: a title, a body that scrolls, a line to type in and the keys.
type dialog struct {
	topic topic
	size  size
	body  scroller
	// banner has the line above the title, if there is one.
	banner []string
	// entry is nil unless a text is being typed.
	entry  *lineEntry
	status string
	// leaving shuts out the keys that arrive between asking to quit and quitting.
	leaving, interrupted bool
}

func (d *dialog) Init() tea.Cmd { return nil }

func (d *dialog) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if d.leaving {
		return d, nil
	}
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			d.size = size{msg.Width, msg.Height}
			d.layOut()
		}
	case tea.PasteMsg:
		if d.entry != nil {
			d.entry.insert(msg.Content)
		}
	case tea.KeyPressMsg:
		switch {
		case msg.String() == "ctrl+c":
			d.leaving = true
			d.interrupted = true
		case d.entry != nil:
			d.typed(msg)
		default:
			d.status = ""
			d.topic.pressed(msg.String())
		}
	}
	if d.leaving {
		return d, tea.Quit
	}
	return d, nil
}

func (d *dialog) typed(key tea.KeyPressMsg) {
	switch key.String() {
	case "esc":
		d.entry = nil
		d.status = ""
	case "enter":
		if text := strings.TrimSpace(d.entry.String()); text != "" {
			d.topic.entered(text)
		}
	case "up", "down", "pgup", "pgdown":
		d.scroll(key.String())
	default:
		d.entry.press(key)
	}
}

func (d *dialog) layOut() { d.body.lines = d.topic.content(d.size.width) }

func (d *dialog) scroll(key string) { d.body.scroll(key, d.bodyHeight()) }

func (d *dialog) View() tea.View {
	view := tea.NewView(strings.Join(d.lines(), "\n"))
	view.AltScreen = true
	return view
}

func (d *dialog) lines() []string {
	height := d.bodyHeight()
	left, right := d.topic.title()
	lines := slices.Concat(
		d.banner, []string{spread(left, right, d.size.width)},
		d.body.view(height), []string{d.body.rule(d.size.width, height)}, d.footer(),
	)
	// On a tiny screen it is the keys that stay.
	lines = lines[max(len(lines)-d.size.height, 0):]
	for i, line := range lines {
		lines[i] = fit(line, d.size.width)
	}
	return lines
}

func (d *dialog) bodyHeight() int {
	const titleAndRule = 2
	return max(d.size.height-len(d.banner)-titleAndRule-len(d.footer()), 1)
}

func (d *dialog) footer() []string {
	var lines []string
	if d.status != "" {
		lines = strings.Split(ansi.Wrap(d.status, d.size.width, ""), "\n")
		lines = lines[:min(len(lines), 3)]
	}
	if d.entry != nil {
		lines = append(lines, d.entry.view(d.size.width))
	}
	return append(lines, keyHints(d.size.width, d.topic.hints()...)...)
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
