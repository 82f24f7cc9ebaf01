package run

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/result"
)

const (
	// CommandNotFound is the exit code that POSIX gives a shell for it.
	CommandNotFound  = 127
	shownOutputLines = 30
)

// BaseWorktree names the worktree in which a task's base is checked.
func (r Run) BaseWorktree() string { return r.s.ID + ".base" }

// BaseSettled says that a task may go on from its base, on which the checks had this result.
type BaseSettled struct{ Checks []result.Check }

func (c BaseSettled) applyTo(s *state) error {
	if s.Build == nil {
		return impossible("check a base that it does not have")
	}
	s.Build.BaseSettled = true
	s.learnBaseline(c.Checks)
	s.learnSetupWorked()
	return nil
}

// RedExcused is --red-ok, which takes back an earlier --ignore-red. It means nothing to a review.
type RedExcused struct{}

func (RedExcused) applyTo(s *state) error {
	if s.Build == nil {
		return nil
	}
	s.Build.BaseSettled = true
	s.Build.RedOK = true
	return s.ignoreRed(false)
}

// ignoreRed has any red check that is on record judged again, if the rule is a new one.
func (s *state) ignoreRed(ignore bool) error {
	isTooLate := s.passed() && !s.mayBeJudgedAgain()
	if s.Flags.IgnoreRed == ignore || isTooLate {
		return nil
	}
	s.Flags.IgnoreRed = ignore
	if !slices.ContainsFunc(s.Gate.Checks, func(check result.Check) bool { return !check.Passed }) {
		return nil
	}
	return s.checkAgain()
}

// learnBaseline keeps the first word on each check.
func (s *state) learnBaseline(checks []result.Check) {
	for _, check := range checks {
		if s.Gate.WasGreen == nil {
			s.Gate.WasGreen = map[string]bool{}
		}
		if _, known := s.Gate.WasGreen[check.Command]; !known {
			s.Gate.WasGreen[check.Command] = check.Passed
		}
	}
}

// learnSetupWorked is for when the checks have run before the run's edits, which they do only after setup.
func (s *state) learnSetupWorked() {
	for _, command := range s.over(s.Detection.Origin).Setup {
		s.learnBaseline([]result.Check{{Command: command, Passed: true}})
	}
}

// doubtRedBaseline is for a run that has stopped. A check may have been red for want of a service, a program or a setting,
// and must not go on excusing the change once it has that.
func (s *state) doubtRedBaseline() {
	maps.DeleteFunc(s.Gate.WasGreen, func(_ string, wasGreen bool) bool { return !wasGreen })
}

// forgetBaseline is for a task whose base or settings are new. A review's snapshot stays what it was.
func (s *state) forgetBaseline() {
	if s.subject() == Task {
		s.Gate.WasGreen = nil
	}
}

func (s *state) ignoresRedBase() bool { return s.subject() != Task || s.Flags.IgnoreRed }

// AllowsRedBase says that a check which is red before the run's edits does not stop it.
func (r Run) AllowsRedBase() bool { return r.s.ignoresRedBase() || r.s.Build.RedOK }

// Gates says that a check is red, and is not known to be one that counts for nothing since it was red before the run's edits.
func (r Run) Gates(check result.Check) bool {
	wasGreen, known := r.s.Gate.WasGreen[check.Command]
	return !check.Passed && (!known || wasGreen || !r.s.ignoresRedBase())
}

// NeedsBaseline says that a check or a setup is red, and that what follows depends on how it fared before the run's edits, which is not known.
// A task's detected checks may not have been tried on its base, since only the change shows which of them apply.
func (r Run) NeedsBaseline(checks []result.Check) bool {
	matters := r.s.ignoresRedBase() || r.s.checksAreDetected() && !r.s.Build.RedOK
	before := r.CommandsAt(r.Origin())
	return matters && slices.ContainsFunc(checks, func(check result.Check) bool {
		_, known := r.s.Gate.WasGreen[check.Command]
		return !check.Passed && !known && slices.Contains(slices.Concat(before.Setup, before.Checks), check.Command)
	})
}

// RefuseRedBase stops a task over checks that are red on its base, unless a flag says what to make of them.
func (r Run) RefuseRedBase(onBase []result.Check) error {
	red := Red(onBase)
	if len(red) == 0 || r.AllowsRedBase() {
		return nil
	}
	message := "the checks are red on the base, before any change:"
	cure := "if the task is to mend them, resume with --red-ok; to go on without them, with --ignore-red; " +
		"if the worktree lacks something, set `setup` or `copy` and resume with --reconfigure; otherwise mend the base and "
	if r.s.Step == StepJudge {
		cure += "resume with --ignore-red: the change is checked again with the mended base before it is merged"
	} else {
		cure += "start again"
	}
	for _, check := range red {
		message += fmt.Sprintf("\n$ %s\n%s", check.Command, lastLines(check.Output))
		if check.ExitCode == CommandNotFound {
			cure = "a command was not found: install it and resume, or correct `checks` or `setup` and resume with --reconfigure; if the task is to create it, use --red-ok"
		}
	}
	return fault.New(fault.Checks, message, cure)
}

func lastLines(output string) string {
	lines := strings.Split(output, "\n")
	return strings.Join(lines[max(0, len(lines)-shownOutputLines):], "\n")
}

// ignoredRed is a sentence for a task's verdict, or empty.
func (s *state) ignoredRed() string {
	var commands []string
	for _, check := range s.Gate.Checks {
		if check.RedBefore {
			commands = append(commands, check.Command)
		}
	}
	if len(commands) == 0 {
		return ""
	}
	return " Red on the base too, and ignored with --ignore-red: " + strings.Join(commands, "; ")
}

// IsPastItsCoders says that a task's head is neither its base nor a coder's commit: a fixer or a person has edited it.
func (r Run) IsPastItsCoders() bool {
	isHead := func(subtask Subtask) bool { return subtask.Commit == r.Head() }
	return r.Head() != r.Base() && !slices.ContainsFunc(r.Build().Subtasks, isHead)
}
