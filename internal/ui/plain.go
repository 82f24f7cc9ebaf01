package ui

import (
	"fmt"
	"strings"
	"time"

	"twofold/internal/event"
	"twofold/internal/report/phrase"
	"twofold/internal/text"
)

// heartbeat is how often the plain log speaks of a job that is still running.
const heartbeat = time.Minute

// plainLog is progress for a pipe or a CI log: whole lines, never redrawn.
type plainLog struct {
	jobs    jobs
	pending strings.Builder
}

func (l *plainLog) take(e event.Event, now time.Time) {
	j := l.jobs.take(e, now)
	switch e := e.(type) {
	case event.Started:
		l.print(startLine(e))
	case event.Entered:
		l.print("== " + phrase.Join(", ", string(e.Phase), roundName(e.Round)))
	case event.Noted:
		l.print(noteLine(e))
	case event.Settled:
		l.print(fmt.Sprintf("   issue %s: %s", safe(phrase.Issue(e.Issue)), e.Issue.State))
	case event.Began:
		l.print("   started " + j.name())
	case event.Waiting:
		if j != nil {
			l.print(phrase.Join(": ", "   "+j.name()+" waits until "+clock(e.Until, now), j.waitReason))
		}
	case event.Ended:
		if j != nil {
			l.print("   " + endLine(j, e, now))
		}
	}
}

func (l *plainLog) output(now time.Time) string {
	for _, j := range l.jobs {
		if j.waiting(now) || now.Sub(j.mentioned) < heartbeat {
			continue
		}
		j.mentioned = now
		state := j.name() + " has run for " + j.age(now)
		if quiet := j.quiet(now); quiet >= quietAfter {
			state += ", quiet for " + phrase.Duration(quiet)
		}
		l.print("   " + phrase.Join(": ", state, j.activity))
	}
	return l.final()
}

func (l *plainLog) final() string {
	defer l.pending.Reset()
	return l.pending.String()
}

func (l *plainLog) print(line string) { l.pending.WriteString(phrase.Inert(line) + "\n") }

func startLine(e event.Started) string {
	line := "run " + safe(e.Run)
	if e.Resumed {
		line += " (resumed)"
	}
	return phrase.Join(": ", line, safe(e.Title))
}

// noteLine indents a note's later lines, so that none can pass for a line of Twofold's.
func noteLine(e event.Noted) string {
	note := strings.Join(phrase.Lines(text.Head(e.Text, 4000)), "\n  │ ")
	if e.Warning {
		return "warning: " + note
	}
	return note
}

func endLine(j *job, e event.Ended, now time.Time) string {
	if e.Failure == event.Stopped {
		return fmt.Sprintf("stopped %s after %s", j.name(), j.age(now))
	}
	if e.Excuse != "" {
		return fmt.Sprintf("finished %s in %s: red, %s", j.name(), j.age(now), safe(e.Excuse))
	}
	if e.Failure != "" {
		return fmt.Sprintf("failed %s after %s: %s", j.name(), j.age(now), safe(e.Failure))
	}
	return phrase.Join(", ", fmt.Sprintf("finished %s in %s", j.name(), j.age(now)), e.Usage.String())
}

func roundName(round int) string {
	if round == 0 {
		return ""
	}
	return fmt.Sprintf("round %d", round)
}

// clock gives a time of day, with the date if that is not today's.
func clock(at, now time.Time) string {
	at = at.In(now.Location())
	if at.Format(time.DateOnly) != now.Format(time.DateOnly) {
		return at.Format("Jan 2 15:04 MST")
	}
	return at.Format("15:04:05 MST")
}
