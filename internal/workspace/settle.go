package workspace

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// maxPatchedDependencies is how many files of a dependency folder can be somebody's own writing. More than this is an install,
// which is kept too, but only as long as the run's record.
const maxPatchedDependencies = 200

// SettleDoubts keeps and names the files that were taken out of the worktrees and have not proved to be output. Nothing else may be running.
func (s *Set) SettleDoubts() error {
	if err := s.eachBatch(s.settle); err != nil {
		return err
	}
	return git.RemoveTree(s.batchesDir())
}

func (s *Set) settle(one batch, names []string) error {
	const notCommitted = ", so what an agent or a person wrote there is not part of the change. It is kept in "
	if !one.isSomebodys() {
		names = slices.DeleteFunc(names, s.appearedAgain)
		return s.keepWork(one, names, text.List(names)+" appeared once while `setup` or the checks ran. In case a person wrote that, it is kept in ")
	}
	installs := installsAmong(names)
	names, installed := split(names, func(name string) bool {
		folder, _ := project.DependencyFolder(name)
		return slices.Contains(installs, folder)
	})
	cause := "`copy`, `setup`, a check or another repository also writes "
	if one.kind == ignoredWork {
		cause = "git ignores "
	}
	return errors.Join(s.keepWork(one, names, cause+text.List(names)+notCommitted), s.keepInstalls(one, installed, installs))
}

// appearedAgain says that commands have since written the file, or a folder around it, a second time.
func (s *Set) appearedAgain(name string) bool {
	current := s.Journal.Run()
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if current.IsCommandOutput(storable(folder + "/")) {
			return true
		}
	}
	return current.IsCommandOutput(storable(name))
}

// installsAmong gives the dependency folders that have too many of the files for a patch.
func installsAmong(names []string) (folders []string) {
	counts := map[string]int{}
	for _, name := range names {
		folder, inside := project.DependencyFolder(name)
		counts[folder]++
		if inside && counts[folder] == maxPatchedDependencies+1 {
			folders = append(folders, folder)
		}
	}
	return folders
}

// keepWork ends the warning with the files' new place. It warns first, so that a kill cannot hide them.
func (s *Set) keepWork(from batch, names []string, warning string) error {
	if len(names) == 0 {
		return nil
	}
	dir, err := s.newKeepingDir(from.sizeOf(names))
	if err != nil {
		return err
	}
	s.Journal.Warn(warning + dir)
	for _, name := range names {
		// git does not know a repository without this folder, which may be empty.
		if repository, file := path.Split(name); file == "HEAD" && path.Base(repository) == ".git" {
			err = errors.Join(err, os.MkdirAll(filepath.Join(dir, repository, "refs"), safefile.DirMode))
		}
	}
	return errors.Join(err, moveAll(from.dir, dir, names))
}

func (s *Set) keepInstalls(from batch, names, folders []string) error {
	if len(names) == 0 {
		return nil
	}
	dir, err := newDirIn(s.largeCopiesDir(), "installed-")
	if err != nil {
		return err
	}
	s.Journal.Warn("`setup` did not make all of " + text.List(folders) + ". What an agent or a person installed there is kept until `twofold prune` in " + dir)
	return moveAll(from.dir, dir, names)
}
