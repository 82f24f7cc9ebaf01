package proc

import (
	"context"
	"io"
	"os/exec"
	"sync/atomic"
	"syscall"
)

// terminalIsLent says that Ctrl-C is meant for the program that RunInTerminal started.
var terminalIsLent atomic.Bool

// RunInTerminal lends the terminal to a program of the person's own, such as an editor, and returns its exit code.
// Unlike Run's children it stays in this session and has no mark: a window that it leaves open is theirs to close.
func RunInTerminal(ctx context.Context, argv []string, in io.Reader, out io.Writer) (code int, err error) {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = Environ()
	cmd.Stdin = in
	cmd.Stdout = out
	cmd.Stderr = out
	// An editor that is asked to stop saves what it can, and puts the terminal back.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = terminateGrace

	terminalIsLent.Store(true)
	defer terminalIsLent.Store(false)
	defer children.pauseAdopting()()
	err = cmd.Run()
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case cmd.ProcessState == nil:
		return 0, err
	}
	return exitCode(cmd.ProcessState), nil
}

// pauseAdopting lets orphans go to init, since an adopted one would be ended with the next child.
func (r *registry) pauseAdopting() (resume func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.adopting {
		return func() {}
	}
	setAdopting(false)
	return func() { setAdopting(true) }
}
