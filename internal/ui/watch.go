package ui

import (
	"io"
	"sync"
	"time"

	"twofold/internal/event"
)

// A display turns events into output. It does no I/O and reads no clock.
type display interface {
	take(e event.Event, now time.Time)
	// output is what to write now; final is the last of it.
	output(now time.Time) string
	final() string
}

// Watch shows progress on Err until stop is called. When stop returns, all is written and the live part is gone.
func Watch(t Terminal) (sink event.Sink, stop func()) {
	w := &watcher{out: t.Err, display: &plainLog{}, done: make(chan struct{})}
	if t.Live() {
		w.display = &liveView{size: t.size}
	} else {
		w.wake = make(chan struct{}, 1)
	}
	var writer sync.WaitGroup
	writer.Go(w.write)
	return w.take, sync.OnceFunc(func() {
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

func (w *watcher) take(e event.Event) {
	w.mu.Lock()
	w.display.take(e, time.Now())
	w.mu.Unlock()
	select {
	case w.wake <- struct{}{}:
	default:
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
