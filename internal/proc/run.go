// Package proc is the only place that starts and ends processes.
//
// Every child leads a session of its own and carries a mark in its environment. A child's tree is
// whatever has that mark, shares a session with the tree, or was seen to descend from it.
package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Spec is one process to run.
type Spec struct {
	Argv []string
	// ShownAs, if set, is what a Tracer is told in place of Argv.
	ShownAs []string
	Dir     string
	// Env is the whole environment; nil means Environ().
	Env   []string
	Stdin io.Reader
	// Stdout and Stderr may be nil, or the same writer. A failed write ends the process.
	Stdout, Stderr io.Writer
	// Timeout is no limit when zero.
	Timeout time.Duration
	// Done is closed when the caller has its result. The process then gets a short grace to exit.
	Done <-chan struct{}
	// FirstSignal, if set, ends the process's own group before the rest of its tree gets SIGTERM.
	FirstSignal syscall.Signal
	// Brief is for a short helper such as git. When cancelled it gets a grace to finish, so that
	// it leaves no lock. To keep it cheap, only its process group is ended with it.
	Brief bool
}

// Exit is how a process ended.
type Exit struct {
	// Code is 128 plus the signal's number for a process that a signal ended.
	Code int
	// Stderr is the end of the error output.
	Stderr string
	// Lingered says that the process had to be ended after Spec.Done. Code is then 0.
	Lingered bool
}

// ErrTimeout says that Spec.Timeout ended the process.
var ErrTimeout = errors.New("timed out")

const stderrTailBytes = 8 << 10

// Run runs a process, and returns when it and everything that it started have ended.
// An exit code other than 0 is not an error.
func Run(ctx context.Context, spec Spec) (Exit, error) {
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	if len(spec.Argv) == 0 {
		return Exit{}, errors.New("no program to run")
	}
	cmd := exec.Command(spec.Argv[0], spec.Argv[1:]...)
	cmd.Dir = spec.Dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	mark := newChildMark()
	cmd.Env = childEnviron(ctx, spec, mark)
	trace(ctx, spec, cmd.Env)
	streams, err := connect(cmd, spec)
	if err != nil {
		return Exit{}, err
	}
	child, err := children.start(cmd, mark, spec.Brief)
	streams.begin(spec.Stdin)
	if err != nil {
		_ = streams.finish()
		return Exit{}, startFailure(spec, err)
	}

	lingered, err := supervise(ctx, spec, child, streams)
	child.end(spec.FirstSignal)
	children.remove(child)
	if streamErr := streams.finish(); err == nil {
		err = streamErr
	}
	exit := Exit{Stderr: streams.stderr.String(), Lingered: lingered}
	if !lingered {
		exit.Code = child.code()
	}
	return exit, err
}

// supervise waits until the child has exited or has to be ended, and says why it has to.
func supervise(ctx context.Context, spec Spec, child *child, streams *streams) (lingered bool, err error) {
	var expired <-chan struct{}
	if spec.Timeout > 0 {
		timer, stop := WithTimeout(context.WithoutCancel(ctx), spec.Timeout)
		defer stop()
		expired = timer.Done()
	}
	select {
	case <-child.exited:
		// A filter such as tee may still be passing the last output on.
		awaitClose(streams.ended, flushGrace)
		return false, nil
	case <-spec.Done:
		select {
		case <-child.exited:
		case <-ctx.Done():
		case <-time.After(lingerGrace):
		}
	case err = <-streams.failed:
		return false, err
	case <-expired:
		err = ErrTimeout
	case <-ctx.Done():
		err = ctx.Err()
		if spec.Brief {
			awaitClose(child.exited, briefGrace)
		} else if spec.Done != nil {
			// The result may be written and not yet read. One that follows a signal could not be trusted.
			awaitClose(spec.Done, flushGrace)
			if isClosed(child.exited) {
				return false, nil
			}
		}
	}
	// A result that is already in hand is not lost to a cancellation.
	if isClosed(spec.Done) {
		return !isClosed(child.exited), nil
	}
	return false, err
}

// startFailure blames a missing directory, which the system reports as a missing program.
func startFailure(spec Spec, err error) error {
	if _, dirErr := os.Stat(spec.Dir); spec.Dir != "" && dirErr != nil {
		return dirErr
	}
	return err
}

// LookPath finds a program as Run does.
func LookPath(name string) (string, error) { return exec.LookPath(name) }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func awaitClose(c <-chan struct{}, patience time.Duration) {
	select {
	case <-c:
	case <-time.After(patience):
	}
}
