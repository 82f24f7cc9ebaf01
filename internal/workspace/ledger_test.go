package workspace

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"twofold/internal/run"
)

func ledgerOf(all ...file) (l ledger) {
	for _, f := range all {
		l.enter(f.name, f.stamp, f.maker)
	}
	return l
}

func TestAFileIsTwofoldsOnlyWhileItsStampIsTheSame(t *testing.T) {
	l := ledgerOf(madeBy(byCopy, ".env"))
	touched := plainStamp
	touched.Changed++
	equal(t, "the same", l.makerOf(".env", plainStamp), byCopy)
	equal(t, "touched", l.makerOf(".env", touched), bySomeone)
	equal(t, "another name", l.makerOf(".env2", plainStamp), bySomeone)
}

func TestWhatTheFirstReleaseInstalledIsKnownByPlaceAndTime(t *testing.T) {
	installedAt := time.Unix(100, 0)
	record := run.Worktree{Installed: []string{"node_modules/", "tool"}, InstalledAt: installedAt}
	l := readLedger(filepath.Join(t.TempDir(), "none"), record)
	equal(t, "setup is due", l.Spoilt, true)
	then := stamp{Modified: installedAt.UnixNano()}
	for name, want := range map[string]maker{
		"node_modules": bySetup, "node_modules/dep/a.js": bySetup, "tool": bySetup,
		"node_modules.md": bySomeone, "tool/a": bySomeone, "tools": bySomeone,
	} {
		equal(t, name, l.makerOf(name, then), want)
	}
	equal(t, "written later", l.makerOf("node_modules/dep/a.js", stamp{Modified: then.Modified + 1}), bySomeone)
}

func TestALedgerIsReadBackWholeOrCountsAsSpoilt(t *testing.T) {
	w, _ := newPlainWorkspace(t)
	equal(t, "none", readLedger(w.ledgerFile(), run.Worktree{}), ledger{})
	w.ledger = ledgerOf(madeBy(bySetup, "caf\xe9"))
	w.ledger.ChangedTracked = true
	ok(t, w.saveLedger())
	equal(t, "whole", readLedger(w.ledgerFile(), run.Worktree{}), w.ledger)
	ok(t, os.Truncate(w.ledgerFile(), 20))
	equal(t, "cut", readLedger(w.ledgerFile(), run.Worktree{}), ledger{Spoilt: true})
}

func TestWhenWhatCopyAndSetupMadeIsIntact(t *testing.T) {
	secret := madeBy(byCopy, ".env")
	dependency := madeBy(bySetup, "node_modules/a.js")
	cache := madeBy(bySetup, "node_modules/.cache/a")
	l := ledgerOf(secret, dependency, cache, madeBy(byCheck, "report.txt"))
	for name, c := range map[string]struct {
		found  files
		intact bool
	}{
		"all there":                {files{secret, dependency, cache}, true},
		"a cache is gone":          {files{secret, dependency}, true},
		"a new file":               {files{secret, dependency, madeBy(bySomeone, "notes.txt")}, true},
		"a copy is gone":           {files{dependency, cache}, false},
		"a dependency was patched": {files{secret, madeBy(bySomeone, dependency.name), cache}, false},
	} {
		equal(t, name, l.isIntact(c.found), c.intact)
	}
}

func TestWhenSetupMadeOnlyDependencies(t *testing.T) {
	for f, want := range map[file]bool{
		madeBy(bySetup, "web/node_modules/a.js"):     true,
		madeBy(bySetup, "uv.lock"):                   true,
		madeBy(bySetup, "src/__pycache__/a.pyc"):     true,
		madeBy(bySetup, "web").ofKind(unix.S_IFDIR):  true,
		madeBy(byCopy, ".env"):                       true,
		madeBy(byCheck, "dist/app.js"):               true,
		madeBy(bySetup, "dist/app.js"):               false,
		madeBy(bySetup, "link").ofKind(unix.S_IFLNK): false,
	} {
		equal(t, f.name, ledgerOf(madeBy(bySetup, ".venv/a.py"), f).hasOnlyDependencies(), want)
	}
}
