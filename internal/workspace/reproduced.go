package workspace

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"twofold/internal/project"
)

// dropReproduced takes out of the batches what this workspace's commands make too. Agents build, test and install as they work.
func (w *Workspace) dropReproduced() error {
	return w.set.eachBatch(func(one batch, names []string) (err error) {
		if !one.isSomebodys() {
			return nil
		}
		var builds []string
		for _, name := range names {
			switch {
			case w.isReport(name) || w.commandsWrote(name) && w.hasSame(name, one):
				err = errors.Join(err, os.Remove(filepath.Join(one.dir, name)))
			case w.isBuild(name):
				builds = append(builds, name)
			}
		}
		return errors.Join(err, w.set.keepBuilds(one, builds))
	})
}

func (w *Workspace) commandsWrote(name string) bool {
	by := w.ledger.Files[name].Maker
	return by == bySetup || by == byCheck
}

// isReport says that the file is, or lies in, a report that the checks write too.
func (w *Workspace) isReport(name string) bool {
	report, named := project.ReportAround(name)
	return named && w.ledger.Files[report].Maker == byCheck && !isDependency(name)
}

// isBuild says that commands build this very file too.
func (w *Workspace) isBuild(name string) bool {
	_, named := project.BuildAround(name)
	return named && w.commandsWrote(name) && !isDependency(name)
}

// hasSame says that the workspace has a batch's file, as a command wrote it.
func (w *Workspace) hasSame(name string, in batch) bool {
	ours := filepath.Join(w.Dir(), name)
	theirs := filepath.Join(in.dir, name)
	ourStamp, ourErr := stampOf(ours)
	theirStamp, theirErr := stampOf(theirs)
	alike := ourStamp.Mode == theirStamp.Mode && ourStamp.Size == theirStamp.Size
	if ourErr != nil || theirErr != nil || !alike || ourStamp != w.ledger.Files[name].Stamp {
		return false
	}
	ourDigest, ourErr := digestOf(ours, ourStamp)
	theirDigest, theirErr := digestOf(theirs, theirStamp)
	return ourErr == nil && theirErr == nil && bytes.Equal(ourDigest, theirDigest)
}

// digestOf stands for a file's content or a link's target.
func digestOf(path string, now stamp) ([]byte, error) {
	if !now.is(unix.S_IFREG) {
		target, err := os.Readlink(path)
		return []byte(target), err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return digest.Sum(nil), err
}

// keepBuilds is for an agent's own build, which often differs from the checks' in a path or a time. It may also have been edited.
func (s *Set) keepBuilds(from batch, names []string) error {
	if len(names) == 0 {
		return nil
	}
	dir, err := newDirIn(s.largeCopiesDir(), "built-")
	if err != nil {
		return err
	}
	s.Journal.Note("What agents built in the worktrees is kept until `twofold prune` in " + s.largeCopiesDir())
	return moveAll(from.dir, dir, names)
}
