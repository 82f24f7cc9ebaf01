package ui

import (
	"slices"
	"time"

	"twofold/internal/event"
)

// liveView is progress for a terminal: a few panes, redrawn below the scrollback.
type liveView struct {
	size     func() size
	region   region
	header   headerPane
	jobs     jobs
	findings findingsPane
}

func (v *liveView) take(e event.Event, now time.Time) {
	v.header.take(e, now)
	j := v.jobs.take(e, now)
	switch e := e.(type) {
	case event.Started:
		v.region.keep(bold.on(startLine(e)))
	case event.Noted:
		if e.Warning {
			v.region.keep(yellow.on(noteLine(e)))
		} else {
			v.region.keep(noteLine(e))
		}
	case event.Ended:
		switch {
		case j == nil || e.Failure == "" || e.Failure == event.Stopped:
		case e.Excuse != "":
			v.region.keep(faint.on(endLine(j, e, now)))
		default:
			v.region.keep(red.on(endLine(j, e, now)))
		}
	case event.Settled:
		v.findings.take(e.Issue)
	}
}

// The size is read for each frame, which follows a resize without a signal handler.
func (v *liveView) output(now time.Time) string {
	screen := v.size()
	return v.region.draw(v.frame(screen, now), screen)
}

func (v *liveView) final() string { return v.region.erase() }

// frame gives the jobs the room first, and the findings what is left.
func (v *liveView) frame(screen size, now time.Time) []string {
	// The last column stays empty, since terminals differ on what filling it does; the cursor has a row of its own.
	width := screen.width - 1
	room := screen.height - 1
	header := v.header.view(width, now)
	rows := v.jobs.view(width, room-len(header), now)
	lines := slices.Concat(header, rows, v.findings.view(room-len(header)-len(rows)))
	lines = lines[:min(len(lines), room)]
	for i, line := range lines {
		lines[i] = fit(line, width)
	}
	return lines
}
