package git_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/git"
)

func TestOpen(t *testing.T) {
	f := newFixture(t, files{"sub/dir/a": "a\n"})
	repo := must(git.Open(t.Context(), filepath.Join(f.Path, "sub", "dir")))
	equal(t, []string{repo.Path, repo.CommonDir, repo.Prefix}, []string{f.Path, filepath.Join(f.Path, ".git"), "sub/dir/"})
	equal(t, repo.HasIdentity(t.Context()), true)

	_, err := git.Open(t.Context(), t.TempDir())
	equal(t, fault.From(err).Kind, fault.Usage)
	contains(t, err.Error(), "is not in a git repository")
}

func TestNoCommitsYet(t *testing.T) {
	t.Parallel()
	repo := must(git.Init(t.Context(), t.TempDir(), nil))
	equal(t, must(repo.Head(t.Context())), "")
	equal(t, must(repo.CurrentBranch(t.Context())), "main")
	equal(t, must(repo.Snapshot(t.Context(), nil)).Tree, must(repo.EmptyTree(t.Context())))
}

func TestRefs(t *testing.T) {
	f, ctx := newFixture(t, files{"a": "a\n"}), t.Context()
	second := f.commit(files{"a": "b\n"})
	f.git("tag", "--annotate", "--message=tag", "main", string(f.base))
	for rev, want := range map[string]git.ID{"HEAD~": f.base, "tags/main": f.base, "nope": "", "--all": "", "HEAD~..HEAD": "", "^HEAD": "", "HEAD:a": "", "": ""} {
		equal(t, must(f.Resolve(ctx, rev)), want)
	}
	equal(t, must(f.Tip(ctx, "main")), second)
	equal(t, must(f.Tip(ctx, "nope")), "")
	equal(t, must(f.FirstParent(ctx, second)), f.base)
	equal(t, must(f.FirstParent(ctx, f.base)), "")
	equal(t, must(f.Contains(ctx, second, f.base)), true)
	equal(t, must(f.Contains(ctx, f.base, second)), false)
	equal(t, must(f.MergeBase(ctx, second, must(f.CommitTree(ctx, must(f.EmptyTree(ctx)), "", "unrelated")))), "")

	ok(t, f.MoveBranch(ctx, "twofold/x", "", f.base))
	if f.MoveBranch(ctx, "twofold/x", "", second) == nil || f.DeleteBranch(ctx, "twofold/x", second) == nil {
		t.Error("a branch was changed although it was not where it was expected")
	}
	ok(t, f.DeleteBranch(ctx, "twofold/x", f.base))
}

func TestMissingFilter(t *testing.T) {
	f := newFixture(t, files{".gitattributes": "*.bin filter=big\n", "a.bin": "a\n"})
	missing := func() [2]string {
		name, program, err := f.MissingFilter(t.Context())
		ok(t, err)
		return [2]string{name, program}
	}
	f.git("config", "filter.unused.required", "true")
	equal(t, missing(), [2]string{})
	f.git("config", "filter.big.required", "yes")
	f.git("config", "filter.big.process", "no-such-program filter-process")
	equal(t, missing(), [2]string{"big", "no-such-program"})
}

func TestOddNames(t *testing.T) {
	f, ctx := newFixture(t, files{"star": "not matched by a glob\n"}), t.Context()
	w := f.worktree(f.base)
	var edited []string
	for _, name := range oddNames {
		write(w.Path, files{name: name + "\n"})
	}
	for _, edit := range must(w.Edits(ctx)) {
		edited = append(edited, edit.Path)
	}
	equal(t, edited, oddNames)
	tree := must(w.Stage(ctx, oddNames))
	equal(t, git.Paths(must(w.Changes(ctx, f.base, tree))), oddNames)
	for _, name := range oddNames {
		equal(t, git.Paths(must(w.Changes(ctx, must(f.EmptyTree(ctx)), tree, name))), []string{name})
	}
}

func TestIgnored(t *testing.T) {
	f, ctx := newFixture(t, files{"tracked.env": "a\n"}), t.Context()
	f.commit(files{".gitignore": "*.env\n"})
	write(f.Path, files{"a.env": "a\n", ":(odd).env": "a\n", "sub/b.env": "b\n", "plain": "c\n"})
	equal(t, must(f.Ignored(ctx, []string{"a.env", "plain", "tracked.env", ":(odd).env"})), []string{"a.env", ":(odd).env"})
	equal(t, len(must(f.Ignored(ctx, nil))), 0)
	equal(t, must(f.Untracked(ctx, []string{"b.env", "/plain"})), []string{"plain", "sub/b.env"})
}

func TestDiffs(t *testing.T) {
	moved := strings.Repeat("the same line\n", 20)
	f, ctx := newFixture(t, files{"edited": "1\n2\n3\n", "gone": "gone\n", "old": moved}), t.Context()
	head := f.commit(files{".gitattributes": "edited -diff\n", "edited": "1\ntwo\n3\n", "gone": "", "old": "", "new": moved})
	changes := must(f.Changes(ctx, f.base, head))
	equal(t, git.Paths(changes), []string{".gitattributes", "edited", "gone", "old", "new"})
	equal(t, changes[2].New, "")
	var diff strings.Builder
	ok(t, f.WriteTextDiff(ctx, &diff, f.base, head, changes[1:]))
	contains(t, diff.String(), "--- a/edited\n+++ b/edited\n@@ -1,3 +1,3 @@\n 1\n-2\n+two\n 3\n", "-gone\n", "rename from old\nrename to new\n")
}

func TestReadingOutOfACommit(t *testing.T) {
	f, ctx := newFixture(t, files{"dir/a b": "content\n"}), t.Context()
	ok(t, os.Symlink("dir/a b", filepath.Join(f.Path, "link")))
	head := f.commit(nil)
	equal(t, string(must(fs.ReadFile(f.Files(ctx, head), "dir/a b"))), "content\n")
	equal(t, string(must(f.ReadFile(ctx, head, "link"))), "dir/a b")
	for _, name := range []string{"dir", "nope", "../x", "/dir/a b", "link\nlink"} {
		if _, err := f.ReadFile(ctx, head, name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q: got %v", name, err)
		}
	}
	seen := map[int]string{}
	ok(t, f.Peek(ctx, []string{"HEAD:dir/a b", "HEAD:nope", "HEAD:link"}, 3, func(i int, start []byte, _ int) { seen[i] = string(start) }))
	equal(t, seen, map[int]string{0: "con", 2: "dir"})
}

func TestMergeTrees(t *testing.T) {
	f, ctx := newFixture(t, files{"a": "a\n", "b": "b\n"}), t.Context()
	ours := f.aside(files{"a": "ours\n"})
	tree, conflicts, err := f.MergeTrees(ctx, ours, f.aside(files{"b": "theirs\n"}))
	ok(t, err)
	equal(t, len(conflicts), 0)
	equal(t, git.Paths(must(f.Changes(ctx, f.base, tree))), []string{"a", "b"})
	_, conflicts, err = f.MergeTrees(ctx, ours, f.aside(files{"a": "theirs\n"}))
	ok(t, err)
	equal(t, conflicts, []string{"a"})
	if _, _, err := f.MergeTrees(ctx, ours, "nope"); err == nil {
		t.Error("a missing commit passed for a conflict")
	}
}

func TestAFileThatACommitHasPutInPlaceIsNotIgnoredWhole(t *testing.T) {
	f := newFixture(t, files{".OTHER/local.json": "{}", "kept/shared.json": "{}"})
	write(f.Path, files{".gitignore": ".other/\nlocal.json\n", "kept/local.json": "{}", "kept/new.json": "{}"})
	for name, want := range map[string]bool{"kept/local.json": true, ".other/more.json": true, ".other/local.json": false, "kept/new.json": false} {
		if got := must(f.IsIgnoredWhole(t.Context(), name)); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
