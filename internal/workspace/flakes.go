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
	commands := w.run().CommandsAt(commit).Checks
	first := &try{commit: commit, commands: commands}
	removed, err := w.tryChecks(ctx, first)
	if err == nil && first.setupFailed {
		first = &try{commit: commit, commands: commands}
		_, err = w.tryChecks(ctx, first)
	}
	checks := first.checks
	for tries := 0; err == nil && !first.setupFailed && tries < maxSecondTries; tries++ {
		second := &try{commit: commit, commands: w.toRepeat(checks, first.wroteFiles), isAlone: true}
		if len(second.commands) == 0 {
			break
		}
		w.set.Journal.Say("Trying once more, when no other check is running: " + text.List(second.commands))
		_, err = w.tryChecks(ctx, second)
		checks = afterSecondTry(checks, second.checks)
		if !second.wasShared {
			break
		}
	}
	w.nameFlakes(checks)
	return withHint(checks, removed), err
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
	if w.branch == "" {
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

// nameFlakes says nothing of a prover's test, which is no part of the project yet.
func (w *Workspace) nameFlakes(checks []result.Check) {
	for _, check := range checks {
		if check.Flaky && w.branch != "" {
			w.set.Journal.Warn("This check is flaky. It failed, and then passed on the same commit: " + check.Command)
		}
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
