//go:build linux

package sequence

import (
	"path/filepath"
	"strings"

	"twofold/internal/protocol"
)

// Promise 3: no lost work.

// printMarks prints the marks in the given files and folders. A patch encodes its binary files, so those are unpacked first.
const printMarks = `for place; do
	case $place in *.patch | *.mbox) git apply --include='*.bin' "$place" || true; esac
done
grep --recursive --text --no-filename --exclude-dir=.git mark- . "$@" || true`

func (s *sequence) checkNoWorkIsLost() {
	places := append(s.namedCopies(), s.Repo)
	history := ""
	// In the end only the user's files count: work that a merge dropped is lost, though its commit is in the log.
	if s.delivered == "" {
		places = append(places, s.runFolders()...)
		history = s.Git("log", "--all", "--patch", "--text", "-m", "--format=")
	}
	kept := history + s.proofs() + s.output(s.shell(s.t.TempDir(), printMarks, places...))
	for _, m := range s.marks {
		if !m.settled && !strings.Contains(kept, m.text) {
			s.fail("promise 3: %s is lost, which %s", m.text, m.origin)
		}
	}
}

// namedCopies leaves out any that the result does not tell of, since nobody would find those.
func (s *sequence) namedCopies() (named []string) {
	copies, err := filepath.Glob(filepath.Join(s.Repo, ".git/twofold/runs", s.result.ID, "set-aside-*"))
	must(s.t, err)
	keptUntilPrune, err := filepath.Glob(filepath.Join(s.Work, "home/.local/state/twofold/kept", s.result.ID, "*"))
	must(s.t, err)
	notes := strings.Join(s.result.Notes, "\n")
	for _, path := range append(copies, keptUntilPrune...) {
		if strings.Contains(notes, path) {
			named = append(named, path)
		}
	}
	return named
}

// proofs joins the provers' tests, which the result holds as patches.
func (s *sequence) proofs() (patches string) {
	for _, raised := range s.result.Issues {
		for _, finding := range raised.Findings {
			if finding.Proof != nil {
				patches += finding.Proof.Test
			}
		}
	}
	return patches
}

// checkSubtasksAreMerged keeps Twofold from passing by setting everything aside.
func (s *sequence) checkSubtasksAreMerged() {
	change := s.Git("diff", s.base, s.delivered)
	for _, c := range s.callsOf(protocol.RoleCode) {
		if !strings.Contains(change, c.mark) {
			s.fail("promise 3: the merge lacks the work of %s", c.visit)
		}
	}
}
