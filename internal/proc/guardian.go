package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// guardianVariable makes this program a guardian, of the processes with the mark that it holds.
const guardianVariable = "TWOFOLD_GUARDIAN"

// guardian is a process that waits on a pipe which only this one holds open. Its methods accept nil.
type guardian struct {
	cmd  *exec.Cmd
	pipe io.WriteCloser
}

// Guard starts a guardian, which ends this process's children if it is killed.
// release ends whatever is left, and the guardian. The program must call RunGuardian first thing.
func Guard() (release func(), err error) {
	defer children.freeze()()
	if children.guardian != nil || os.Getenv(guardianVariable) != "" {
		return nil, errors.New("this process already has a guardian, or is one")
	}
	children.adopting = children.adopting || adoptOrphans()
	children.guardian, err = startGuardian()
	if err != nil {
		return nil, fmt.Errorf("cannot start the guardian process: %w", err)
	}
	children.guardian.tell(children.will())
	return sync.OnceFunc(func() {
		defer children.freeze()()
		children.clearAway()
	}), nil
}

func startGuardian() (*guardian, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path: self, Args: []string{os.Args[0], "(guardian)"}, Dir: "/",
		Env:         []string{guardianVariable + "=" + instanceMark},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	pipe, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	return &guardian{cmd: cmd, pipe: pipe}, nil
}

func (g *guardian) pid() int {
	if g == nil {
		return 0
	}
	return g.cmd.Process.Pid
}

func (g *guardian) tell(w will) {
	if g != nil {
		// If somebody has killed the guardian, Sweep is what remains.
		_, _ = io.WriteString(g.pipe, w.String())
	}
}

func (g *guardian) dismiss() {
	if g != nil {
		_ = g.cmd.Process.Kill()
		_ = g.cmd.Wait()
	}
}

// RunGuardian does a guardian's work if Guard started this process, and says whether it did.
func RunGuardian() bool {
	mark := os.Getenv(guardianVariable)
	if mark == "" {
		return false
	}
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	w := lastWill(os.Stdin)
	// Keys go first, and again in case a dying process wrote them back.
	w.removePaths()
	abandoned := w.tree(mark)
	endAbandoned(abandoned)
	// A child that was in the middle of exec showed no mark.
	time.Sleep(20 * time.Millisecond)
	endAbandoned(abandoned)
	w.removePaths()
	return true
}
