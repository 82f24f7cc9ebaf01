package ui

import (
	"cmp"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"twofold/internal/event"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
	"twofold/internal/text"
)

// rememberedWarnings bounds the search for a warning that another run has given already.
const rememberedWarnings = 50

// queueView is a queue's progress for a terminal: a header and a row for each task, redrawn below the scrollback.
type queueView struct {
	size     func() size
	region   region
	rows     []queueRow
	began    time.Time
	warnings []string
}

func newQueueView(titles []string, size func() size) *queueView {
	view := &queueView{size: size, rows: make([]queueRow, len(titles))}
	for index, title := range titles {
		view.rows[index] = queueRow{title: safe(title), standing: queued}
	}
	return view
}

func (v *queueView) take(index int, e event.Event, now time.Time) {
	if v.began.IsZero() || now.Before(v.began) {
		v.began = now
	}
	row := &v.rows[index]
	row.take(e, now)
	if noted, ok := e.(event.Noted); ok && noted.Warning {
		v.warn(row, noteLine(noted))
	}
}

// warn keeps a warning in the scrollback, once: most are about the repository, and come from every run.
func (v *queueView) warn(row *queueRow, line string) {
	if slices.Contains(v.warnings, line) {
		return
	}
	v.warnings = append(v.warnings[max(len(v.warnings)-rememberedWarnings, 0):], line)
	v.region.keep(yellow.on(phrase.Join(" ", row.id, line)))
}

func (v *queueView) output(now time.Time) string {
	screen := v.size()
	return v.region.draw(v.frame(screen, now), screen)
}

func (v *queueView) final() string { return v.region.erase() }

func (v *queueView) frame(screen size, now time.Time) []string {
	// As in the view of one run, the last column and the cursor's row stay empty.
	width := screen.width - 1
	room := screen.height - 1
	lines := []string{v.header(width, now)}
	shown, hidden := v.choose(room - len(lines))
	var titleWidth int
	for _, row := range shown {
		titleWidth = max(titleWidth, ansi.StringWidth(row.title))
	}
	for _, row := range shown {
		lines = append(lines, row.view(titleWidth, width, now))
	}
	if len(hidden) > 0 {
		lines = append(lines, faint.on("  and "+tallyRows(hidden)))
	}
	lines = lines[:min(len(lines), room)]
	for i, line := range lines {
		lines[i] = fit(line, width)
	}
	return lines
}

func (v *queueView) header(width int, now time.Time) string {
	var spent protocol.Usage
	for _, row := range v.rows {
		spent = spent.Plus(row.spent)
	}
	totals := phrase.Join(" · ", phrase.Duration(now.Sub(cmp.Or(v.began, now))), phrase.BriefCost(spent))
	return spread(bold.on(text.Count(len(v.rows), "task"))+": "+tallyRows(v.all()), totals, width)
}

// choose keeps the tasks' order if all fit. Otherwise the most urgent get the room, and of those that have ended the latest.
func (v *queueView) choose(room int) (shown, hidden []*queueRow) {
	rows := v.all()
	if len(rows) <= room {
		return rows, nil
	}
	slices.SortStableFunc(rows, func(a, b *queueRow) int {
		return cmp.Or(cmp.Compare(a.standing, b.standing), b.ended.Compare(a.ended))
	})
	fits := max(room-1, 0)
	return rows[:fits], rows[fits:]
}

func (v *queueView) all() []*queueRow {
	rows := make([]*queueRow, len(v.rows))
	for index := range v.rows {
		rows[index] = &v.rows[index]
	}
	return rows
}

func tallyRows(rows []*queueRow) string {
	counts := map[standing]int{}
	for _, row := range rows {
		counts[row.standing]++
	}
	return phrase.Join(", ",
		phrase.Counted(counts[running], "running"),
		phrase.Counted(counts[stopped], "stopped"),
		phrase.Counted(counts[done], "done"),
		phrase.Counted(counts[queued], "to go"),
		phrase.Counted(counts[passedOver], "not started"),
	)
}
