//go:build linux

package sequence

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"twofold/internal/fault"
	"twofold/internal/result"
)

// patience only turns a hang into a failure that names its seed.
const patience = time.Minute

// command is one Twofold process that drives the run.
type command struct {
	*exec.Cmd
	// signal is the one that it was stopped with. From then on no stand-in gets a response.
	signal os.Signal
	// sabotaged says that an agent has failed or the hook has refused.
	sabotaged bool
}

// drive runs a command, plays its agents, and checks what it leaves.
func (s *sequence) drive(args ...string) {
	s.commands++
	s.request = nil
	if args[0] == "revise" {
		s.request = args
	}
	s.record("twofold "+args[0], "twofold %s", strings.Join(args, " "))
	var stdout, stderr bytes.Buffer
	c := &command{Cmd: s.Command("twofold", append(args, "--json")...)}
	c.Stdout = &stdout
	c.Stderr = &stderr
	s.attend(c)
	s.checkNoProcessIsLeft()

	if c.signal == os.Kill {
		s.result = s.show()
	} else {
		s.result = s.parse(stdout.String(), &stderr)
	}
	s.record("outcome: "+string(s.result.Outcome), "  => %s: %s", s.result.Outcome, s.result.Reason)
	if s.result.Error != nil {
		s.note("     %s: %s", s.result.Error.Kind, s.result.Error.Message)
	}
	if s.result.PlanFile != "" {
		s.unapproved = true
		s.addedSubtask = ""
	}
	s.checkEnding(c)
}

// attend starts the command, and responds to its stand-ins one at a time until it ends.
func (s *sequence) attend(c *command) {
	// A name in the abstract namespace fits, however long the temporary directory's path is.
	socket := fmt.Sprintf("@twofold-sequence-%d-%d-%d", os.Getpid(), s.seed, s.commands)
	listener, err := net.Listen("unix", socket)
	must(s.t, err)
	defer listener.Close()
	visitors := make(chan visitor)
	go admit(listener, visitors, s.t.Context().Done())

	c.Env = append([]string{socketVariable + "=" + socket}, s.Env...)
	must(s.t, c.Start())
	s.t.Cleanup(func() { _ = c.Process.Kill() }) // It still runs only if the test gave up.
	ended := make(chan error, 1)
	go func() { ended <- c.Wait() }()
	for {
		select {
		case next := <-visitors:
			s.respond(c, next)
		case <-time.After(patience):
			s.fail("Twofold hangs")
			_ = c.Process.Signal(syscall.SIGQUIT) // It prints its goroutines.
		case <-ended:
			return
		}
	}
}

func (s *sequence) show() result.Result {
	return s.parse(s.output(s.Command("twofold", "show", "--json")), &bytes.Buffer{})
}

func (s *sequence) parse(stdout string, stderr *bytes.Buffer) (parsed result.Result) {
	err := json.Unmarshal([]byte(stdout), &parsed)
	if err != nil || parsed.ID == "" {
		s.t.Fatalf("Twofold gave no result:\n%s%s", stdout, stderr)
	}
	return parsed
}

// checkEnding runs every check that is due once a command has ended.
func (s *sequence) checkEnding(c *command) {
	s.delivered = s.findDelivery()
	s.checkFailureHasACause(c)
	s.checkFindingsAreVisible()
	s.checkNoWorkIsLost()
	s.checkEachAnswerIsCountedOnce()
	s.checkEachRevisionCountsOnce()
	// A killed Twofold cannot undo what setup did until it is resumed.
	if c.signal != os.Kill {
		s.checkGitSettings()
	}
	if s.result.Outcome.Finished() {
		s.checkNobodyWasOverruled()
		s.checkNothingIsLeft()
	}
	if s.delivered != "" {
		s.checkFreshClone()
		s.checkSignersReviewed()
		s.checkChangeWasShown()
		s.checkRequestsWereMet()
	}
	if s.delivered != "" && !s.isReview {
		s.checkMergedTreeWasChecked()
		s.checkQAPassedTheChange()
		s.checkSubtasksAreMerged()
		s.checkRevisionsAreInTheMerge()
	}
}

// findDelivery takes git's word on whether a task was merged, not the result's.
func (s *sequence) findDelivery() string {
	tip := s.Git("rev-parse", "main")
	if s.result.Merged != (tip != s.base) {
		s.fail("promise 1: the result says merged: %t, and main went from %s to %s", s.result.Merged, s.base, tip)
	}
	switch {
	case tip != s.base:
		return tip
	case s.isReview && s.result.Outcome == result.Clean:
		return s.result.Head
	default:
		return ""
	}
}

// checkFailureHasACause keeps a Twofold that breaks down from passing because a later resume succeeds.
func (s *sequence) checkFailureHasACause(c *command) {
	if s.result.Outcome == result.Failed && !c.sabotaged && !s.waitsOnConflict() && !s.waitsOnAnswer() {
		s.fail("the run failed for no cause that the test gave it")
	}
}

func (s *sequence) waitsOnConflict() bool {
	return s.result.Error != nil && s.result.Error.Kind == fault.Conflict
}

func (s *sequence) waitsOnAnswer() bool {
	asks := func(subtask result.Subtask) bool { return subtask.Question != "" }
	return s.result.Error != nil && s.result.Error.Kind == fault.Blocked && slices.ContainsFunc(s.result.Subtasks, asks)
}

// waitUntil gives up after patience.
func waitUntil(holds func() bool) {
	deadline := time.Now().Add(patience)
	for !holds() && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
}
