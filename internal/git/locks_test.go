package git_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestClearSharedLocksLeavesThoseOfOtherTimes(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	f.git("branch", "done")
	f.git("pack-refs", "--all")
	killed := time.Now().Add(-time.Hour)
	write(f.CommonDir, files{"packed-refs.lock": "x", "packed-refs.new": "x"})
	ok(t, os.Chtimes(filepath.Join(f.CommonDir, "packed-refs.lock"), killed, killed))
	for _, from := range []time.Time{killed.Add(-time.Hour), killed.Add(time.Minute)} {
		ok(t, f.ClearSharedLocks(t.Context(), from, from.Add(time.Minute)))
		equal(t, read(f.CommonDir, "packed-refs.lock"), "x")
	}
	ok(t, f.ClearSharedLocks(t.Context(), killed.Add(-time.Minute), killed.Add(time.Minute)))
	ok(t, f.DeleteBranch(t.Context(), "done", f.base))
}
