package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/run"
)

func TestADoubtEndsInDeletionOnlyForWhatCommandsWroteAgain(t *testing.T) {
	w, j := newPlainWorkspace(t, "dist/", "report.txt")
	for _, batch := range [][]string{{"dist/app.js", "dist2/mine.js", "report.txt"}, {"dist/deep/app.js"}} {
		writeNamed(t, w.Dir(), batch...)
		ok(t, w.takeOut(seenOnce, batch))
	}
	equal(t, "left in the worktree", contentsBelow(t, w.Dir()), nil)
	ok(t, w.set.SettleDoubts())
	ok(t, w.set.SettleDoubts())

	equal(t, "kept", contentsBelow(t, j.dir), []string{"dist2/mine.js"})
	equal(t, "left beside the worktrees", contentsBelow(t, j.current.WorktreeRoot()), nil)
	equal(t, "the copies", CopiesIn(j.dir, j.current.WorktreeRoot(), "a1"), j.dir)
	if len(j.warnings) != 1 || !strings.Contains(j.warnings[0], "dist2/mine.js") || !strings.Contains(j.warnings[0], j.dir) {
		t.Errorf("warned %q", j.warnings)
	}
}

func TestEveryVersionOfAFileInDoubtIsKept(t *testing.T) {
	w, j := newPlainWorkspace(t)
	ok(t, j.Apply(run.CommandsWrote{Appeared: []string{"notes"}}))
	for range 2 {
		writeNamed(t, w.Dir(), "notes")
		ok(t, w.takeOut(seenOnce, []string{"notes"}))
	}
	ok(t, w.set.SettleDoubts())
	equal(t, "kept", contentsBelow(t, j.dir), []string{"notes", "notes"})
}

func TestALargeCopyStaysOutOfTheGitDirectory(t *testing.T) {
	w, j := newPlainWorkspace(t)
	root := j.current.WorktreeRoot()
	equal(t, "with no copy", CopiesIn(j.dir, root, "a1"), "")
	dir, err := w.set.newKeepingDir(maxBytesInGitDir + 1)
	ok(t, err)
	equal(t, "its place", filepath.Dir(dir), LargeCopiesDir(root, "a1"))
	equal(t, "the copies", CopiesIn(j.dir, root, "a1"), filepath.Dir(dir))
}

func TestMoveAllTakesOnlyTheNamedFilesAndPassesOverMissingOnes(t *testing.T) {
	from := t.TempDir()
	to := t.TempDir()
	writeNamed(t, from, "a/b/moved", "a/stays")
	ok(t, moveAll(from, to, []string{"gone", "a/b/moved"}))
	equal(t, "left", contentsBelow(t, from), []string{"a/stays"})
	equal(t, "moved", contentsBelow(t, filepath.Join(to, "a/b")), []string{"a/b/moved"})
}

func TestAFileThatCannotBeMovedStays(t *testing.T) {
	from := t.TempDir()
	to := t.TempDir()
	writeNamed(t, from, "a/b")
	writeNamed(t, to, "a")
	equal(t, "moveAll failed", moveAll(from, to, []string{"a/b"}) != nil, true)
	equal(t, "moveAcrossDisks failed", moveAcrossDisks(filepath.Join(from, "a/b"), filepath.Join(to, "a")) != nil, true)
	equal(t, "left", contentsBelow(t, from), []string{"a/b"})
	equal(t, "in the way", contentsBelow(t, to), []string{"a"})
}

func TestAMoveAcrossDisksKeepsModesAndLinks(t *testing.T) {
	from := t.TempDir()
	to := t.TempDir()
	writeNamed(t, from, "tool")
	ok(t, os.Chmod(filepath.Join(from, "tool"), 0o700))
	ok(t, os.Symlink("nowhere", filepath.Join(from, "link")))
	for _, name := range []string{"tool", "link"} {
		ok(t, moveAcrossDisks(filepath.Join(from, name), filepath.Join(to, name)))
	}
	equal(t, "content", contentsBelow(t, to), []string{"tool"})
	info, err := os.Stat(filepath.Join(to, "tool"))
	ok(t, err)
	equal(t, "mode", info.Mode(), 0o700)
	target, err := os.Readlink(filepath.Join(to, "link"))
	ok(t, err)
	equal(t, "link", target, "nowhere")
	left, err := os.ReadDir(from)
	ok(t, err)
	equal(t, "left", len(left), 0)
}
