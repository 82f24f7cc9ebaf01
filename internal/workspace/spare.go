package workspace

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/store"
)

// spare is a worktree of a queue, with all that is known to belong in it. Anything else is deleted before it is used again.
type spare struct {
	tree   git.Worktree
	gitDir string
	// shelf has its deed while no run does.
	shelf store.Deeds

	// commit is what git last checked out, as the files in checkedOut. It is empty until the worktree is made.
	commit     git.ID
	checkedOut stamps
	// gitFiles are those that gitDir began with.
	gitFiles stamps

	// preparation is zero in a bare spare.
	preparation
	// copySources are the user's files that `copy` names, as they were when the spare was last lent.
	copySources stamps
}

// preparation is what copy and setup have made in a spare.
type preparation struct {
	recipe   recipe
	ledger   ledger
	setUpAt  git.ID
	provided []string
}

// recipe is how a worktree is prepared.
type recipe struct{ copy, setup []string }

func (r recipe) equals(other recipe) bool {
	return slices.Equal(r.copy, other.copy) && slices.Equal(r.setup, other.setup)
}

// stamps has files, links and folders by their names below some directory.
type stamps map[string]stamp

// stampsBelow leaves out a worktree's link to its repository.
func stampsBelow(dir string) (stamps, error) {
	found := stamps{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, dir+"/")
		if err != nil || path == dir || name == ".git" {
			return err
		}
		found[name], err = stampOf(path)
		return err
	})
	return found, err
}

func (s *spare) isMade() bool { return s.commit != "" }

// compareCopySources gives up the preparation if the copies may be out of date. setup may have read them, so it goes too.
func (s *spare) compareCopySources(now stamps) {
	isSame := now != nil && s.copySources != nil && maps.Equal(now, s.copySources)
	for name, known := range s.ledger.Files {
		// A source may have come and gone while a run had the spare.
		if _, hasSource := now[name]; known.Maker == byCopy && !hasSource {
			isSame = false
		}
	}
	if !isSame {
		s.preparation = preparation{}
	}
	s.copySources = now
}

// noteNew takes the measure of a worktree that git has just made.
func (s *spare) noteNew(commit git.ID) (err error) {
	s.commit = commit
	s.preparation = preparation{}
	if s.checkedOut, err = stampsBelow(s.tree.Path); err != nil {
		return err
	}
	s.gitFiles, err = stampsBelow(s.gitDir)
	return err
}

// unknown lists, sorted, what is not as git, copy or setup wrote it.
func (s *spare) unknown(now stamps) (names []string) {
	for name, found := range now {
		if found != s.checkedOut[name] && !s.ledger.makerOf(name, found).provides() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// lateEdits lists the files that somebody has written while no run had the spare.
func (s *spare) lateEdits(now stamps) []string {
	return slices.DeleteFunc(s.unknown(now), func(name string) bool { return !now[name].is(unix.S_IFREG) || project.IsCache(name) })
}

// renew leaves only a commit, detached, and the preparation if that is whole. Whatever may be work must have been kept.
// It goes by stamps, since git overlooks some changes, such as those to line endings or permissions.
func (s *spare) renew(ctx context.Context, now stamps, commit git.ID) error {
	if err := s.deleteUnknown(now); err != nil {
		return err
	}
	if err := s.tree.Reset(ctx, "", commit); err != nil {
		return err
	}
	if commit != s.commit {
		if err := s.tree.WriteAfresh(ctx, s.commit); err != nil {
			return err
		}
	}
	now, err := stampsBelow(s.tree.Path)
	if err != nil {
		return err
	}
	s.commit = commit
	s.checkedOut = maps.Clone(now)
	maps.DeleteFunc(s.checkedOut, func(name string, found stamp) bool { return s.ledger.makerOf(name, found).provides() })
	if s.isWhole(now) {
		return nil
	}
	return s.strip(ctx)
}

// strip makes the spare bare.
func (s *spare) strip(ctx context.Context) error {
	s.preparation = preparation{}
	now, err := stampsBelow(s.tree.Path)
	if err != nil {
		return err
	}
	return s.renew(ctx, now, s.commit)
}

func (s *spare) isWhole(now stamps) bool {
	for name, known := range s.ledger.Files {
		if s.ledger.reliesOn(name) && now[name] != known.Stamp {
			return false
		}
	}
	return true
}

func (s *spare) deleteUnknown(now stamps) error {
	for _, name := range s.unknown(now) {
		if err := git.RemoveTree(filepath.Join(s.tree.Path, name)); err != nil {
			return err
		}
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(s.checkedOut))) {
		if s.checkedOut[name].is(unix.S_IFDIR) && now[name] == s.checkedOut[name] {
			_ = unix.Rmdir(filepath.Join(s.tree.Path, name)) // It goes only if it is empty, as no commit's folder is.
		}
	}
	return nil
}

// forgetGitState removes what git has noted of a run, such as its reflog or a rebase under way.
func (s *spare) forgetGitState() error {
	now, err := stampsBelow(s.gitDir)
	if err != nil {
		return err
	}
	for name, found := range now {
		first, wasThere := s.gitFiles[name]
		top, _, _ := strings.Cut(name, "/")
		switch {
		case top == "HEAD" || top == "index":
		case !wasThere || top == "logs" || top == "ORIG_HEAD":
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.gitDir, name)))
		case found != first:
			return errors.New("git's file " + name + " has been changed")
		}
	}
	return err
}
