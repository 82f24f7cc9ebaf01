package git_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"twofold/internal/fault"
	"twofold/internal/git"
)

func (f fixture) hook(name git.Hook, script string) {
	write(f.CommonDir, files{"hooks/" + string(name): "#!/bin/sh -e\n" + script})
	ok(f.t, os.Chmod(filepath.Join(f.CommonDir, "hooks", string(name)), 0o700))
}

func TestHooksRunOnlyWhenAsked(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	ctx := t.Context()
	w := f.worktree(f.base)
	write(f.CommonDir, files{"hooks/commit-msg": "not executable"})
	equal(t, w.Hooks(ctx, time.Minute).Any(), false)

	f.hook(git.PreCommit, `echo "$GIT_AUTHOR_NAME <$GIT_AUTHOR_EMAIL>"; echo objects >&2; exit 3`)
	must(w.Commit(ctx, "Unseen", asUser))
	refusal, _ := errors.AsType[*git.Refusal](must(w.Hooks(ctx, time.Minute).ForCommit(ctx)).Run(ctx, git.PreCommit))
	equal(t, refusal, &git.Refusal{Hook: git.PreCommit, Code: 3, Output: "Ada <ada@example.com>\nobjects"})

	f.hook(git.PreCommit, "sleep 600")
	equal(t, fault.From(w.Hooks(ctx, 200*time.Millisecond).Run(ctx, git.PreCommit)).Kind, fault.Timeout)
}

func TestHooksOnABranchSeeTheWorktreeAndMoveNothing(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	ctx := t.Context()
	f.git("tag", "v1")
	f.git("config", "shop.key", "SHOP")
	w := f.worktree(f.aside(files{"b": "b\n"}))
	write(w.Path, files{"c": "c\n"})
	staged := must(w.Stage(ctx, []string{"c"}))
	refs := f.git("for-each-ref")
	f.hook(git.CommitMsg, `
seen=$(git branch --show-current; git config shop.key; git describe --tags --abbrev=0; git diff --cached --name-only)
git rm --quiet --cached a
git commit --quiet --no-verify --message Stray
git tag stray
echo $seen > "$1"`)

	var edited string
	ok(t, w.Hooks(ctx, time.Minute).OnBranch(ctx, "main", false, func(hooks git.Hooks) (err error) {
		edited, err = hooks.Edit(ctx, "Subject\n", false)
		return err
	}))
	equal(t, edited, "main SHOP v1 c\n")
	equal(t, f.git("for-each-ref"), refs)
	equal(t, must(w.Stage(ctx, nil)), staged)
}
