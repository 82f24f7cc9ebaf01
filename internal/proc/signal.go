package proc

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

const exitInterrupted = 130

// NotifyContext returns a context that the first SIGINT, SIGTERM or SIGHUP cancels; onFirst, if any, is then called.
// A second signal, or a shutdown that takes too long, ends every child and exits with 130.
// From now on a write to a closed stdout or stderr is an error, not the end of the program.
func NotifyContext(ctx context.Context, onFirst func()) (context.Context, func()) {
	// Caught, not ignored: children would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	// Under nohup the run is meant to outlive its terminal.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		if !awaitSignal(signals, stopped) {
			return
		}
		cancel()
		go forceExit(signals, stopped)
		if onFirst != nil {
			onFirst()
		}
	}()
	return ctx, sync.OnceFunc(func() {
		signal.Stop(signals)
		close(stopped)
		cancel()
	})
}

// awaitSignal says whether a signal for this program came before it stopped listening.
func awaitSignal(signals <-chan os.Signal, stopped <-chan struct{}) bool {
	for {
		select {
		case <-stopped:
			return false
		case received := <-signals:
			if received != syscall.SIGINT || !terminalIsLent.Load() {
				return true
			}
		}
	}
}

// forceExit waits for a reason not to let the shutdown finish.
func forceExit(signals <-chan os.Signal, stopped <-chan struct{}) {
	const echoWindow = 50 * time.Millisecond
	began := time.Now()
	limit := time.After(shutdownLimit)
	for {
		select {
		case <-stopped:
			return
		case <-limit:
		case next := <-signals:
			// A closing terminal and its shell both hang up, and timeout(1) signals a process and then its group.
			if next == syscall.SIGHUP || next == syscall.SIGTERM && time.Since(began) < echoWindow {
				continue
			}
		}
		// Never thawed, so that no Run starts or returns any more.
		children.freeze()
		children.clearAway()
		os.Exit(exitInterrupted)
	}
}
