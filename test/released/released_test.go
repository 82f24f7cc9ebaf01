// Package released checks that what a released Twofold stored still opens, and resumes without repeating a finished call.
//
// Each file in testdata/format1 is a stopped run as the binary of commit d1a662d left it. A fixture is never
// rewritten: when one fails, mend the product. To add one, add a state and write it with that binary:
//
//	git worktree add --detach ../released d1a662d
//	go build -C ../released -o twofold ./cmd/twofold
//	go test ./test/released -write-with "$PWD/../released/twofold"
package released

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/testkit/rig"
)

var writeWith = flag.String("write-with", "", "write the missing fixtures with the released binary at this absolute `path`")

const fixtureDir = "testdata/format1"

var bin string

func TestMain(m *testing.M) { os.Exit(rig.MainInMemory(&bin, m.Run)) }

func TestStoredRunsOpenAndGoOn(t *testing.T) {
	for _, one := range allStates() {
		t.Run(one.name, func(t *testing.T) {
			t.Parallel()
			stored := open(t, one)
			stored.checkReports(t)
			stored.checkGoingOn(t, one)
		})
	}
}

func TestStoredRunsCanBeRevised(t *testing.T) {
	for _, one := range allStates() {
		t.Run(one.name, func(t *testing.T) {
			t.Parallel()
			open(t, one).checkRevising(t, one)
		})
	}
}

func allStates() []state {
	return slices.Concat(waitingStates, failedStates, signalledStates(), deliveryStates, finishedStates)
}

// open restores a state's fixture in a scratch directory.
func open(t *testing.T, one state) storedRun {
	path := filepath.Join(fixtureDir, one.name+".txtar")
	if *writeWith != "" {
		writeIfMissing(t, path, one)
	}
	return restore(t, path)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// output runs one of the world's programs, which must succeed, and returns all of its stdout.
func output(t *testing.T, w *rig.World, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := w.Command(program, args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s%s", program, args, err, stdout, &stderr)
	}
	return string(stdout)
}
