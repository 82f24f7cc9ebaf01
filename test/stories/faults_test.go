package stories

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["signal"], commands["ended"], commands["awaitend"] = sendSignal, ended, awaitEnd
}

var signals = map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP, "KILL": syscall.SIGKILL}

// signal NAME sends a signal to the newest background command.
func sendSignal(ts *testscript.TestScript, _ bool, args []string) {
	running := ts.BackgroundCmds()
	ts.Check(running[len(running)-1].Process.Signal(signals[args[0]]))
}

// ended FILE checks that no process whose id is in the file still runs. Negated, all of them must.
func ended(ts *testscript.TestScript, negated bool, args []string) {
	for _, pid := range pidsIn(ts, args[0]) {
		if runs(pid) != negated {
			ts.Fatalf("whether process %d runs: %t", pid, !negated)
		}
	}
}

// awaitend FILE waits for the processes whose ids are in the file to be ended by a guardian.
func awaitEnd(ts *testscript.TestScript, _ bool, args []string) {
	deadline := time.Now().Add(2 * time.Minute)
	for _, pid := range pidsIn(ts, args[0]) {
		for runs(pid) && time.Now().Before(deadline) {
			time.Sleep(20 * time.Millisecond)
		}
	}
	ended(ts, false, args)
}

func pidsIn(ts *testscript.TestScript, file string) (pids []int) {
	content, err := os.ReadFile(ts.MkAbs(file))
	ts.Check(err)
	for word := range strings.FieldsSeq(string(content)) {
		pid, err := strconv.Atoi(word)
		ts.Check(err)
		pids = append(pids, pid)
	}
	if len(pids) == 0 {
		ts.Fatalf("%s names no process", file)
	}
	return pids
}

// runs is false for a zombie, which lingers where nothing reaps orphans.
func runs(pid int) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return len(state) > 0 && !strings.Contains(string(state), "Z")
}
