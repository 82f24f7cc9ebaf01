package store

import (
	"encoding/json"
	"os"
	"sync"
	"time"

	"twofold/internal/event"
	"twofold/internal/safefile"
)

const (
	activityFile = "activity.json"
	// activityDelay gathers many signs of life into one write.
	activityDelay = time.Second
)

// signOfLife is the latest progress of one job.
type signOfLife struct {
	At time.Time `json:"at"`
	event.Progressed
}

// activityBoard keeps what each running job is doing in one small file, for `twofold watch`.
// Nothing depends on it, so it is not flushed, and a failed write is no failure.
type activityBoard struct {
	path string

	mutex sync.Mutex
	byJob map[string]signOfLife
	// due is nil unless a write is waiting.
	due *time.Timer
}

func (b *activityBoard) take(happened event.Event) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch one := happened.(type) {
	case event.Ended:
		delete(b.byJob, one.Job)
	case event.Progressed:
		if b.byJob == nil {
			b.byJob = map[string]signOfLife{}
		}
		b.byJob[one.Job] = signOfLife{At: time.Now(), Progressed: b.byJob[one.Job].Then(one)}
		if b.due == nil {
			b.due = time.AfterFunc(activityDelay, b.write)
		}
	}
}

func (b *activityBoard) write() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.due == nil {
		return // The board was closed as the timer fired.
	}
	b.due = nil
	if encoded, err := json.Marshal(b.byJob); err == nil {
		_ = os.WriteFile(b.path, encoded, safefile.FileMode)
	}
}

func (b *activityBoard) close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.due != nil {
		b.due.Stop()
		b.due = nil
	}
	_ = os.Remove(b.path)
}

// readActivity gives nothing for a file that is missing or half written.
func readActivity(path string) (byJob map[string]signOfLife) {
	raw, _ := os.ReadFile(path)
	_ = json.Unmarshal(raw, &byJob)
	return byJob
}
