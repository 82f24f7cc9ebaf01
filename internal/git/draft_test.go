package git_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"twofold/internal/git"
)

func (f fixture) draft(named ...string) *git.Draft {
	draft := must(f.Draft(f.t.Context(), named))
	f.t.Cleanup(draft.Close)
	return draft
}

func TestADraftIsComparedWithoutBeingStored(t *testing.T) {
	long := strings.Repeat("a line\n", 20)
	f := newFixture(t, files{"edited": "old\n", "gone": "gone\n", "old name": long, "reverted": "first\n", "touched": "same\n", "was-file": "file\n", "was-folder/a": "a\n"})
	ctx := t.Context()
	f.commit(files{"reverted": "second\n"})
	write(f.Path, files{"edited": "new\n", "gone": "", "old name": "", "new\nname": long, "reverted": "first\n", "was-file": ""})
	write(f.Path, files{"was-file/b": "b\n", "run.sh": "echo\n"})
	ok(t, os.Chmod(filepath.Join(f.Path, "run.sh"), 0o700))
	ok(t, os.RemoveAll(filepath.Join(f.Path, "was-folder")))
	ok(t, os.Symlink("was-file", filepath.Join(f.Path, "was-folder")))
	ok(t, os.Chtimes(filepath.Join(f.Path, "touched"), time.Now(), time.Now().Add(-time.Hour)))
	objects := f.git("count-objects")

	draft := f.draft()
	changes := must(draft.Changes(ctx, f.base))
	equal(t, git.Paths(changes), []string{"edited", "gone", "old name", "new\nname", "run.sh", "was-file", "was-file/b", "was-folder", "was-folder/a"})
	var diff strings.Builder
	ok(t, draft.WriteTextDiff(ctx, &diff, f.base, changes))
	contains(t, diff.String(), "-old\n+new\n", "rename from old name", "new file mode 100755", "+was-file")
	equal(t, f.git("count-objects"), objects)

	stored := must(draft.Store(ctx, git.Needs{}))
	f.git("add", "--all")
	equal(t, string(stored.Tree), f.git("write-tree"))
}

func TestFilesThatNobodyAskedForAreStoredAsFarAsThereIsRoom(t *testing.T) {
	f := newFixture(t, files{"tracked.db": "small\n"})
	large := strings.Repeat("x", 9<<20)
	write(f.Path, files{"asked": large + "1", "needed": large + large, "stray": large + "2", "tracked.db": large + "3", "small": "small\n", "new/small": "small\n"})
	for i := range 1001 {
		write(f.Path, files{fmt.Sprintf("deps/%d/%d", i%3, i): "dependency\n"})
	}
	stored := must(f.draft().Store(t.Context(), git.Needs{Always: []string{"needed"}, IfRoom: []string{"asked"}}))
	equal(t, git.Paths(must(f.Changes(t.Context(), f.base, stored.Tree))), []string{"asked", "needed", "new/small", "small"})
	equal(t, stored.Skipped[1001:], []string{"stray", "tracked.db"})
}

func TestMatchingFollowsGitignoreAndOnlyThePatterns(t *testing.T) {
	patterns := []string{"data/", "*.snap", "!keep.snap", "/top", "docs/**/gen"}
	paths := []string{"data", "src/data/new\nline", "a/b.snap", "a/keep.snap", "top", "a/top", "docs/x/y/gen/z", ":(odd).snap", "main.go"}
	want := map[string]bool{"src/data/new\nline": true, "a/b.snap": true, "top": true, "docs/x/y/gen/z": true, ":(odd).snap": true}
	equal(t, must(git.Matching(t.Context(), patterns, paths)), want)
}

func TestAFilterFindsItsStateInAWorktree(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	write(f.CommonDir, files{"vault.key": "key\n", "ORIG_HEAD": string(f.base) + "\n"})
	f.git("config", "filter.vault.clean", "sed 1d")
	f.git("config", "filter.vault.smudge", `cat "$(git rev-parse --git-dir)/vault.key" -`)
	f.git("config", "filter.vault.required", "true")
	commit := f.commit(files{".gitattributes": "secret filter=vault\n", "secret": "key\nsecret\n"})
	w := f.worktree(commit)
	equal(t, read(w.Path, "secret"), "key\nsecret\n")
	equal(t, read(f.CommonDir, "ORIG_HEAD"), string(f.base)+"\n")
	ok(t, f.RemoveWorktree(t.Context(), w))
	equal(t, read(f.CommonDir, "vault.key"), "key\n")
}
