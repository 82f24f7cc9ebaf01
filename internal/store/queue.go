package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"twofold/internal/result"
	"twofold/internal/safefile"
)

// Queue is the record by which other processes find a queue while it goes on. It is safe for concurrent use.
// The record is alive while its lock is held, and nothing but `watch` and `stop` depends on it.
type Queue struct {
	dir  queueDir
	lock *flock.Flock

	writing sync.Mutex
	log     *os.File
}

// queueLine is a line of a queue's log. One field is set.
type queueLine struct {
	Opened *queueOpened    `json:"opened,omitempty"`
	Began  *QueuedRun      `json:"began,omitempty"`
	Ended  []result.Result `json:"ended,omitempty"`
}

type queueOpened struct {
	At       time.Time `json:"at"`
	Checkout string    `json:"checkout"`
	Titles   []string  `json:"titles"`
}

// QueuedRun says which run a queue's task has.
type QueuedRun struct {
	Index int    `json:"index"`
	ID    string `json:"id"`
}

// queueDir holds one queue's log, lock and stop request.
type queueDir string

func (d queueDir) logPath() string { return filepath.Join(string(d), "log.jsonl") }

func (d queueDir) stopRequest() stopRequest { return stopRequest(filepath.Join(string(d), "stop")) }

func (d queueDir) lock() *flock.Flock {
	return flock.New(filepath.Join(string(d), "lock"), flock.SetPermissions(safefile.FileMode))
}

func (d queueDir) isAlive() bool {
	lock := d.lock()
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

func (s Store) queuesDir() string { return filepath.Join(s.Dir, "queues") }

func (s Store) queueDirs() (dirs []queueDir) {
	entries, _ := os.ReadDir(s.queuesDir()) // It is missing until the first queue.
	for _, entry := range entries {
		dirs = append(dirs, queueDir(filepath.Join(s.queuesDir(), entry.Name())))
	}
	return dirs
}

// BeginQueue records a queue of tasks with these titles, and removes the records of queues that were killed.
func (s Store) BeginQueue(checkout string, titles []string) (*Queue, error) {
	if err := os.MkdirAll(s.queuesDir(), safefile.DirMode); err != nil {
		return nil, err
	}
	// Until it has its own lock, a new record looks like a dead one to another queue that begins.
	unlock, err := safefile.Lock(context.Background(), filepath.Join(s.Dir, "queues.lock"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	for _, dir := range s.queueDirs() {
		if !dir.isAlive() {
			_ = os.RemoveAll(string(dir))
		}
	}
	dir := queueDir(filepath.Join(s.queuesDir(), rand.Text()))
	queue := &Queue{dir: dir, lock: dir.lock()}
	if err := queue.open(queueOpened{At: time.Now(), Checkout: checkout, Titles: titles}); err != nil {
		queue.remove()
		return nil, fmt.Errorf("recording the queue: %w", err)
	}
	return queue, nil
}

func (q *Queue) open(opened queueOpened) (err error) {
	if err := os.Mkdir(string(q.dir), safefile.DirMode); err != nil {
		return err
	}
	if err := q.lock.Lock(); err != nil {
		return err
	}
	q.log, err = os.OpenFile(q.dir.logPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, safefile.FileMode)
	if err != nil {
		return err
	}
	return q.add(queueLine{Opened: &opened})
}

// Began says which run a task has, whether that is new, goes on, or was finished by an earlier command.
func (q *Queue) Began(index int, runID string) {
	_ = q.add(queueLine{Began: &QueuedRun{Index: index, ID: runID}})
}

// UntilStopped returns a context that ends when `twofold stop` asks the whole queue to stop, and the function that ends the listening.
func (q *Queue) UntilStopped(ctx context.Context) (context.Context, func()) {
	return q.dir.stopRequest().listen(ctx)
}

// End gives the results to whoever watches, and removes the record. A watcher has the log open, and so can still read it.
func (q *Queue) End(runs []result.Result) {
	_ = q.add(queueLine{Ended: runs})
	q.remove()
}

func (q *Queue) add(line queueLine) error {
	q.writing.Lock()
	defer q.writing.Unlock()
	return json.NewEncoder(q.log).Encode(line)
}

func (q *Queue) remove() {
	_ = q.log.Close()
	_ = os.RemoveAll(string(q.dir))
	_ = q.lock.Unlock()
}
