package released

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"twofold/internal/testkit/rig"
)

const (
	// hang ends a shell script at the moment for the signal, and says which process waits there.
	hang = "echo $$ > $FAKE_DIR/pid && mv $FAKE_DIR/pid $FAKE_DIR/hanging && exec sleep 600"

	// A check that begins with checkPrologue runs the file duringCheck, which no fixture keeps.
	duringCheck   = "../during-check.sh"
	checkPrologue = "if test -e $FAKE_DIR/during-check.sh; then . $FAKE_DIR/during-check.sh; fi\n"
)

// signalledStates are the runs that were interrupted or killed in the middle of something.
func signalledStates() []state {
	return slices.Concat(stoppedBy("sigint", syscall.SIGINT), stoppedBy("sigkill", syscall.SIGKILL))
}

func stoppedBy(name string, signal syscall.Signal) []state {
	signalled := func(args ...string) func(*testing.T, *rig.World) {
		return func(t *testing.T, w *rig.World) { signalWhenHanging(t, w, signal, args) }
	}
	const awaitOtherCoder = `until grep -q '\"commit\"' $FAKE_DIR/repo/.git/twofold/runs/*/state.json; do sleep 0.1; done; `
	return []state{
		{
			name:      name + "-coder",
			script:    `subtask = [{ id = "one" }, { id = "two" }]`,
			faults:    []string{`{ subtask = "two", run = "echo half > two.go; ` + awaitOtherCoder + hang + `" }`},
			reach:     signalled("run", "Build it"),
			next:      resume,
			calls:     taskRound(1, "a code two"),
			delivered: map[string]string{"one.go": "coded: one\n", "two.go": "half\ncoded: two\n"},
		},
		{
			name:   name + "-checks",
			config: `setup = ["mkdir -p node_modules/dep && echo dep > node_modules/dep/index.js"]` + "\n" + `checks = ["sh check.sh"]`,
			files:  map[string]string{".gitignore": "node_modules/\n", "check.sh": checkPrologue + "test -e node_modules/dep/index.js\n"},
			reach: func(t *testing.T, w *rig.World) {
				w.Write(duringCheck, "if test -e one.go; then "+hang+"; fi\n")
				signalWhenHanging(t, w, signal, []string{"run", "Build it"})
			},
			next:      resume,
			calls:     taskRound(1),
			delivered: map[string]string{"one.go": "coded: one\n"},
		},
		{
			name:      name + "-fixer",
			script:    oneFinding,
			files:     mainFile,
			faults:    []string{`{ role = "fix", run = "echo half >> main.go; ` + hang + `" }`},
			reach:     signalled("review", "main.go"),
			next:      resume,
			calls:     reviewRound(2, "a fix review"),
			delivered: map[string]string{"main.go": "half\nfixed: Off by one\n"},
		},
		{
			name:   name + "-prover",
			script: `finding = [{ title = "Off by one", file = "lib.sh", verdict = "refute" }]`,
			rules: []string{
				`{ role = "prove", run = "echo 'grep limit=10 lib.sh' > tests/limit.sh" }`,
				`{ role = "fix", run = "echo limit=10 > lib.sh" }`,
			},
			config:    `checks = ["for t in tests/*.sh; do sh -e $t || exit; done"]`,
			files:     map[string]string{"lib.sh": "limit=9\n", "tests/load.sh": ". ./lib.sh\n"},
			faults:    []string{`{ role = "prove", run = "echo '# half' > tests/limit.sh; ` + hang + `" }`},
			reach:     signalled("review", "lib.sh"),
			next:      resume,
			calls:     reviewRound(2, "b prove", "a examine proof", "a fix review"),
			delivered: map[string]string{"lib.sh": "limit=10\n", "tests/limit.sh": "grep limit=10"},
		},
	}
}

func signalWhenHanging(t *testing.T, w *rig.World, signal syscall.Signal, args []string) {
	twofold := w.Command("twofold", args...)
	must(t, twofold.Start())
	defer func() { _ = twofold.Process.Kill() }() // In case the moment never comes.
	await(t, "a process to hang", func() bool {
		_, err := os.Stat(filepath.Join(w.Work, "hanging"))
		return err == nil
	})
	must(t, twofold.Process.Signal(signal))
	_ = twofold.Wait() // It fails, as it should.

	// After SIGKILL it is the guardian that ends the children. A zombie has ended.
	pid := strings.TrimSpace(w.Read("../hanging"))
	await(t, "the hanging process to end", func() bool {
		status, _ := w.Command("ps", "-o", "stat=", "-p", pid).Output()
		return len(status) == 0 || status[0] == 'Z'
	})
}

func await(t *testing.T, what string, happened func() bool) {
	deadline := time.Now().Add(time.Minute)
	for !happened() {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
		time.Sleep(200 * time.Millisecond)
	}
}
