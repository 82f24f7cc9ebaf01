// Package stream runs an agent CLI that prints one JSON event a line. It holds what the adapters share.
package stream

import (
	"bytes"
	"cmp"
	"context"
	"io"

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

// Effect is what one event means to the process that printed it.
type Effect struct {
	// Progress is set when the event is a sign of life from the model.
	Progress *agent.Progress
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
}

// Run runs the process, feeds its output to reader, and serves the request's Log and Progress.
func Run(ctx context.Context, spec proc.Spec, request agent.Request, secrets *redact.Redactor, reader Reader) (Ending, error) {
	f := &follower{
		reader: reader, secrets: secrets, log: cmp.Or(request.Log, io.Discard),
		progress: request.Progress, done: make(chan struct{}),
	}
	tail := proc.NewTail(stderrTailBytes)
	stdout := &lines{limit: MaxLineBytes, handle: f.event}
	stderr := &lines{limit: loggedLineBytes, handle: func(line []byte, whole bool) {
		_, _ = io.MultiWriter(tail, f.log).Write(f.forLog(line, whole)) // Neither writer fails.
	}}
	spec.Stdout = stdout
	spec.Stderr = stderr
	spec.Done = f.done
	exit, err := proc.Run(ctx, spec)
	stdout.flush()
	stderr.flush()
	return Ending{Code: exit.Code, Stderr: tail.String()}, err
}

type follower struct {
	reader   Reader
	secrets  *redact.Redactor
	log      io.Writer
	progress func(agent.Progress)
	done     chan struct{}
	final    bool
}

func (f *follower) event(line []byte, whole bool) {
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
	if effect.Progress != nil && f.progress != nil {
		effect.Progress.Activity = text.Line(f.secrets.String(effect.Progress.Activity), activityBytes)
		f.progress(*effect.Progress)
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
