package workspace

import (
	"context"
	"slices"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/result"
	"twofold/internal/text"
)

// maxSecondTries allows for other runs' checks, which do not wait, beginning during one.
const maxSecondTries = 3

// Check runs the project's checks on a commit, and once more those that are red. The workspace is then at its head again.
// If they wrote lock files that the change needs, those are a new head, which is yet to be checked.
func (w *Workspace) Check(ctx context.Context, commit git.ID) ([]result.Check, error) {
	return w.CheckEarly(ctx, commit, nil)
}

// CheckEarly is Check while the base's check is going on. What the commands did is judged by what they do on the base,
// so it calls awaitBase, if that is set, when they have run for the first time.
func (w *Workspace) CheckEarly(ctx context.Context, commit git.ID, awaitBase func() error) ([]result.Check, error) {
	first := &try{commit: commit, commands: w.run().CommandsAt(commit).Checks, awaitBase: awaitBase}
	removed, err := w.tryChecks(ctx, first)
	if err == nil && first.setupFailed {
		first, err = w.repeatSetup(ctx, first)
	}
	checks := first.checks
	if err == nil && !first.setupFailed {
		checks, err = w.repeatRed(ctx, first)
	}
	for _, check := range checks {
		if check.Flaky {
			w.nameFlake("check", check.Command)
		}
	}
	return withHint(checks, removed), err
}

// repeatSetup returns the try that counts as the checks' first.
func (w *Workspace) repeatSetup(ctx context.Context, failed *try) (*try, error) {
	again := &try{commit: failed.commit, commands: failed.commands}
	_, err := w.tryChecks(ctx, again)
	if err == nil && !again.setupFailed {
		w.nameFlake("setup", failed.checks[0].Command)
	}
	return again, err
}

// repeatRed returns all the checks, as they stand after the red ones' second try.
func (w *Workspace) repeatRed(ctx context.Context, first *try) ([]result.Check, error) {
	checks := first.checks
	for range maxSecondTries {
		second := &try{commit: first.commit, commands: w.toRepeat(checks, first.wroteFiles), isAlone: true}
		if len(second.commands) == 0 {
			break
		}
		w.set.Journal.Say(w.whyAgain() + text.List(second.commands))
		_, err := w.tryChecks(ctx, second)
		checks = afterSecondTry(checks, second.checks)
		if err != nil || !second.wasShared {
			return checks, err
		}
	}
	return checks, nil
}

func (w *Workspace) whyAgain() string {
	if w.isProvers() {
		return "A proof must be red twice, so this runs again: "
	}
	return "Trying once more, when no other check is running: "
}

// toRepeat picks the red checks. They start from a clean tree, so that none can pass on what it left behind;
// if any check wrote files, those before a red one therefore run again too.
func (w *Workspace) toRepeat(checks []result.Check, withEarlier bool) (commands []string) {
	for i, check := range checks {
		if w.counts(check) || withEarlier && slices.ContainsFunc(checks[i:], w.counts) {
			commands = append(commands, check.Command)
		}
	}
	return commands
}

// counts says that a check is red, and that something follows from that. With a prover's test something always does.
func (w *Workspace) counts(check result.Check) bool {
	if w.isProvers() {
		return !check.Passed
	}
	return w.run().Gates(check)
}

// afterSecondTry counts a check as passed if either try passed. One that stays red keeps its first output.
func afterSecondTry(first, second []result.Check) []result.Check {
	checks := slices.Clone(first)
	for i, check := range checks {
		passed := result.Check{Command: check.Command, Passed: true}
		if !check.Passed && slices.Contains(second, passed) {
			checks[i] = result.Check{Command: check.Command, Passed: true, Flaky: true}
		}
	}
	return checks
}

// nameFlake says nothing of a prover's test, which is no part of the project yet.
func (w *Workspace) nameFlake(kind, command string) {
	if !w.isProvers() {
		w.set.Journal.Warn("This " + kind + " is flaky. It failed, and then passed on the same commit: " + command)
	}
}

// withHint tells the reader of a red check which files it may have missed.
func withHint(checks []result.Check, removed files) []result.Check {
	missed := removed.where(func(f file) bool { return !project.IsCache(f.name) }).tops()
	for i, check := range checks {
		if !check.Passed && len(missed) > 0 {
			checks[i].Output += "\n[removed before the checks, since git does not track them and neither copy nor setup made them: " + text.List(missed) + "]"
		}
	}
	return checks
}
