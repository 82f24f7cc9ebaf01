package ui

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"twofold/internal/event"
	"twofold/internal/report/phrase"
)

// queueLog is a queue's progress for a pipe or a CI log: each run's plain lines, behind its task's number.
type queueLog struct {
	titles []string
	// running has only the tasks that have started and not finished.
	running map[int]*plainLog
	pending strings.Builder
}

func newQueueLog(titles []string) *queueLog {
	return &queueLog{titles: titles, running: map[int]*plainLog{}}
}

func (q *queueLog) take(index int, e event.Event, now time.Time) {
	log := q.running[index]
	if log == nil {
		log = &plainLog{}
		q.running[index] = log
	}
	switch e := e.(type) {
	case event.Started:
		if e.Run == "" {
			log.print("task: " + safe(q.titles[index]))
		} else {
			log.take(e, now)
		}
	case event.Finished:
		log.print("== " + phrase.Join(": ", safe(string(e.Outcome)), safe(e.Reason)))
		delete(q.running, index)
	default:
		log.take(e, now)
	}
	q.print(index, log.final())
}

func (q *queueLog) output(now time.Time) string {
	for _, index := range slices.Sorted(maps.Keys(q.running)) {
		q.print(index, q.running[index].output(now))
	}
	return q.final()
}

func (q *queueLog) final() string {
	defer q.pending.Reset()
	return q.pending.String()
}

func (q *queueLog) print(index int, lines string) {
	for line := range strings.Lines(lines) {
		fmt.Fprintf(&q.pending, "[%d/%d] %s", index+1, len(q.titles), line)
	}
}
