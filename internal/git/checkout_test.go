package git_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"twofold/internal/git"
)

func TestHolder(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	w := f.worktree(f.base)
	f.git("branch", "idle")
	f.commit(files{"a": "b\n"})
	f.git("-c", "sequence.editor=echo break >", "rebase", "--quiet", "--interactive", string(f.base))
	equal(t, must(f.Operation(t.Context())), "rebase")
	for branch, want := range map[git.Branch]string{"main": f.Path, "work": w.Path, "idle": ""} {
		holder, held, err := f.Holder(t.Context(), branch)
		ok(t, err)
		equal(t, holder.Path, want)
		equal(t, held, want != "")
	}
}

func TestFastForwardKeepsTheUsersWork(t *testing.T) {
	f, ctx := newFixture(t, files{"a": "a\n", "mine": "mine\n"}), t.Context()
	to := f.aside(files{"a": "new\n", "built": "new\n"})
	write(f.CommonDir, files{"info/exclude": "built\n"})
	for _, inTheWay := range []string{"a", "built"} {
		before := read(f.Path, inTheWay)
		write(f.Path, files{inTheWay: "the user's\n"})
		if err := f.FastForward(ctx, "main", to); err == nil || read(f.Path, inTheWay) != "the user's\n" || must(f.Head(ctx)) != f.base {
			t.Errorf("%s was not left alone: %v", inTheWay, err)
		}
		write(f.Path, files{inTheWay: before})
	}
	write(f.Path, files{"mine": "edited\n"})
	ok(t, f.FastForward(ctx, "main", to))
	equal(t, must(f.Head(ctx)), to)
	equal(t, f.git("status", "--porcelain"), " M mine")
	equal(t, f.git("stash", "list"), "")
}

func TestSnapshotAndRewriteLeaveTheIndexAlone(t *testing.T) {
	f, ctx := newFixture(t, files{".gitignore": "*.local\n", "a": "a\n", "gone": "gone\n"}), t.Context()
	write(f.Path, files{"a": "staged\n"})
	f.git("add", "a")
	write(f.Path, files{"a": "edited\n", "gone": "", "new": "new\n", "plan.local": "plan\n", "secret.local": "secret\n"})
	index, named := read(f.CommonDir, "index"), []string{"plan.local"}
	from := must(f.Snapshot(ctx, named)).Tree
	equal(t, git.Paths(must(f.Changes(ctx, f.base, from))), []string{"a", "gone", "new", "plan.local"})

	w := f.worktree(must(f.CommitTree(ctx, from, f.base, "snapshot")))
	write(w.Path, files{"a": "fixed\n", "new": "", "plan.local": "fixed\n"})
	to := must(w.Snapshot(ctx, nil)).Tree
	if err := f.RewriteFiles(ctx, named, must(f.TreeOf(ctx, f.base)), to); !errors.Is(err, git.ErrEditedMeanwhile) {
		t.Errorf("got %v", err)
	}
	ok(t, f.RewriteFiles(ctx, named, from, to))
	equal(t, must(f.Snapshot(ctx, named)).Tree, to)
	equal(t, read(f.CommonDir, "index") == index, true)
	equal(t, read(f.Path, "secret.local"), "secret\n")
}

func TestFinishWriting(t *testing.T) {
	f := newFixture(t, files{"cut": "old\n", "deleted": "deleted\n", "missing": "old\n", "unreached": "old\n", "users": "old\n"})
	to := f.aside(files{"cut": "new text\n", "deleted": "", "missing": "new\n", "unreached": "old\nmore\n", "users": "new\n"})
	write(f.Path, files{"cut": "new t", "deleted": "", "missing": "", "users": "mine\n"})
	equal(t, must(f.FinishWriting(t.Context(), f.base, to)), []string{"cut", "deleted", "missing"})
	for name, want := range (files{"cut": "new text\n", "missing": "new\n", "unreached": "old\n", "users": "mine\n"}) {
		equal(t, read(f.Path, name), want)
	}
}

func TestOnlyLocksOfTheKilledStepAreCleared(t *testing.T) {
	f, began := newFixture(t, files{"a": "a\n"}), time.Now().Add(-time.Hour)
	write(f.CommonDir, files{"index.lock": "somebody's", "refs/heads/main.lock": "ours"})
	ok(t, os.Chtimes(filepath.Join(f.CommonDir, "refs/heads/main.lock"), began, began))
	ok(t, f.ClearLocksSince(t.Context(), f.Dir, "main", began))
	equal(t, read(f.CommonDir, "index.lock")+read(f.CommonDir, "refs/heads/main.lock"), "somebody's")
}
