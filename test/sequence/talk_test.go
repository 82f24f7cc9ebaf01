//go:build linux

package sequence

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/triage"
)

// conversation is what the user has said to the run, beside its task and their decisions.
type conversation struct {
	// unapproved says that no coder may be called.
	unapproved bool
	// addedSubtask is the one that the user wrote into the plan that they approved.
	addedSubtask string
	// revisions are the run's own, oldest first.
	revisions []string
	// toFix has the issues that `revise --fix` named, and that have not been decided since.
	toFix []string
	// told has the words that each later prompt must have, a follow-up's too.
	told []string
	// request is the last command, if that was a `revise`.
	request []string
}

// talk gives the next command, if that is one by which the user says something.
func (s *sequence) talk() (args []string) {
	d := s.dice("talk", s.commands)
	isBlocked := s.waitsOnAnswer()
	wasCutOff := s.result.Outcome == result.Interrupted || s.result.Outcome == result.Failed && !isBlocked
	switch {
	case s.request != nil && wasCutOff && d.oneIn(2):
		s.tally.add("person: repeats a revise that was cut off")
		return s.request
	case isBlocked && !d.oneIn(4):
		s.tally.add("person: answers a coder")
		return s.revise()
	case s.wantsMore():
		s.lateRequests++
		return s.askForMore(d)
	case s.mayDisturb() && d.oneIn(4):
		return s.askForMore(d)
	case s.result.PlanFile != "" && (!s.mayDisturb() || !d.oneIn(4)):
		return s.approve(d)
	}
	return nil
}

// wantsMore is for a run that has come to rest by itself, which few do while they are disturbed.
func (s *sequence) wantsMore() bool {
	const maxLateRequests = 2
	isAtRest := s.result.Outcome != result.Interrupted && s.result.Outcome != result.Failed
	return isAtRest && s.lateRequests < maxLateRequests && s.dice("more", s.commands).oneIn(2)
}

func (s *sequence) approve(d dice) []string {
	s.unapproved = false
	if d.oneIn(2) {
		s.addedSubtask = fmt.Sprint("added-", s.commands)
		description := "Build " + s.addedSubtask + " too"
		s.record("person: edits the plan", "add %s to the plan", s.addedSubtask)
		edited := fmt.Sprintf("%s\n### %s\n\n%s\n", read(s.result.PlanFile), s.addedSubtask, description)
		must(s.t, os.WriteFile(s.result.PlanFile, []byte(edited), 0o666))
		s.told = append(s.told, description)
	}
	return []string{"approve", s.result.ID}
}

func (s *sequence) askForMore(d dice) []string {
	unfixed := slices.DeleteFunc(slices.Clone(s.result.Issues), func(one issue.Issue) bool { return !triage.Decidable(one) })
	s.tally.add("person: revises " + s.standing())
	if s.result.Merged {
		s.beginFollowUp()
	}
	if s.isReview && s.result.Outcome.Finished() {
		s.sharedAsReviewed = s.Read(sharedFile)
	}
	if len(unfixed) > 0 && !d.oneIn(3) {
		return s.askForFix(pick(d, unfixed...))
	}
	return s.revise()
}

func (s *sequence) standing() string {
	switch {
	case s.result.Merged:
		return "a merged task"
	case s.result.PlanFile != "":
		return "a plan that waits"
	}
	return fmt.Sprintf("a %s that is %s", s.result.Kind, s.result.Outcome)
}

func (s *sequence) revise() []string {
	words := fmt.Sprintf("Heed wish-%d-end", s.commands)
	s.told = append(s.told, words)
	// To a follow-up they are its task.
	if !s.result.Merged {
		s.revisions = append(s.revisions, words)
	}
	return []string{"revise", s.result.ID, words}
}

func (s *sequence) askForFix(named issue.Issue) []string {
	s.tally.add("person: asks for a fix")
	id := named.ID
	if s.result.Merged {
		id = "1" // A follow-up numbers its own issues.
	}
	s.decided[id] = named.Title
	s.toFix = append(s.toFix, id)
	return []string{"revise", s.result.ID, "--fix", named.ID}
}

// beginFollowUp closes the record of a merged run, which has been checked, and keeps only what the next must be told.
func (s *sequence) beginFollowUp() {
	s.conversation = conversation{told: slices.AppendSeq(s.told, maps.Values(s.decided))}
	s.decided = map[string]string{}
	s.answered = nil
	s.base = s.Git("rev-parse", "main")
	for _, m := range s.marks {
		m.settled = true
	}
}
