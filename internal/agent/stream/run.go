// Package stream runs an agent CLI that prints one JSON event a line. It holds what the adapters share.
package stream

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"sync"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/proc"
	"twofold/internal/text"
)

const (
	loggedLineBytes = 64 << 10
	activityBytes   = 80
	stderrTailBytes = 2 << 10
)

// Reader follows the events of one call.
type Reader interface {
	// Read takes one line, which it must not keep.
	Read(line []byte) Effect
	// Skip stands for a line that passed MaxLineBytes.
	Skip()
}

// ErrorReader is a Reader that follows the error output too.
type ErrorReader interface {
	// ReadError is never called during a Read.
	ReadError(line []byte) Effect
}

// Effect is what one event means to the process that printed it.
type Effect struct {
	// Progress is set when the event is a sign of life from the model.
	Progress *agent.Progress
	// Retry is set when the program waits to repeat a request.
	Retry *agent.Error
	// Halt ends the process, whose last events are still read.
	Halt bool
	// Final says that the call has its outcome. Later events are only logged.
	Final bool
	// Noise keeps the event out of the log, because a later one repeats it.
	Noise bool
}

// Ending is how the process ended.
type Ending struct {
	Code int
	// Stderr is the end of the error output, with keys blanked.
	Stderr string
	// RefusedFlag is the complaint about a flag, which a page of help may have pushed out of Stderr.
	RefusedFlag string
}

// Run runs the process, feeds its output to reader, and serves the request's Log, Progress and Retrying.
func Run(ctx context.Context, spec proc.Spec, request agent.Request, secrets *redact.Redactor, reader Reader) (Ending, error) {
	running, halt := context.WithCancel(ctx)
	defer halt()
	f := &follower{
		reader: reader, secrets: secrets, request: request, log: cmp.Or(request.Log, io.Discard),
		stderr: proc.NewTail(stderrTailBytes), done: make(chan struct{}), halt: halt,
	}
	stdout := &lines{limit: MaxLineBytes, handle: f.event}
	stderr := &lines{limit: loggedLineBytes, handle: f.complaint}
	spec.Stdout = stdout
	spec.Stderr = stderr
	spec.Done = f.done
	exit, err := proc.Run(running, spec)
	stdout.flush()
	stderr.flush()
	if running.Err() != nil && ctx.Err() == nil {
		err = nil // The reader halted it, and knows why.
	}
	return Ending{Code: exit.Code, Stderr: f.stderr.String(), RefusedFlag: f.refusedFlag}, err
}

type follower struct {
	reader  Reader
	secrets *redact.Redactor
	request agent.Request
	log     io.Writer
	stderr  *proc.Tail
	done    chan struct{}
	halt    func()

	// mutex makes the two outputs take turns.
	mutex       sync.Mutex
	final       bool
	refusedFlag string
}

func (f *follower) event(line []byte, whole bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var effect Effect
	switch {
	case f.final:
	case whole:
		effect = f.reader.Read(line)
	default:
		f.reader.Skip()
	}
	if !effect.Noise {
		_, _ = f.log.Write(f.forLog(line, whole))
	}
	f.apply(effect)
}

func (f *follower) complaint(line []byte, whole bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var effect Effect
	if reader, listens := f.reader.(ErrorReader); listens {
		effect = reader.ReadError(line)
	}
	if !effect.Noise {
		_, _ = io.MultiWriter(f.stderr, f.log).Write(f.forLog(line, whole)) // Neither writer fails.
		f.refusedFlag = cmp.Or(f.refusedFlag, string(unknownFlag.Find(line)))
	}
	if !f.final {
		f.apply(effect)
	}
}

func (f *follower) apply(effect Effect) {
	if effect.Progress != nil && f.request.Progress != nil {
		effect.Progress.Activity = text.Line(f.secrets.String(effect.Progress.Activity), activityBytes)
		f.request.Progress(*effect.Progress)
	}
	if effect.Retry != nil && f.request.Retrying != nil {
		f.request.Retrying(effect.Retry)
	}
	if effect.Halt {
		f.halt()
	}
	if effect.Final {
		f.final = true
		close(f.done)
	}
}

// forLog blanks the keys in a line, and cuts it if it is long.
func (f *follower) forLog(line []byte, whole bool) []byte {
	var entry bytes.Buffer
	blanking := f.secrets.Writer(&entry)
	_, _ = blanking.Write(line[:min(len(line), loggedLineBytes)])
	if whole && len(line) <= loggedLineBytes {
		_ = blanking.Flush()
	} else {
		// What was held back may be half of a key.
		entry.WriteString(" [cut]")
	}
	return append(entry.Bytes(), '\n')
}
