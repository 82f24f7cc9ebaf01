package ui

import (
	"fmt"
	"time"

	"github.com/charmbracelet/x/ansi"

	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
)

// quietAfter is how long a job may be silent before that is worth saying.
const quietAfter = 15 * time.Second

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

func spinnerAt(age time.Duration) string {
	return cyan.on(string(spinner[int(max(age, 0)/frameTime)%len(spinner)]))
}

// view gives a row to each job that there is room for, and counts the rest.
func (js *jobs) view(width, room int, now time.Time) []string {
	shown := *js
	if len(shown) > room {
		shown = shown[:max(room-1, 0)]
	}
	labels := 0
	agents := 0
	for _, j := range shown {
		labels = max(labels, ansi.StringWidth(j.label))
		agents = max(agents, ansi.StringWidth(j.agent))
	}
	var rows []string
	for _, j := range shown {
		name := pad(j.label, min(labels, width*3/10))
		if agents > 0 && width >= 70 {
			name += " " + faint.on(pad(j.agent, min(agents, width/6)))
		}
		rows = append(rows, j.row(name, width, now))
	}
	if hidden := len(*js) - len(shown); hidden > 0 {
		rows = append(rows, faint.on(fmt.Sprintf("  %d more running", hidden)))
	}
	return rows
}

func (j *job) row(name string, width int, now time.Time) string {
	if j.waiting(now) {
		return spread(yellow.on("‖")+" "+name+"  "+j.waitReason, yellow.on("resumes in "+j.waitLeft(now)), width)
	}
	var quiet, tokens string
	if silence := j.quiet(now); silence >= quietAfter {
		quiet = yellow.on("quiet " + phrase.Duration(silence))
	} else if width >= 60 {
		tokens = faint.on(protocol.Usage{Tokens: j.tokens}.String())
	}
	return spread(spinnerAt(now.Sub(j.began))+" "+name+"  "+j.activity, phrase.Join(" ", quiet, tokens, fmt.Sprintf("%5s", j.age(now))), width)
}
