package ui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"twofold/internal/event"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
)

// standing is how far a queue's task has come.
type standing int

// The standings, in the order of their claim to a row.
const (
	running standing = iota
	stopped
	done
	queued
	passedOver
)

// shortID is the random start of a run's id, which every command takes for the whole.
const shortID = 6

// queueRow is one task of a queue. Its text is already safe to print.
type queueRow struct {
	id, title    string
	standing     standing
	phase        event.Entered
	jobs         jobs
	spent        protocol.Usage
	began, ended time.Time
	// note is the run's last remark since a job or a phase began, such as what it waits for.
	note    string
	outcome result.Outcome
	reason  string
}

func (r *queueRow) take(e event.Event, now time.Time) {
	r.jobs.take(e, now)
	switch e := e.(type) {
	case event.Started:
		*r = queueRow{id: safe(e.Run[:min(len(e.Run), shortID)]), title: r.title, standing: running, spent: e.Spent, began: now}
	case event.Entered:
		r.phase = e
		r.note = ""
	case event.Noted:
		r.note = safe(e.Text)
	case event.Began:
		r.note = ""
	case event.Ended:
		r.spent = r.spent.Plus(e.Usage)
	case event.Finished:
		r.finish(e, now)
	}
}

func (r *queueRow) finish(e event.Finished, now time.Time) {
	r.jobs = nil
	r.ended = now
	r.outcome = e.Outcome
	r.reason = safe(e.Reason)
	switch {
	case r.id == "":
		r.standing = passedOver
	case e.Outcome.Finished():
		r.standing = done
	default:
		r.standing = stopped
	}
}

// view gives the title no more than a third of a screen, since the state matters more.
func (r *queueRow) view(titleWidth, width int, now time.Time) string {
	name := pad(r.id, shortID) + " " + pad(r.title, min(titleWidth, width/3))
	mark, state := r.state(now)
	totals := fmt.Sprintf("%6s %7s", r.age(now), phrase.BriefCost(r.spent))
	if width < 60 {
		totals = phrase.Join(" ", r.age(now), phrase.BriefCost(r.spent))
	}
	return spread(mark+" "+name+"  "+state, totals, width)
}

func (r *queueRow) state(now time.Time) (mark, state string) {
	outcome := safe(string(r.outcome))
	switch {
	case r.standing == running:
		return r.progress(now)
	case r.standing == queued:
		return faint.on("·"), faint.on("queued")
	case r.standing == passedOver:
		return faint.on("-"), faint.on("not started")
	case r.outcome == result.Clean:
		return green.on("✓"), green.on(outcome)
	case r.outcome == result.Forced, r.outcome.ExitCode() == result.ExitNeedsPerson:
		return yellow.on("!"), yellow.on(outcome) + " " + faint.on(r.reason)
	}
	return red.on("✗"), red.on(outcome) + " " + faint.on(r.reason)
}

// progress names a wait if any job has one, and otherwise the phase and what was last heard from it.
func (r *queueRow) progress(now time.Time) (mark, state string) {
	var latest *job
	for _, j := range r.jobs {
		if j.waiting(now) {
			return yellow.on("‖"), yellow.on("resumes in "+j.waitLeft(now)) + " " + j.waitReason
		}
		if latest == nil || j.heard.After(latest.heard) {
			latest = j
		}
	}
	phase := accent.on(safe(string(cmp.Or(r.phase.Phase, event.PhasePrepare))))
	if r.phase.Round > 1 {
		phase += ", " + roundName(r.phase.Round)
	}
	detail := faint.on(r.note)
	switch {
	case latest == nil:
	case latest.quiet(now) >= quietAfter:
		detail = yellow.on("quiet "+phrase.Duration(latest.quiet(now))) + " " + faint.on(latest.label)
	default:
		detail = faint.on(cmp.Or(latest.activity, labelBeside(r.phase.Phase, latest.label)))
	}
	return spinnerAt(now.Sub(r.began)), phase + " " + detail
}

// labelBeside leaves out a first word that the phase has just said.
func labelBeside(phase event.Phase, label string) string {
	first, rest, _ := strings.Cut(label, " ")
	if first == string(phase) {
		return rest
	}
	return label
}

// age is empty for a task that this queue has not driven.
func (r *queueRow) age(now time.Time) string {
	switch {
	case r.standing == running:
		return phrase.Duration(now.Sub(r.began))
	case r.phase.Phase != "":
		return phrase.Duration(r.ended.Sub(r.began))
	}
	return ""
}
