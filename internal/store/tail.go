package store

import (
	"bufio"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"time"

	"twofold/internal/event"
)

// Tail reads the events of a run that another process drives, as they are written.
type Tail struct {
	dir string
	// offset is where the unread lines of the log begin.
	offset int64
	// lastSign is the time of the latest progress that has been read.
	lastSign time.Time
}

// Tail begins where the run was last started or resumed. isOver says that this part of its log has its last event.
func (s Store) Tail(id string) (tail *Tail, isOver bool) {
	tail = &Tail{dir: s.RunDir(id)}
	var start int64
	tail.readLog(func(one event.Replayed, at int64) {
		switch one.Event.(type) {
		case event.Started:
			start = at
			isOver = false
		case event.Finished:
			isOver = true
		}
	})
	tail.offset = start
	return tail, isOver
}

// Read gives sink what has happened since the last Read, each as an event.Replayed.
func (t *Tail) Read(sink func(event.Replayed)) {
	t.readLog(func(one event.Replayed, _ int64) { sink(one) })
	known := t.lastSign
	for _, sign := range readActivity(filepath.Join(t.dir, activityFile)) {
		if sign.At.After(known) {
			sink(event.Replayed{At: sign.At, Event: sign.Progressed})
		}
		if sign.At.After(t.lastSign) {
			t.lastSign = sign.At
		}
	}
}

// readLog passes over a line that was cut off by a kill, or that a newer Twofold wrote.
func (t *Tail) readLog(take func(one event.Replayed, offset int64)) {
	log, err := os.Open(filepath.Join(t.dir, eventsFile))
	if err != nil {
		return
	}
	defer func() { _ = log.Close() }()
	readLines(log, &t.offset, func(line []byte) {
		if one, ok := decodeEvent(line); ok {
			take(one, t.offset)
		}
	})
}

// readLines gives take each whole line from offset on, and then moves offset past it.
func readLines(file *os.File, offset *int64, take func(line []byte)) {
	lines := bufio.NewReader(io.NewSectionReader(file, *offset, math.MaxInt64-*offset))
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return // The rest of the line may yet be written.
		}
		take(line)
		*offset += int64(len(line))
	}
}

var eventDecoders = map[string]func([]byte) (event.Event, error){
	"started":  decodeAs[event.Started],
	"entered":  decodeAs[event.Entered],
	"noted":    decodeAs[event.Noted],
	"began":    decodeAs[event.Began],
	"waiting":  decodeAs[event.Waiting],
	"ended":    decodeAs[event.Ended],
	"settled":  decodeAs[event.Settled],
	"finished": decodeAs[event.Finished],
}

func decodeEvent(line []byte) (_ event.Replayed, ok bool) {
	var logged struct {
		At    time.Time       `json:"at"`
		Type  string          `json:"type"`
		Event json.RawMessage `json:"event"`
	}
	err := json.Unmarshal(line, &logged)
	decode := eventDecoders[logged.Type]
	if err != nil || decode == nil {
		return event.Replayed{}, false
	}
	happened, err := decode(logged.Event)
	return event.Replayed{At: logged.At, Event: happened}, err == nil
}

func decodeAs[E event.Event](raw []byte) (event.Event, error) {
	var happened E
	err := json.Unmarshal(raw, &happened)
	return happened, err
}
