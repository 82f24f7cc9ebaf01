//go:build linux

package sequence

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/result"
)

const user = "the user"

func (s *sequence) start() {
	if s.isReview {
		s.writeMark(user, s.Repo, appFile)
		s.writeMark(user, s.Repo, "src/new.js")
		s.sharedAsReviewed = s.Read(sharedFile)
		s.drive("review", "--uncommitted")
		return
	}
	s.writeMark(user, s.Repo, "draft.txt")
	d := s.dice("start")
	args := []string{"run", "Build the thing", "--planner", pick(d, "always", "always", "never"), "--jobs", pick(d, "2", "4")}
	if d.oneIn(3) {
		args = append(args, "--no-merge")
	}
	if d.oneIn(2) {
		args = append(args, "--approve-plan")
		s.unapproved = true
	}
	s.drive(args...)
}

// clearTheWay does what the run is waiting for.
func (s *sequence) clearTheWay() {
	for _, raised := range s.result.Issues {
		if raised.State == issue.NeedsDecision {
			s.decide(raised)
		}
	}
	if s.isReview && s.result.Outcome == result.MergeConflict {
		s.makeRoomForFixes()
	}
	if s.waitsOnConflict() {
		s.record("person: resolves conflicts", "resolve the conflicts by hand")
		for _, dir := range s.worktrees() {
			s.resolveConflicts(dir)
		}
	}
}

func (s *sequence) decide(raised issue.Issue) {
	instruction := fmt.Sprintf("Do it my way (%s, %d)", raised.ID, s.commands)
	how := pick(s.dice("decide", raised.Title), "--take=first", "--take=second", "--dismiss", "--instruct="+instruction)
	s.record("person: decides", "twofold decide %s %s", raised.ID, how)
	s.output(s.Command("twofold", "decide", s.result.ID, raised.ID, how))
	s.decided[raised.ID] = raised.Title
	s.toFix = slices.DeleteFunc(s.toFix, func(id string) bool { return id == raised.ID })
	if strings.HasPrefix(how, "--instruct") {
		s.decided[raised.ID] = instruction
	}
}

// makeRoomForFixes undoes the user's own edits that a review's fixes clash with.
func (s *sequence) makeRoomForFixes() {
	s.record("person: resolves conflicts", "undo the base's edits to %s", sharedFile)
	edited := read(filepath.Join(s.Repo, sharedFile))
	for _, m := range s.marks {
		m.settled = m.settled || strings.Contains(edited, m.text) && !strings.Contains(s.sharedAsReviewed, m.text)
	}
	s.Write(sharedFile, s.sharedAsReviewed)
	s.commitOnBase(sharedFile)
}

func (s *sequence) goOn() {
	d := s.dice("go on", s.commands)
	switch said := s.talk(); {
	case said != nil:
		s.drive(said...)
	case s.result.Outcome.Finished(), s.result.Outcome == result.MergeConflict && d.oneIn(2):
		s.drive("merge", s.result.ID)
	case s.mayDisturb() && d.oneIn(3):
		s.reconfigure(d)
		s.drive("resume", s.result.ID, "--reconfigure")
	default:
		s.drive("resume", s.result.ID)
	}
}
