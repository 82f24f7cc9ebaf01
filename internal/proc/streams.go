package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync"
	"syscall"
	"time"
)

// streams carries a child's input and output. Unlike os/exec, it does not wait for
// every holder of a pipe to close it, and still loses nothing that was written.
type streams struct {
	stdin   *os.File
	outputs []output
	// childEnds are closed here once the child has them.
	childEnds []*os.File
	stderr    *Tail
	// failed holds the first error of the caller's reader or writers.
	failed chan error
	// ended is closed when all output has been passed on.
	ended chan struct{}
}

type output struct {
	pipe *os.File
	to   io.Writer
}

func connect(cmd *exec.Cmd, spec Spec) (*streams, error) {
	s := &streams{stderr: NewTail(stderrTailBytes), failed: make(chan error, 1), ended: make(chan struct{})}
	var stderr io.Writer = s.stderr
	if spec.Stderr != nil {
		stderr = io.MultiWriter(s.stderr, spec.Stderr)
	}
	var err error
	cmd.Stderr, err = s.outputTo(stderr)
	switch {
	case err != nil || spec.Stdout == nil:
	case reflect.ValueOf(spec.Stdout).Comparable() && spec.Stdout == spec.Stderr:
		// One pipe keeps the order in which the two were written.
		cmd.Stdout = cmd.Stderr
	default:
		cmd.Stdout, err = s.outputTo(spec.Stdout)
	}
	if err == nil && spec.Stdin != nil {
		var childEnd *os.File
		childEnd, s.stdin, err = os.Pipe()
		cmd.Stdin = childEnd
		s.childEnds = append(s.childEnds, childEnd)
	}
	if err != nil {
		s.begin(nil)
		return nil, errors.Join(err, s.finish())
	}
	return s, nil
}

func (s *streams) outputTo(w io.Writer) (*os.File, error) {
	pipe, childEnd, err := os.Pipe()
	if err == nil {
		s.outputs = append(s.outputs, output{pipe: pipe, to: w})
		s.childEnds = append(s.childEnds, childEnd)
	}
	return childEnd, err
}

func (s *streams) begin(stdin io.Reader) {
	for _, end := range s.childEnds {
		_ = end.Close()
	}
	if stdin != nil {
		go s.feed(stdin)
	}
	var copying sync.WaitGroup
	for _, out := range s.outputs {
		copying.Go(func() { s.fail(out.pass()) })
	}
	go func() {
		copying.Wait()
		close(s.ended)
	}()
}

func (s *streams) feed(stdin io.Reader) {
	defer s.stdin.Close()
	// A child need not read its input.
	if _, err := io.Copy(s.stdin, stdin); !errors.Is(err, syscall.EPIPE) && !errors.Is(err, os.ErrClosed) {
		s.fail(err)
	}
}

func (s *streams) fail(err error) {
	if err == nil {
		return
	}
	select {
	case s.failed <- err:
	default:
	}
}

// finish passes on what the pipes still hold, and closes them.
func (s *streams) finish() error {
	_ = s.stdin.Close()
	for _, out := range s.outputs {
		_ = out.pipe.SetReadDeadline(time.Now())
	}
	<-s.ended
	select {
	case err := <-s.failed:
		return err
	default:
		return nil
	}
}

// maxPipeBytes is the most that a pipe can be made to hold without privileges.
const maxPipeBytes = 1 << 20

func (o output) pass() error {
	defer o.pipe.Close()
	_, err := io.Copy(o.to, o.pipe)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	raw, err := o.pipe.SyscallConn()
	if err != nil {
		return err
	}
	var copyErr error
	err = raw.Control(func(fd uintptr) { _, copyErr = io.Copy(o.to, io.LimitReader(backlog(fd), maxPipeBytes)) })
	return errors.Join(err, copyErr)
}

// backlog reads a non-blocking pipe, and ends where it would have to wait.
type backlog uintptr

func (fd backlog) Read(p []byte) (int, error) {
	n, err := syscall.Read(int(fd), p)
	switch {
	case n > 0:
		return n, nil
	case errors.Is(err, syscall.EINTR):
		return 0, nil
	}
	return 0, io.EOF
}
