package git_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"twofold/internal/git"
)

var asUser = git.Authority{Patience: time.Minute}

func TestEightWorktreesAtOnce(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	ctx := t.Context()
	root := t.TempDir()
	var group errgroup.Group
	for i := range 8 {
		group.Go(func() error {
			w := f.Worktree(filepath.Join(root, fmt.Sprint("w", i)))
			if err := errors.Join(f.AddWorktree(ctx, w, f.base), w.Reset(ctx, "", f.base)); err != nil {
				return err
			}
			equal(t, w.Exists() && read(w.Path, "a") == "a\n", true)
			write(w.Path, files{"read-only/file": "x"})
			return errors.Join(os.Chmod(filepath.Join(w.Path, "read-only"), 0o500), f.RemoveWorktree(ctx, w))
		})
	}
	ok(t, group.Wait())
	equal(t, strings.Count(f.git("worktree", "list", "--porcelain"), "worktree "), 1)
	equal(t, len(must(os.ReadDir(root))), 0)
}

func TestWorktreeOfASparseCheckoutIsWhole(t *testing.T) {
	f := newFixture(t, files{"in/a": "a\n", "out/b": "b\n"})
	f.git("sparse-checkout", "set", "--sparse-index", "in")
	w := f.worktree(f.base)
	equal(t, read(w.Path, "out/b"), "b\n")
	write(w.Path, files{"out/b": "edited\n"})
	equal(t, must(w.Edits(t.Context())), []git.Edit{{Path: "out/b", Unstaged: true}})
	equal(t, must(f.Snapshot(t.Context(), nil)).Tree, must(f.TreeOf(t.Context(), f.base)))
}

func TestRewindTurnsCommitsIntoEdits(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	ctx := t.Context()
	w := f.worktree(f.base)
	write(w.Path, files{"a": "edited\n", "new": "new\n"})
	must(w.Stage(ctx, []string{"a", "new"}))
	must(w.Commit(ctx, "by an agent", git.Authority{}))
	ok(t, w.Rewind(ctx, "work", f.base))
	equal(t, must(w.Edits(ctx)), []git.Edit{{Path: "a", Unstaged: true}, {Path: "new", Untracked: true}})
	equal(t, must(f.Tip(ctx, "work")), f.base)
}

func TestOnlyTheUsersCommitsBearTheirName(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	ctx := t.Context()
	w := f.worktree(f.base)
	must(w.Commit(ctx, "Subject\n\n# not a comment\n", asUser))
	equal(t, f.git("log", "-1", "--format=%an %b", "work"), "Ada # not a comment\n")
	must(w.Commit(ctx, "private", git.Authority{}))
	equal(t, f.git("log", "-1", "--format=%an", "work") == "Ada", false)
}

func TestCombiningNeverTakesOneSide(t *testing.T) {
	f := newFixture(t, files{"a": "a\n", "b": "b\n"})
	ctx := t.Context()
	ours := f.aside(files{"a": "ours\n"})
	clashing := f.aside(files{"a": "theirs\n"})
	apart := f.aside(files{"b": "apart\n"})
	w := f.worktree(ours)
	for _, combine := range []func(git.ID) ([]string, error){
		func(commit git.ID) ([]string, error) { return w.Replay(ctx, commit) },
		func(commit git.ID) ([]string, error) { return w.StartMerge(ctx, "work", commit) },
	} {
		equal(t, must(combine(clashing)), []string{"a"})
		contains(t, read(w.Path, "a"), "ours\n", "theirs\n")
		equal(t, must(w.Edits(ctx)), []git.Edit{{Path: "a", Unmerged: true}})
		ok(t, w.Reset(ctx, "work", ours))
		equal(t, must(w.Operation(ctx)), "")
		equal(t, must(combine(apart)), nil)
		equal(t, read(w.Path, "b"), "apart\n")
		ok(t, w.Reset(ctx, "work", ours))
	}
	ok(t, w.Reset(ctx, "", ours))
	must(w.StartMerge(ctx, "HEAD", apart))
	merge := must(w.Commit(ctx, "Merge it", asUser))
	equal(t, f.git("log", "-1", "--format=%P %s", string(merge)), fmt.Sprint(ours, " ", apart, " Merge it"))
}

func TestApply(t *testing.T) {
	f := newFixture(t, files{"a": "if x:\n  y\n"})
	ctx := t.Context()
	var patch bytes.Buffer
	ok(t, f.WritePatch(ctx, &patch, f.base, f.aside(files{"a": "if x:\n  z \n", "binary": "\x00\x01"})))
	w := f.worktree(f.base)
	apply := func(patch string) bool { return must(w.Apply(ctx, strings.NewReader(patch))) }
	write(w.Path, files{"a": "if x:\n      y\n"})
	equal(t, apply(patch.String()), false)
	equal(t, apply(patch.String()[:patch.Len()/3]), false)
	equal(t, apply(""), false)
	equal(t, read(w.Path, "binary"), "")
	ok(t, w.Reset(ctx, "work", f.base))
	equal(t, apply(patch.String()), true)
	equal(t, read(w.Path, "a")+read(w.Path, "binary"), "if x:\n  z \n\x00\x01")
}

func TestSnapshotLeavesOutANestedRepositoryWithNoCommit(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	f.git("init", "--quiet", "nested")
	write(f.Path, files{"nested/file": "x\n", "b": "b\n"})
	equal(t, f.git("ls-tree", "-r", "--name-only", string(must(f.Snapshot(t.Context(), nil)).Tree)), "a\nb")
}

func TestKeptCommitsCanBeAppliedAgain(t *testing.T) {
	f := newFixture(t, files{"a": "one\ntwo\nthree\n"})
	f.git("config", "diff.context", "0")
	tip := f.aside(files{"a": "one\n2\nthree\n", "binary": "\x00\x01"})
	var kept strings.Builder
	ok(t, f.WriteCommits(t.Context(), &kept, f.base, tip))
	write(f.CommonDir, files{"kept.patch": kept.String()})
	f.git("am", filepath.Join(f.CommonDir, "kept.patch"))
	equal(t, must(f.TreeOf(t.Context(), "HEAD")), must(f.TreeOf(t.Context(), tip)))
}
