package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"twofold/internal/run"
	"twofold/internal/safefile"
)

// Deeds says which of the queues' worktrees one run or one queue may use and delete.
// Each such worktree has one deed, a file that is only ever moved, so no kill or damaged state can give it two holders.
type Deeds struct{ dir string }

// DeedsIn returns the deeds that are kept in a run's or a queue's directory.
func DeedsIn(holderDir string) Deeds { return Deeds{dir: filepath.Join(holderDir, "deeds")} }

func (d Deeds) fileOf(worktree string) string { return filepath.Join(d.dir, filepath.Base(worktree)) }

// Add comes before the worktree at this path is made.
func (d Deeds) Add(worktree string) error {
	return safefile.Write(d.fileOf(worktree), []byte(worktree))
}

// Has says whether the worktree at this path is the holder's.
func (d Deeds) Has(worktree string) bool {
	_, err := os.Stat(d.fileOf(worktree))
	return err == nil
}

// Give changes the worktree's holder in one step.
func (d Deeds) Give(worktree string, to Deeds) error {
	if err := os.MkdirAll(to.dir, safefile.DirMode); err != nil {
		return err
	}
	return os.Rename(d.fileOf(worktree), to.fileOf(worktree))
}

// Remove comes after the worktree is gone.
func (d Deeds) Remove(worktree string) error { return safefile.Remove(d.fileOf(worktree)) }

// Worktrees lists the paths. It leaves out a damaged deed, which could name any directory.
func (d Deeds) Worktrees() (paths []string, err error) {
	entries, err := os.ReadDir(d.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(d.dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		path := string(content)
		if run.IsQueueDir(entry.Name()) && filepath.IsAbs(path) && filepath.Base(path) == entry.Name() {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
