package store

import (
	"context"
	"encoding/json"
	"os"
	"time"

	"twofold/internal/result"
)

// QueueTail reads the record of a queue that another process drives. Its fields are as of the last Read.
type QueueTail struct {
	Opened time.Time
	Titles []string
	// Begun has the tasks that have a run, in the order in which they got it.
	Begun []QueuedRun
	// Results is nil until the queue has ended, and stays so if it was killed.
	Results []result.Result

	dir      queueDir
	checkout string
	log      *os.File
	offset   int64
}

// LiveQueue returns the checkout's newest queue that is going on, or nil. The caller closes it.
func (s Store) LiveQueue(checkout string) (newest *QueueTail) {
	for _, dir := range s.queueDirs() {
		log, err := os.Open(dir.logPath())
		if err != nil {
			continue
		}
		queue := &QueueTail{dir: dir, log: log}
		queue.Read()
		if queue.checkout != checkout || !queue.IsAlive() || newest != nil && newest.Opened.After(queue.Opened) {
			queue.Close()
			continue
		}
		if newest != nil {
			newest.Close()
		}
		newest = queue
	}
	return newest
}

// Read takes in what has been recorded since the last Read.
func (q *QueueTail) Read() {
	readLines(q.log, &q.offset, func(raw []byte) {
		var line queueLine
		switch err := json.Unmarshal(raw, &line); {
		case err != nil: // A full disk has cut it short.
		case line.Opened != nil:
			q.Opened = line.Opened.At
			q.Titles = line.Opened.Titles
			q.checkout = line.Opened.Checkout
		case line.Began != nil && line.Began.Index >= 0 && line.Began.Index < len(q.Titles):
			q.Begun = append(q.Begun, *line.Began)
		case line.Ended != nil:
			q.Results = line.Ended
		}
	})
}

// IsAlive says that the queue has neither ended nor been killed.
func (q *QueueTail) IsAlive() bool { return q.dir.isAlive() }

// Stop asks the queue's process to stop it, and waits until it has ended.
func (q *QueueTail) Stop(ctx context.Context) error { return q.dir.stopRequest().send(ctx, q.IsAlive) }

// Close ends the reading.
func (q *QueueTail) Close() { _ = q.log.Close() }
