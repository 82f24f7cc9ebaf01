package proc

import (
	"os"
	"os/exec"
	"syscall"
)

// child is a process that Run started.
type child struct {
	cmd    *exec.Cmd
	exited chan struct{}
	// tree is nil for a brief child. The registry's mutex guards it.
	tree *tree
}

// end ends the child, if it still runs, and everything that it started.
func (c *child) end(first syscall.Signal) {
	if first != 0 && !isClosed(c.exited) {
		if c.tree != nil {
			children.leftBy(c) // The tree learns of its descendants while they still have their parent.
		}
		c.signalGroup(first)
		awaitClose(c.exited, interruptGrace)
	}
	if c.tree != nil {
		endAll(func() []process { return children.leftBy(c) }, terminateGrace)
	}
	// The group needs no process table, so this also holds where there is none to read.
	if !isClosed(c.exited) {
		c.signalGroup(syscall.SIGTERM)
		awaitClose(c.exited, terminateGrace)
	}
	c.signalGroup(syscall.SIGKILL)
	awaitClose(c.exited, killGrace)
}

func (c *child) signalGroup(signal syscall.Signal) {
	pid := c.cmd.Process.Pid
	if isClosed(c.exited) && syscall.Kill(pid, 0) == nil {
		return // The id is another process's by now.
	}
	_ = syscall.Kill(-pid, signal)
}

func (c *child) code() int {
	if !isClosed(c.exited) || c.cmd.ProcessState == nil {
		return signalled + int(syscall.SIGKILL)
	}
	return exitCode(c.cmd.ProcessState)
}

// signalled is what a shell adds to the number of the signal that ended a process.
const signalled = 128

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalled + int(status.Signal())
	}
	return state.ExitCode()
}
