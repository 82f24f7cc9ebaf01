package ui

import (
	"io"
	"sync"
	"time"

	"twofold/internal/event"
)

// A display gives the output for the events that it has taken. It does no I/O and reads no clock.
type display interface {
	// output is what to write now; final is the last of it.
	output(now time.Time) string
	final() string
}

// runDisplay shows one run.
type runDisplay interface {
	display
	take(e event.Event, now time.Time)
}

// queueDisplay shows the runs of a queue, each known by its task's index.
type queueDisplay interface {
	display
	take(index int, e event.Event, now time.Time)
}

// Watch shows progress on Err until stop is called. When stop returns, all is written and the live part is gone.
func Watch(t Terminal) (sink event.Sink, stop func()) {
	var shown runDisplay = &plainLog{}
	if t.Live() {
		shown = &liveView{size: t.size}
	}
	w, stop := startWatcher(t, shown)
	return w.sink(shown.take), stop
}

// WatchQueue is Watch for a queue of tasks with these titles. sinkFor gives the sink of the task at an index.
func WatchQueue(t Terminal, titles []string) (sinkFor func(index int) event.Sink, stop func()) {
	var shown queueDisplay = newQueueLog(titles)
	if t.Live() {
		shown = newQueueView(titles, t.size)
	}
	w, stop := startWatcher(t, shown)
	return func(index int) event.Sink {
		return w.sink(func(e event.Event, now time.Time) { shown.take(index, e, now) })
	}, stop
}

func startWatcher(t Terminal, shown display) (w *watcher, stop func()) {
	w = &watcher{out: t.Err, display: shown, done: make(chan struct{})}
	if !t.Live() {
		w.wake = make(chan struct{}, 1)
	}
	var writer sync.WaitGroup
	writer.Go(w.write)
	return w, sync.OnceFunc(func() {
		close(w.done)
		writer.Wait()
	})
}

// watcher writes outside its lock, so that a stalled terminal or a full pipe never holds up the run.
type watcher struct {
	out io.Writer
	// wake has a line written at once. It is nil for the live view, which keeps to its frames.
	wake chan struct{}
	done chan struct{}

	mu      sync.Mutex
	display display
}

const frameTime = 100 * time.Millisecond

// sink gives each event to take, with its time, under the display's lock.
func (w *watcher) sink(take func(event.Event, time.Time)) event.Sink {
	return func(e event.Event) {
		w.mu.Lock()
		if replayed, ok := e.(event.Replayed); ok {
			take(replayed.Event, replayed.At)
		} else {
			take(e, time.Now())
		}
		w.mu.Unlock()
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

func (w *watcher) write() {
	frames := time.NewTicker(frameTime)
	defer frames.Stop()
	for {
		select {
		case <-w.done:
			w.flush(w.display.final)
			return
		case <-w.wake:
		case <-frames.C:
		}
		w.flush(func() string { return w.display.output(time.Now()) })
	}
}

func (w *watcher) flush(render func() string) {
	w.mu.Lock()
	output := render()
	w.mu.Unlock()
	if output != "" {
		_, _ = io.WriteString(w.out, output) // A run does not fail because nobody is watching it.
	}
}
