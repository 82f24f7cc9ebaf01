package git_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"twofold/internal/git"
)

func TestInventoryListsAllThatIsUntrackedIgnoredOrNot(t *testing.T) {
	f := newFixture(t, files{".gitignore": "*.log\nbuild/\n", "src/a": "a\n"})
	w := f.worktree(f.base)
	write(w.Path, files{"src/a": "edited\n", "src/a.log": "x", "build/deep/b": "x", "new/c": "x"})
	want := []string{"build/", "empty/", "new/", "src/a.log"}
	ok(t, os.Mkdir(filepath.Join(w.Path, "empty"), 0o700))
	for _, name := range oddNames {
		write(w.Path, files{name: "x"})
		want = append(want, name)
	}
	slices.Sort(want)
	equal(t, must(w.Inventory(t.Context())), git.Inventory{Beside: want})
}

func TestInventoryReadsAListThatComesInPieces(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	w := f.worktree(f.base)
	var want []string
	for i := range 400 {
		name := fmt.Sprintf("b%0200d", i)
		write(w.Path, files{name: "x"})
		want = append(want, name)
	}
	equal(t, must(w.Inventory(t.Context())).Beside, want)
}

func TestStopOverlookingShowsHiddenEditsAndBringsBackMissingFiles(t *testing.T) {
	f := newFixture(t, files{"assumed": "a\n", "plain": "a\n", "skipped": "a\n", "sparse": "a\n"})
	ctx := t.Context()
	w := f.worktree(f.base)
	f.in(w.Path).git("update-index", "--assume-unchanged", "assumed")
	f.in(w.Path).git("update-index", "--skip-worktree", "skipped", "sparse")
	write(w.Path, files{"assumed": "edited\n", "skipped": "edited\n", "sparse": ""})
	equal(t, must(w.Edits(ctx)), nil)
	overlooked := must(w.Inventory(ctx)).Overlooked
	equal(t, overlooked, []string{"assumed", "skipped", "sparse"})

	ok(t, w.StopOverlooking(ctx, overlooked))
	equal(t, git.EditedPaths(must(w.Edits(ctx))), []string{"assumed", "skipped"})
	equal(t, must(w.Inventory(ctx)), git.Inventory{})
}

func TestWriteAfreshGivesWhatACloneWouldGet(t *testing.T) {
	f := newFixture(t, files{".gitattributes": "*.sh text eol=lf\n", "gone": "a\n", "old.bat": "a\n"})
	ctx := t.Context()
	w := f.worktree(f.base)
	f.in(w.Path).commit(files{"new.sh": "a\r\n", "gone": ""})
	ok(t, w.WriteAfresh(ctx, f.base))
	equal(t, read(w.Path, "new.sh"), "a\n")

	// A new rule reaches files that the change does not touch.
	f.in(w.Path).commit(files{".gitattributes": "*.bat text eol=crlf\n"})
	ok(t, w.WriteAfresh(ctx, f.base))
	equal(t, read(w.Path, "old.bat"), "a\r\n")
	equal(t, must(w.Edits(ctx)), nil)
}
