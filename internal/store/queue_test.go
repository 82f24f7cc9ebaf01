package store

import (
	"testing"

	"twofold/internal/result"
)

func beginQueue(t *testing.T, s Store) *Queue {
	t.Helper()
	queue, err := s.BeginQueue("/here", []string{"One", "Two"})
	if err != nil {
		t.Fatal(err)
	}
	return queue
}

func TestAWatcherGetsTheResultsOfAQueueWhoseRecordIsGone(t *testing.T) {
	s := In(t.TempDir())
	queue := beginQueue(t, s)
	if s.LiveQueue("/elsewhere") != nil {
		t.Error("another checkout has the queue")
	}
	tail := s.LiveQueue("/here")
	defer tail.Close()
	queue.Began(1, "b")
	queue.End([]result.Result{{}, {ID: "b"}})
	tail.Read()
	if tail.IsAlive() || len(tail.Begun) != 1 || len(tail.Results) != 2 || len(s.queueDirs()) != 0 {
		t.Errorf("read %+v, and left %v", tail, s.queueDirs())
	}
}

func TestAKilledQueueIsNotAliveAndTheNextRemovesItsRecord(t *testing.T) {
	s := In(t.TempDir())
	_ = beginQueue(t, s).lock.Unlock()
	if s.LiveQueue("/here") != nil {
		t.Error("it looks alive")
	}
	first := beginQueue(t, s)
	defer first.End(nil)
	second := beginQueue(t, s)
	defer second.End(nil)
	if dirs := s.queueDirs(); len(dirs) != 2 {
		t.Errorf("two live queues have the records %v", dirs)
	}
}
