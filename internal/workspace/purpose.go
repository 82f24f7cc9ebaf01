package workspace

import (
	"twofold/internal/git"
	"twofold/internal/result"
	"twofold/internal/run"
)

// What a check is run for, as a person reads it.
const (
	checkOfHead      = "check"
	checkOfBase      = "check of the base"
	checkBeforeFix   = "check before the fix"
	checkWithNewTest = "check with the new test"
)

// checkName keeps a check that may well fail from reading as if the run's own were red.
func (w *Workspace) checkName(commit git.ID) string {
	switch {
	case w.isProvers():
		return checkWithNewTest
	case w.isBases(), commit != w.Head() && w.run().Subject() == run.Task:
		return checkOfBase
	case commit != w.Head():
		return checkBeforeFix
	}
	return checkOfHead
}

// excuseForRed says why a command that has failed is no error. It is empty if it is one.
func (w *Workspace) excuseForRed(purpose, command string) string {
	current := w.run()
	isBeforeEdits := purpose == checkOfBase || purpose == checkBeforeFix || purpose == checkOfHead && w.Head() == current.Origin()
	switch {
	case purpose == checkWithNewTest:
		return "as a proof should be"
	case isBeforeEdits && current.AllowsRedBase():
		return "before any edit of Twofold's"
	case purpose == checkOfHead && !current.Gates(result.Check{Command: command}):
		return "as it was before"
	}
	return ""
}
