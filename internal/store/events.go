package store

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"sync"
	"time"

	"twofold/internal/event"
	"twofold/internal/run"
	"twofold/internal/safefile"
)

const eventsFile = "events.jsonl"

// Watch has the run's events shown as well as stored. It comes before the first of them.
func (o *Owner) Watch(watcher event.Sink) { o.watcher = watcher }

// Emit stores an event and shows it.
func (o *Owner) Emit(happened event.Event) {
	o.events.add(happened)
	o.activity.take(happened)
	if o.watcher != nil {
		o.watcher(happened)
	}
}

// Say puts a line in the progress.
func (o *Owner) Say(line string) { o.Emit(event.Noted{Text: line}) }

// Note puts a line in the progress and in the closing summary, once.
func (o *Owner) Note(line string) { o.note(event.Noted{Text: line}, "") }

// Warn is Note for something that may need a person's attention.
func (o *Owner) Warn(line string) { o.WarnUntil("", line) }

// WarnUntil is Warn for a line that a later event makes untrue.
func (o *Owner) WarnUntil(expiry run.Expiry, line string) {
	o.note(event.Noted{Text: line, Warning: true}, expiry)
}

func (o *Owner) note(noted event.Noted, expiry run.Expiry) {
	isNew := o.addNote(run.Noted{Line: noted.Text, Until: expiry})
	if isNew {
		o.Emit(noted)
	}
}

// addNote looks and adds under one lock, so that only one of many callers finds a line new.
func (o *Owner) addNote(note run.Noted) (isNew bool) {
	o.noting.Lock()
	defer o.noting.Unlock()
	if o.Run().HasNote(note.Line) {
		return false
	}
	_ = o.Apply(note) // If the disk is full, the next change says so.
	return true
}

// eventLog has one JSON object a line. The run does not depend on it, so a failed write is no failure.
type eventLog struct {
	path  string
	mutex sync.Mutex
	file  *os.File
}

type loggedEvent struct {
	At    time.Time   `json:"at"`
	Type  string      `json:"type"`
	Event event.Event `json:"event"`
}

func (l *eventLog) add(happened event.Event) {
	switch one := happened.(type) {
	case event.Progressed:
		return // There are thousands, and each is soon out of date.
	case event.Settled:
		one.Issue.Findings = nil // The state has them.
		happened = one
	}
	line, err := json.Marshal(loggedEvent{At: time.Now(), Type: strings.ToLower(reflect.TypeOf(happened).Name()), Event: happened})
	if err != nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.file == nil {
		l.open()
	}
	_, _ = l.file.Write(append(line, '\n'))
}

// open ends a line that a killed owner left unfinished, so that only that one is lost.
func (l *eventLog) open() {
	l.file, _ = os.OpenFile(l.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, safefile.FileMode)
	info, err := l.file.Stat()
	if err != nil || info.Size() == 0 {
		return
	}
	last := make([]byte, 1)
	_, _ = l.file.ReadAt(last, info.Size()-1)
	if last[0] != '\n' {
		_, _ = l.file.WriteString("\n")
	}
}

func (l *eventLog) close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_ = l.file.Close()
}
