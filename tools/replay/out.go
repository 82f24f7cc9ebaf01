package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"twofold/internal/safefile"
)

// outDir is the folder that -out names. Its path has no symbolic link, as agents require.
type outDir string

func (d outDir) join(names ...string) string {
	return filepath.Join(string(d), filepath.Join(names...))
}

func (d outDir) binary() string      { return d.join("twofold") }
func (d outDir) reviewSetup() string { return d.join("setup.json") }
func (d outDir) report() string      { return d.join("report.json") }

// Judgements quote the known bugs, so they are kept apart from where reviewers work.
func (d outDir) judgements() string { return d.join("judgements") }
func (d outDir) judgeSetup() string { return d.join("judgements", "setup.json") }

func (d outDir) review(c commit) string    { return d.join("reviews", c.folder()) }
func (d outDir) checkout(c commit) string  { return d.join("reviews", c.folder(), "repo") }
func (d outDir) judgement(c commit) string { return d.join("judgements", c.folder()) }

// openOut makes the folder and locks it: two replays in one folder would both pay.
func openOut(path string) (out outDir, unlock func(), err error) {
	if err := os.MkdirAll(path, safefile.DirMode); err != nil {
		return "", nil, usageError("the folder for the results cannot be made: "+err.Error(), "name another with -out")
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", nil, err
	}
	out = outDir(resolved)
	lockFile := out.join("replay.lock")
	entries, err := os.ReadDir(resolved)
	if err != nil {
		return "", nil, err
	}
	_, err = os.Stat(lockFile)
	if errors.Is(err, fs.ErrNotExist) && len(entries) > 0 {
		return "", nil, usageError(path+" has files in it, and no replay made it", "give -out a new or empty folder")
	}
	lock := flock.New(lockFile)
	locked, err := lock.TryLock()
	if err != nil {
		return "", nil, err
	}
	if !locked {
		return "", nil, usageError("another replay is working in "+path, "wait for it, or give -out another folder")
	}
	return out, func() { _ = lock.Unlock() }, nil
}

// encode gives the JSON that is stored and printed.
func encode[T setup | report | []shownIssue](value T) []byte {
	encoded, _ := json.MarshalIndent(value, "", "  ") // Plain data cannot fail.
	return append(encoded, '\n')
}
