package workspace

import (
	"testing"

	"twofold/internal/result"
	"twofold/internal/run"
)

var (
	builds    = result.Check{Command: "build", Passed: true}
	testsFail = result.Check{Command: "test", ExitCode: 1, Output: "first"}
	lints     = result.Check{Command: "lint", Passed: true}
	firstTry  = []result.Check{builds, testsFail, lints}
)

func TestWhatASecondTryRuns(t *testing.T) {
	w, j := newPlainWorkspace(t)
	w.branch = "twofold/a1"
	equal(t, "no check wrote files", w.toRepeat(firstTry, false), []string{"test"})
	equal(t, "one did", w.toRepeat(firstTry, true), []string{"build", "test"})

	ok(t, j.Apply(run.FlagsGiven{Flags: run.Flags{IgnoreRed: true}}, run.BaseSettled{Checks: firstTry}))
	equal(t, "an ignored check", w.toRepeat(firstTry, true), nil)
	w.branch = ""
	equal(t, "that with a prover's test", w.toRepeat(firstTry, false), []string{"test"})
}

func TestWhatASecondTryChanges(t *testing.T) {
	passes := []result.Check{builds, {Command: "test", Passed: true}}
	equal(t, "it passes", afterSecondTry(firstTry, passes), []result.Check{builds, {Command: "test", Passed: true, Flaky: true}, lints})
	equal(t, "it fails again", afterSecondTry(firstTry, []result.Check{builds, {Command: "test", Output: "second"}}), firstTry)
	equal(t, "its setup fails", afterSecondTry(firstTry, []result.Check{{Command: "install"}}), firstTry)
}

func TestTheLiveViewGetsTheLastLineWithWords(t *testing.T) {
	var shown []string
	live := &lastLineWriter{show: func(line string) { shown = append(shown, line) }}
	for _, part := range []string{"one\ntw", "o\n\n", "10%\r20%", "\n\x1b[32mok\x1b[0m\n"} {
		_, err := live.Write([]byte(part))
		ok(t, err)
	}
	equal(t, "lines", shown, []string{"tw", "two", "20%", "ok"})
}
