package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/git"
)

// withLibrary gives a worktree that has yet to check out the submodule lib, which only the user's checkout still has.
func withLibrary(t *testing.T) (f fixture, w git.Worktree, recorded git.ID) {
	t.Helper()
	f = newFixture(t, files{"a": "a\n"})
	library := newRepo(t, files{"code": "code\n"})
	f.git("submodule", "--quiet", "add", library.Path, "lib")
	head := f.commit(files{".gitmodules": read(f.Path, ".gitmodules") + "[submodule \"stale\"]\n\tpath = stale\n\turl = ./stale\n"})
	ok(t, os.RemoveAll(library.Path))
	return f, f.worktree(head), library.base
}

func TestSubmodulesComeFromTheUsersCopy(t *testing.T) {
	f, w, _ := withLibrary(t)
	ctx := t.Context()
	config := read(f.CommonDir, "config")
	equal(t, w.HasSubmodules(), true)
	ok(t, w.InitSubmodules(ctx, f.Path))
	ok(t, w.InitSubmodules(ctx, f.Path))
	equal(t, read(w.Path, "lib/code"), "code\n")
	equal(t, read(f.CommonDir, "config"), config)
	equal(t, must(f.Changes(ctx, f.base, "HEAD", "lib"))[0].Submodule, true)

	inner := must(git.Open(ctx, filepath.Join(f.Path, "lib")))
	holder, _, err := inner.Holder(ctx, "main")
	ok(t, err)
	equal(t, holder.Path, inner.Path)
}

func TestInventoryLooksIntoASubmoduleCheckedOutOrNot(t *testing.T) {
	f, w, _ := withLibrary(t)
	ctx := t.Context()
	write(w.Path, files{"lib/early": "x"})
	equal(t, must(w.Inventory(ctx)).Beside, []string{"lib/early"})

	write(w.Path, files{"lib/early": ""})
	ok(t, w.InitSubmodules(ctx, f.Path))
	write(w.Path, files{"lib/build/out": "x"})
	equal(t, must(w.Inventory(ctx)).Beside, []string{"lib/build/"})
	equal(t, must(w.Edits(ctx)), nil)
}

func TestAnEditedSubmoduleIsKeptAsAPatchAndPutBack(t *testing.T) {
	f, w, recorded := withLibrary(t)
	ctx := t.Context()
	ok(t, w.InitSubmodules(ctx, f.Path))
	write(w.Path, files{"lib/code": "edited\n"})
	edit := git.Edit{Path: "lib", Unstaged: true, Submodule: recorded, InSubmodule: true}
	equal(t, must(w.Edits(ctx)), []git.Edit{edit})
	equal(t, must(w.HasOwnCommits(ctx, edit)), false)

	f.in(w.Submodule("lib").Path).commit(files{"added": "added\n"})
	equal(t, must(w.HasOwnCommits(ctx, edit)), true)
	var patch strings.Builder
	ok(t, w.WriteSubmodulePatch(ctx, &patch, edit))
	ok(t, w.ResetSubmodule(ctx, edit))
	equal(t, must(w.Edits(ctx)), nil)

	write(f.CommonDir, files{"kept.patch": patch.String()})
	f.git("apply", filepath.Join(f.CommonDir, "kept.patch"))
	equal(t, read(f.Path, "lib/code")+read(f.Path, "lib/added"), "edited\nadded\n")
}
