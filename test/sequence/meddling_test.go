//go:build linux

package sequence

import (
	"fmt"
	"path/filepath"
	"slices"
)

// meddle does what a person might while the run is stopped.
func (s *sequence) meddle() {
	for number := range s.dice("steps", s.commands).IntN(4) {
		d := s.dice("step", s.commands, number)
		act := pick(d, s.editByHand, s.editByHand, s.commitByHand, s.moveBase, s.collectGarbage)
		if s.delivered != "" {
			act = pick(d, s.moveBase, s.collectGarbage) // The run has no worktree or branch left.
		}
		act(d)
	}
}

// meddleMeanwhile does what a person might while Twofold waits for a stand-in.
func (s *sequence) meddleMeanwhile(at arrival, visit string) {
	d := s.dice("meanwhile", visit)
	switch {
	case at.Name != "check" && at.Name != "hook":
	case d.oneIn(12):
		s.record("person: acts while Twofold runs", "  during %s:", visit)
		s.moveBase(d)
	case at.Name == "check" && d.oneIn(10):
		s.record("person: acts while Twofold runs", "  during %s:", visit)
		// The names are new, since a file that appears in several checks passes for their output.
		name := fmt.Sprint("meanwhile-", len(s.marks))
		s.edit(at.Dir, pick(d, appFile, name+".txt", name+".log"))
	}
}

func (s *sequence) editByHand(d dice) {
	dir := s.pickWorktree(d)
	if dir != "" {
		s.edit(dir, pick(d, appFile, sharedFile, "src/by-hand.js", pick(d, ignoredFiles...), brokenFile))
	}
}

func (s *sequence) commitByHand(d dice) {
	name := pick(d, appFile, "src/committed.js", brokenFile)
	dir := s.pickWorktree(d)
	if s.result.Outcome.Finished() {
		// The run waits for `merge`, with a branch and no worktree.
		dir = filepath.Join(s.Work, "own-worktree")
		s.Git("worktree", "add", dir, s.result.Branch)
		defer s.Git("worktree", "remove", "--force", dir)
	}
	if dir == "" {
		return
	}
	s.edit(dir, name)
	// git refuses in the middle of a merge, or if a kill left a lock. The edit then stays uncommitted.
	err := s.shell(dir, `git add "$1"; git commit --message "Edit by hand" -- "$1"`, name).Run()
	if err == nil {
		s.record("person: commits in a worktree", "and commit it")
	}
}

func (s *sequence) edit(dir, name string) {
	s.record("person: edits a worktree", "edit %s in %s", name, filepath.Base(dir))
	if name == brokenFile {
		s.writeFile(dir, name, "broken\n")
		return
	}
	s.writeMark(user, dir, name)
}

// pickWorktree gives "" if there is none. It passes over one that a kill left half made.
func (s *sequence) pickWorktree(d dice) string {
	dirs := slices.DeleteFunc(s.worktrees(), func(dir string) bool {
		return s.shell(dir, "test -f setup.sh; git ls-files --error-unmatch setup.sh").Run() != nil
	})
	if len(dirs) == 0 {
		return ""
	}
	return pick(d, dirs...)
}

func (s *sequence) moveBase(d dice) {
	name := pick(d, "src/elsewhere.js", sharedFile, banFile)
	if name == banFile && read(filepath.Join(s.Repo, callerFile)) != "" {
		name = sharedFile // The base would be red by itself, which rightly stops a follow-up.
	}
	s.record("person: moves the base", "commit %s on the base", name)
	s.writeMark(user, s.Repo, name)
	s.commitOnBase(name)
}

func (s *sequence) commitOnBase(name string) {
	s.Git("add", name)
	s.Git("commit", "--allow-empty", "--message", "Move the base", "--", name)
	s.base = s.Git("rev-parse", "main")
}

func (s *sequence) collectGarbage(dice) {
	// git refuses if a kill left a lock on a ref.
	err := s.Command("git", "gc", "--quiet", "--prune=now").Run()
	if err == nil {
		s.record("person: runs git gc", "git gc --prune=now")
	}
}
