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

	"twofold/internal/fault"
	"twofold/internal/git"
)

var asUser = git.Authority{Patience: time.Minute}

func TestEightWorktreesAtOnce(t *testing.T) {
	f, ctx, root := newFixture(t, files{"a": "a\n"}), t.Context(), t.TempDir()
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
	equal(t, must(w.Edits(t.Context())), []git.Edit{{Path: "out/b"}})
	equal(t, must(f.Snapshot(t.Context(), nil)).Tree, must(f.TreeOf(t.Context(), f.base)))
}

func TestRewindTurnsCommitsIntoEdits(t *testing.T) {
	f, ctx := newFixture(t, files{"a": "a\n"}), t.Context()
	w := f.worktree(f.base)
	write(w.Path, files{"a": "edited\n", "new": "new\n"})
	must(w.Stage(ctx, []string{"a", "new"}))
	must(w.Commit(ctx, "by an agent", git.Authority{}))
	ok(t, w.Rewind(ctx, "work", f.base))
	equal(t, must(w.Edits(ctx)), []git.Edit{{Path: "a"}, {Path: "new", Untracked: true}})
	equal(t, must(f.Tip(ctx, "work")), f.base)
}

func TestHooksRunOnlyForTheUsersCommits(t *testing.T) {
	f, ctx := newFixture(t, files{"a": "a\n"}), t.Context()
	w := f.worktree(f.base)
	must(w.Commit(ctx, "Subject\n\n# not a comment\n", asUser))
	equal(t, f.git("log", "-1", "--format=%an %b", "work"), "Ada # not a comment\n")
	hook := func(script string) {
		write(f.CommonDir, files{"hooks/pre-commit": "#!/bin/sh\n" + script})
		ok(t, os.Chmod(filepath.Join(f.CommonDir, "hooks", "pre-commit"), 0o700))
	}
	hook("echo the hook objects; exit 1")
	must(w.Commit(ctx, "private", git.Authority{}))
	_, err := w.Commit(ctx, "refused", asUser)
	contains(t, fmt.Sprint(err), "the hook objects")
	hook("sleep 600")
	_, err = w.Commit(ctx, "stuck", git.Authority{Patience: 200 * time.Millisecond})
	equal(t, fault.From(err).Kind, fault.Timeout)
}

func TestCombiningNeverTakesOneSide(t *testing.T) {
	f, ctx := newFixture(t, files{"a": "a\n", "b": "b\n"}), t.Context()
	ours, clashing, apart := f.aside(files{"a": "ours\n"}), f.aside(files{"a": "theirs\n"}), f.aside(files{"b": "apart\n"})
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
	merge := must(w.Merge(ctx, apart, "Merge it", asUser))
	equal(t, f.git("log", "-1", "--format=%P %s", string(merge)), fmt.Sprint(ours, " ", apart, " Merge it"))
}

func TestApply(t *testing.T) {
	f, ctx := newFixture(t, files{"a": "if x:\n  y\n"}), t.Context()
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

func TestSwappedLineEndings(t *testing.T) {
	f := newFixture(t, files{"dos": "a\r\nb\r\n", "unix": "a\nb\n", "kept": "a\r\n", "gone": "a\n"})
	write(f.Path, files{"dos": "a\nb\n", "unix": "a\r\nb\r\n", "kept": "b\r\n", "gone": ""})
	equal(t, must(f.SwappedLineEndings(t.Context(), []string{"dos", "unix", "kept", "gone"})), map[string]string{"dos": "\r\n", "unix": "\n"})
}

func TestSubmodulesComeFromTheUsersCopy(t *testing.T) {
	f, ctx := newFixture(t, files{"a": "a\n"}), t.Context()
	library := newRepo(t, files{"code": "code\n"})
	f.git("submodule", "--quiet", "add", library.Path, "lib")
	head := f.commit(files{".gitmodules": read(f.Path, ".gitmodules") + "[submodule \"stale\"]\n\tpath = stale\n\turl = ./stale\n"})
	ok(t, os.RemoveAll(library.Path))
	config := read(f.CommonDir, "config")
	w := f.worktree(head)
	ok(t, w.InitSubmodules(ctx, f.Path))
	ok(t, w.InitSubmodules(ctx, f.Path))
	equal(t, read(w.Path, "lib/code"), "code\n")
	equal(t, read(f.CommonDir, "config"), config)
	equal(t, must(f.Changes(ctx, f.base, head, "lib"))[0].Submodule, true)
	write(w.Path, files{"lib/code": "edited\n"})
	equal(t, must(w.Edits(ctx)), []git.Edit{{Path: "lib", InSubmodule: true}})

	inner := must(git.Open(ctx, filepath.Join(f.Path, "lib")))
	holder, _, err := inner.Holder(ctx, "main")
	ok(t, err)
	equal(t, holder.Path, inner.Path)
}

func TestSnapshotLeavesOutANestedRepositoryWithNoCommit(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	f.git("init", "--quiet", "nested")
	write(f.Path, files{"nested/file": "x\n", "b": "b\n"})
	equal(t, f.git("ls-tree", "-r", "--name-only", string(must(f.Snapshot(t.Context(), nil)).Tree)), "a\nb")
}
