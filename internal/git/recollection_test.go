package git_test

import (
	"testing"

	"twofold/internal/git"
)

func TestChangesUpToANameFollowItAsItMoves(t *testing.T) {
	f := newRepo(t, files{"a": "1\n"})
	base := must(f.Head(t.Context()))
	first := f.commit(files{"b": "2\n"})
	for _, to := range []git.ID{first, "HEAD"} {
		equal(t, git.Paths(must(f.Changes(t.Context(), base, to))), []string{"b"})
	}
	f.commit(files{"c": "3\n"})
	equal(t, git.Paths(must(f.Changes(t.Context(), base, first))), []string{"b"})
	equal(t, git.Paths(must(f.Changes(t.Context(), base, "HEAD"))), []string{"b", "c"})
	equal(t, git.Paths(must(f.Changes(t.Context(), base, first, "c"))), []string{})
}
