package ui

import (
	"cmp"
	"slices"
	"time"

	"twofold/internal/event"
	"twofold/internal/report/phrase"
)

// job is a running agent call or command. Its text is already safe to print.
type job struct {
	key, label, agent string
	activity          string
	tokens            int
	began, heard      time.Time
	waitUntil         time.Time
	waitReason        string
	// mentioned is when the plain log last spoke of the job.
	mentioned time.Time
}

func (j *job) name() string {
	if j.agent == "" {
		return j.label
	}
	return j.label + " (" + j.agent + ")"
}

func (j *job) waiting(now time.Time) bool { return now.Before(j.waitUntil) }

// waitLeft rounds up, so that a countdown never shows 0s.
func (j *job) waitLeft(now time.Time) string {
	return phrase.Duration(j.waitUntil.Sub(now) + time.Second - 1)
}

// quiet is how long the job has given no sign of life, not counting a wait.
func (j *job) quiet(now time.Time) time.Duration {
	if j.waitUntil.After(j.heard) {
		return now.Sub(j.waitUntil)
	}
	return now.Sub(j.heard)
}

func (j *job) age(now time.Time) string { return phrase.Duration(now.Sub(j.began)) }

// jobs are the running jobs, oldest first.
type jobs []*job

// take returns the job that the event is about, or nil if there is none.
func (js *jobs) take(e event.Event, now time.Time) *job {
	switch e := e.(type) {
	case event.Started:
		*js = nil // A killed owner never ended its jobs.
	case event.Began:
		js.remove(e.Job)
		begun := &job{key: e.Job, label: safe(cmp.Or(e.Label, e.Job)), agent: safe(e.Agent), began: now, heard: now, mentioned: now}
		*js = append(*js, begun)
		return begun
	case event.Progressed:
		// Replayed progress comes late, and must not end a wait that began after it.
		if j := js.find(e.Job); j != nil && !now.Before(j.heard) {
			j.activity = cmp.Or(safe(e.Activity), j.activity)
			j.tokens = cmp.Or(e.Tokens, j.tokens)
			j.heard = now
			j.waitUntil = time.Time{}
			return j
		}
	case event.Waiting:
		if j := js.find(e.Job); j != nil {
			j.heard = now
			j.waitUntil = e.Until
			j.waitReason = safe(e.Reason)
			return j
		}
	case event.Ended:
		ended := js.find(e.Job)
		js.remove(e.Job)
		return ended
	}
	return nil
}

func (js *jobs) find(key string) *job {
	for _, j := range *js {
		if j.key == key {
			return j
		}
	}
	return nil
}

func (js *jobs) remove(key string) {
	*js = slices.DeleteFunc(*js, func(j *job) bool { return j.key == key })
}
