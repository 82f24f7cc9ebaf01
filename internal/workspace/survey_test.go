package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestWhichPlacesAFileOverlaps(t *testing.T) {
	plain := madeBy(bySomeone, "a/b")
	for place, want := range map[string]bool{"a/b": true, "a": true, "a/b/c": true, "a/bc": false, "a/c": false, "b": false} {
		equal(t, place, plain.overlaps([]string{"other", place}), want)
	}
	equal(t, "a folder above the place", plain.ofKind(unix.S_IFDIR).overlaps([]string{"a/b/c"}), false)
	equal(t, "a link above the place", plain.ofKind(unix.S_IFLNK).overlaps([]string{"a/b/c"}), true)
}

func TestWalkFollowsNoLinkAndBelievesOnlyASignedTag(t *testing.T) {
	w, _ := newPlainWorkspace(t)
	writeNamed(t, w.Dir(), "out/target/a", "out/target2/b", "out/target2/CACHEDIR.TAG")
	ok(t, os.WriteFile(filepath.Join(w.Dir(), "out/target/CACHEDIR.TAG"), []byte(cacheSignature+"\n"), 0o600))
	ok(t, os.Symlink("out", filepath.Join(w.Dir(), "link")))
	found := w.walk([]string{"out/", "link", "gone"})
	equal(t, "names", found.names(), []string{
		"out", "out/target", "out/target/CACHEDIR.TAG", "out/target/a", "out/target2", "out/target2/CACHEDIR.TAG", "out/target2/b", "link",
	})
	equal(t, "tops", found.tops(), []string{"link", "out/"})
	equal(t, "tagged", found.where(func(f file) bool { return f.tagged }).names(), []string{"out/target/CACHEDIR.TAG", "out/target/a"})
}
