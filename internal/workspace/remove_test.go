package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTheFateOfEachKindOfFile(t *testing.T) {
	w, _ := newPlainWorkspace(t, "dist/")
	ok(t, os.WriteFile(filepath.Join(w.Dir(), "placeholder"), nil, 0o600))
	ok(t, os.Chmod(filepath.Join(w.Dir(), "placeholder"), 0o444))
	kept := files{
		madeBy(bySomeone, "notes.txt"),
		madeBy(bySomeone, "link").ofKind(unix.S_IFLNK),
		madeBy(bySomeone, "dist/by-hand.js"),
		madeBy(bySomeone, "go.sum"),
		madeBy(bySomeone, "node_modules/dep/patched.js"),
		madeBy(bySomeone, ".venv/lib/patched.py").inTaggedCache(),
	}
	besideTrackedFiles := file{name: "build/new.sh", top: "build/new.sh", stamp: plainStamp, maker: byCheck}
	doubted := files{madeBy(byCheck, "report.txt"), madeBy(bySetup, "gen/api.go"), besideTrackedFiles}
	deleted := files{
		madeBy(bySomeone, "folder").ofKind(unix.S_IFDIR),
		madeBy(bySomeone, "socket").ofKind(unix.S_IFSOCK),
		madeBy(bySomeone, "__pycache__/a.pyc"),
		madeBy(bySomeone, "target/debug/a").inTaggedCache(),
		madeBy(bySomeone, "placeholder"),
		madeBy(byCopy, ".env"),
		madeBy(bySetup, "node_modules/dep/index.js"),
		madeBy(bySetup, "package-lock.json"),
		madeBy(byCheck, "dist/app.js"),
		madeBy(byCheck, "build/app"),
		madeBy(byCheck, "coverage.out"),
	}
	equal(t, "kept", w.fatesOf(kept), fates{work: kept})
	equal(t, "in doubt", w.fatesOf(doubted), fates{doubtful: doubted})
	equal(t, "deleted", w.fatesOf(deleted), fates{})
}

func TestAnInstallIsToldFromAPatchInEachFolderByItself(t *testing.T) {
	many := func(folder string, count int) (names []string) {
		for i := range count {
			names = append(names, fmt.Sprint(folder, i))
		}
		return names
	}
	work := slices.Concat(many("node_modules/", maxPatchedDependencies), many("data/", maxPatchedDependencies+1))
	install := many("web/node_modules/", maxPatchedDependencies+1)
	equal(t, "installs", installsAmong(slices.Concat(install, work)), []string{"web/node_modules"})
}
