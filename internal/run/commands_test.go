package run_test

import (
	"slices"
	"strings"
	"testing"

	"twofold/internal/config"
	"twofold/internal/project"
	"twofold/internal/result"
	"twofold/internal/run"
)

var (
	webCommands = project.Commands{Checks: []string{"npm test"}, Setup: []string{"npm ci"}, Relock: []string{"npm install"}}
	foundWeb    = run.Detected{Origin: webCommands, Head: webCommands, Possible: webCommands, Manifests: []string{"package.json"}}
	// detecting has no checks in its config.
	detecting = after(unchecked, configured(func(c *config.Config) { c.Checks = nil }))
	inWeb     = after(detecting, foundWeb)
)

func failed(command string) []result.Check { return []result.Check{{Command: command, ExitCode: 1}} }

func succeeded(command string) []result.Check {
	return []result.Check{{Command: command, Passed: true}}
}

func checksGiven(commands ...string) run.Change {
	return run.FlagsGiven{Flags: run.Flags{Checks: commands}}
}

func wantDue(t *testing.T, what string, r run.Run, want run.Due) {
	t.Helper()
	if got := r.NextInLoop(true).Due; got != want {
		t.Errorf("%s: move %d is due, want %d", what, got, want)
	}
	if _, err := run.Decode(id, []byte(encode(t, r))); err != nil {
		t.Errorf("%s: the state does not load: %v", what, err)
	}
}

func TestFlagsGoBeforeTheConfigAndThatBeforeDetection(t *testing.T) {
	noSetup := configured(func(c *config.Config) { c.Checks, c.Setup = nil, []string{} })
	for name, test := range map[string]struct {
		run  run.Run
		want string
	}{
		"detected":            {inWeb, "npm ci; npm test; npm install"},
		"no manifest changed": {after(detecting, run.Detected{Head: webCommands}), "npm ci; npm test"},
		"an empty list":       {after(detecting, noSetup, foundWeb), "npm test; npm install"},
		"a flag":              {after(inWeb, checksGiven("lint")), "npm ci; lint; npm install"},
		"a flag and a config": {after(unchecked, checksGiven("lint")), "lint"},
		"a read-only review":  {after(newReadOnly, checksGiven("lint")), ""},
	} {
		commands := test.run.Commands()
		if got := strings.Join(slices.Concat(commands.Setup, commands.Checks, commands.Relock), "; "); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAResultStandsOnlyForItsCommands(t *testing.T) {
	webGreen := after(inWeb, run.Checked{Commit: head, Checks: succeeded("npm test")})
	more := run.Detected{Head: project.Commands{Checks: []string{"npm test", "go test"}}}
	wantDue(t, "nothing detected yet", detecting, run.DueDetection)
	wantDue(t, "the same commands", after(webGreen, foundWeb), run.DueNewRound)
	wantDue(t, "another project", after(webGreen, more), run.DueChecks)
	wantDue(t, "the same flag", after(unchecked, checksGiven("make test"), run.Checked{Commit: head, Checks: green}, checksGiven("make test")), run.DueNewRound)
	wantDue(t, "more checks after a pass", after(passed, checksGiven("make test", "lint")), run.DueChecks)
}

func TestAFailedRelockGatesEvenWithoutChecks(t *testing.T) {
	onlyRelock := run.Detected{Head: project.Commands{Relock: webCommands.Relock}, Manifests: foundWeb.Manifests}
	broken := after(detecting, onlyRelock, run.Checked{Commit: head, Checks: failed("npm install")})
	wantDue(t, "failed", broken, run.DueNewFix)

	gone := after(broken, run.Detected{Manifests: foundWeb.Manifests})
	wantDue(t, "its project is gone", gone, run.DueNewRound)
	if left := gone.Result().Checks; len(left) > 0 {
		t.Errorf("the result still has %v", left)
	}
}

func TestLockFilesAreCommittedOnceInARow(t *testing.T) {
	locked := after(inWeb, run.LocksCommitted{Commit: newHead})
	if locked.MayCommitLocks() {
		t.Error("a lock file that never settles would be committed for ever")
	}
	if !after(locked, usualSettings).MayCommitLocks() {
		t.Error("a corrected relock would not run")
	}
}
