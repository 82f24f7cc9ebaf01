package guard_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const installHook = `printf '#!/bin/sh\nexec "%s/lint"\n' "$PWD" > "$HOOKS/pre-commit"`

func TestAroundUndoes(t *testing.T) {
	for name, c := range map[string]struct{ user, command, named string }{
		"a rewritten hook":            {command: installHook, named: "pre-commit"},
		"a new hook":                  {command: `echo x > "$HOOKS/pre-push"`, named: "pre-push"},
		"a removed hook":              {command: `rm "$HOOKS/pre-commit"`, named: "pre-commit"},
		"a mode":                      {command: `chmod -x "$HOOKS/pre-commit"`, named: "pre-commit"},
		"a link in place of a hook":   {command: `ln -sf /bin/true "$HOOKS/pre-commit"`, named: "pre-commit"},
		"a hook in place of a link":   {user: `ln -s gone "$HOOKS/a"`, command: `rm "$HOOKS/a"; echo x > "$HOOKS/a"`, named: "a in"},
		"a folder in place of a hook": {command: `cd "$HOOKS"; rm pre-commit; mkdir -p pre-commit/d; echo x > pre-commit/d/x`, named: "pre-commit/d/x"},
		"a removed directory":         {command: `rm -r "$HOOKS"`, named: "pre-commit"},
		"a new directory":             {user: `rm -r "$HOOKS"`, command: `mkdir "$HOOKS"; ` + installHook, named: "pre-commit"},
		"a write through a link":      {user: `mv "$HOOKS/pre-commit" s; git add s; ln -s ../../s "$HOOKS/pre-commit"`, command: installHook, named: "repo/s"},
		"a linked directory":          {user: `mv "$HOOKS" h; git add h; ln -s ../h "$HOOKS"`, command: installHook, named: "repo/h"},
		"the user's hooks path":       {user: `mkdir ~/h; git config --global core.hooksPath '~/h'`, command: `echo x > ~/h/pre-push`, named: "pre-push"},
		"an untracked hooks path":     {user: `mkdir h; git config core.hooksPath h`, command: `echo x > "$HOOKS/../../h/pre-push"`, named: "pre-push"},
		"exclude":                     {command: `echo x >> "$HOOKS/../info/exclude"`, named: "exclude"},
		"attributes":                  {command: `echo '* -diff' > "$HOOKS/../info/attributes"`, named: "attributes"},
		"core.hooksPath, untraced":    {command: `GIT_TRACE=0 git config core.hooksPath .husky/_`, named: "core.hookspath"},
		"a worktree's path, untraced": {command: `GIT_TRACE=0 git config merge.x.driver "$PWD/m"`, named: "merge.x.driver"},
		"a global key":                {command: `git config --global User.Name CI`, named: "user.name"},
		"the same value":              {command: `git config --global user.name Ada`, named: ".gitconfig"},
		"a value added twice":         {command: `git config --global --add user.name Ada`, named: "user.name"},
		"a quoted value":              {command: "git config 'a.b c.d' \"it's \\\\ \\$1!\n-x\"; git config a.e ''", named: "a.b c.d, a.e"},
		"a converted value":           {command: `git config --bool a.b yes`, named: "a.b"},
		"an unset key":                {command: `git config --global --unset user.name`, named: "user.name"},
		"a renamed section":           {command: `git config --global --rename-section user other`, named: "other.name"},
		"a new remote":                {command: `git remote add up /nowhere`, named: "remote.up.fetch, remote.up.url"},
		"a removed remote":            {user: `git remote add up /nowhere`, command: `git remote remove up`, named: "remote.up.url"},
		"a new global file":           {user: `rm ~/.gitconfig`, command: `git config --global a.b c`, named: "a.b"},
		"a linked global file":        {user: `mv ~/.gitconfig ~/dot; ln -s dot ~/.gitconfig`, command: `git config --global a.b c`, named: "a.b"},
		"the XDG global file":         {user: `mkdir -p ~/.config/git; mv ~/.gitconfig ~/.config/git/config`, command: `git config --global a.b c`, named: "a.b"},
		"a broken config":             {command: `echo '[' >> ~/.gitconfig`, named: ".gitconfig"},
		"a line of Git LFS": {named: "filter.lfs.clean", command: `GIT_TRACE=0 git config filter.lfs.clean 'git-lfs clean -- %f'
			echo "12:00:00.1 trace git-lfs: exec: git 'config' '--replace-all' 'filter.lfs.clean' 'git-lfs clean -- %f'" >> "$GIT_TRACE"`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.user(c.user)
			before := f.usersFiles()
			f.around(c.command, "")
			f.wantFiles(before)
			f.wantOneWarning(c.named)
			f.wantNoState()
		})
	}
}

func TestAroundLeaves(t *testing.T) {
	for name, c := range map[string]struct{ user, command, meanwhile string }{
		"a key of the user's":          {meanwhile: `git config pull.rebase true`},
		"a key that was only read":     {command: `git config user.name`, meanwhile: `git config --global user.name Eve`},
		"a key that was set elsewhere": {command: `git init -q t; git -C t config user.name T`, meanwhile: `git config --global user.name Eve`},
		"a remote set elsewhere":       {command: `git init -q t; git -C t remote add origin /t`, meanwhile: `git remote add origin /mine`},
		"a comment":                    {command: `git config --global user.name Ada`, meanwhile: `echo '# mine' >> ~/.gitconfig`},
		"a branch":                     {command: `git config branch.main.description "$PWD"`},
		"tracked hooks":                {user: `mkdir h; echo a > h/x; git add h; git config core.hooksPath h`, meanwhile: `echo b > h/x`},
		"an edit to a linked script":   {user: `echo a > s; ln -s ../../s "$HOOKS/x"`, meanwhile: `echo b > s`},
		"a hooks path that holds work": {user: `git config core.hooksPath "$PWD/.."`, meanwhile: `echo b > work`},
		"hooks that are off":           {user: `git config core.hooksPath /dev/null`, meanwhile: `echo b > work`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.user(c.user)
			var changed map[string]string
			ok(t, f.Around(t.Context(), func(env []string) error {
				f.command("one", c.command, env)
				f.user(c.meanwhile)
				changed = f.usersFiles()
				return nil
			}))
			f.wantFiles(changed)
			equal(t, len(f.warnings), 0)
		})
	}
}

func TestConfigIsRestoredKeyByKey(t *testing.T) {
	f := newFixture(t)
	f.user(`git config --global safe.directory /old`)
	f.around(`git config --global user.name CI; git config --global --add safe.directory "$PWD"; git config --global a.b -c`,
		`git config --global --add safe.directory /mine; git config --global pull.rebase true; echo '# note' >> ~/.gitconfig`)
	equal(t, f.user(`git config --global --list; tail -1 ~/.gitconfig`),
		"user.name=Ada\nuser.email=ada@example.com\nsafe.directory=/old\nsafe.directory=/mine\npull.rebase=true\n# note\n")
	f.wantOneWarning("a.b, safe.directory, user.name")
	equal(t, strings.Contains(f.copies(), "name = CI"), true)
}

func TestAroundUndoesAfterFailureAndCancellation(t *testing.T) {
	f := newFixture(t)
	before := f.usersFiles()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := f.Around(ctx, func(env []string) error {
		f.command("one", installHook+"; git config a.b c", env)
		cancel()
		return ctx.Err()
	})
	equal(t, errors.Is(err, context.Canceled), true)
	f.wantFiles(before)
}

func TestFiveWorktreesGiveOneWarningAndKeepEveryVersion(t *testing.T) {
	f := newFixture(t)
	before := f.usersFiles()
	var ends []func()
	for range 5 {
		ends = append(ends, f.begin())
	}
	for index, end := range ends {
		f.command(fmt.Sprint("w", index), installHook, nil)
		end()
		f.wantFiles(before)
		equal(t, strings.Contains(f.copies(), fmt.Sprintf("w%d/lint", index)), true)
	}
	equal(t, strings.Count(f.copies(), "/lint"), 5)
	f.wantOneWarning("pre-commit")
	f.wantNoState()
}

func TestCallsAtOnceShareTheFirstBaseline(t *testing.T) {
	f := newFixture(t)
	before := f.usersFiles()
	var calls sync.WaitGroup
	for index := range 5 {
		calls.Go(func() {
			// Git does not wait for the config's lock.
			script := fmt.Sprintf("%s; until git config a.k%d v; do :; done", installHook, index)
			err := f.Around(t.Context(), func(env []string) error {
				return f.shell(filepath.Join(f.WorktreeRoot, "one"), script, env).Run()
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	f.wantFiles(before)
	f.wantNoState()
}

func TestBesideUndoesOnlyWhatMentionsAWorktree(t *testing.T) {
	f := newFixture(t)
	var wanted map[string]string
	ok(t, f.Beside(t.Context(), func([]string) error {
		f.user(`echo mine > "$HOOKS/pre-push"; git config core.hooksPath mine`)
		wanted = f.usersFiles()
		f.command("one", installHook+`; git config a.b "$PWD"`, nil)
		return nil
	}))
	f.wantFiles(wanted)
	f.wantNoState()
}

func TestBesideUndoesWhatItsTraceExplainsEvenIfAnotherCallEndsFirst(t *testing.T) {
	f := newFixture(t)
	var wanted map[string]string
	ok(t, f.Beside(t.Context(), func(env []string) error {
		f.user(`git config a.mine yes`)
		wanted = f.usersFiles()
		f.command("one", `echo x > "$(git rev-parse --git-path hooks)/pre-push"; git config a.theirs yes`, env)
		return f.Beside(t.Context(), func([]string) error { return nil })
	}))
	f.wantFiles(wanted)
	f.wantNoState()
}

func TestAWorktreeIsKnownByItsRealPathAndNotByASimilarOne(t *testing.T) {
	f := newFixture(t)
	f.user(`ln -s worktrees ../linked`)
	f.WorktreeRoot = filepath.Join(f.root, "linked")
	ok(t, f.Beside(t.Context(), func([]string) error {
		f.user(`git config a.mine "` + f.WorktreeRoot + `-old/x"`)
		f.command("one", `git config a.theirs "$(pwd -P)"`, nil)
		return nil
	}))
	equal(t, f.user(`git config --name-only --get-regexp '^a\.'`), "a.mine\n")
}

func TestAHooksPathSetBetweenCallsIsGuarded(t *testing.T) {
	f := newFixture(t)
	f.around("", "")
	f.user(`mkdir ~/h; git config core.hooksPath '~/h'`)
	before := f.usersFiles()
	f.around(`echo x > ~/h/pre-push`, "")
	f.wantFiles(before)
}

func TestBesideBringsBackADirectoryThatBecameALink(t *testing.T) {
	f := newFixture(t)
	before := f.usersFiles()
	ok(t, f.Beside(t.Context(), func([]string) error {
		f.command("one", `rm -r "$HOOKS"; ln -s "$PWD" "$HOOKS"`, nil)
		return nil
	}))
	f.wantFiles(before)
}

func TestAHookEditedDuringBesideSurvivesALaterAround(t *testing.T) {
	f := newFixture(t)
	var wanted map[string]string
	ok(t, f.Beside(t.Context(), func([]string) error {
		f.user(`echo mine > "$HOOKS/pre-commit"`)
		wanted = f.usersFiles()
		f.around(installHook, "")
		return nil
	}))
	f.wantFiles(wanted)
}

func TestOtherCallsDoNotTakeARunningCommandsHookForTheUsers(t *testing.T) {
	f := newFixture(t)
	before := f.usersFiles()
	end := f.begin()
	f.command("one", `echo x > "$HOOKS/pre-commit"`, nil)
	during := f.usersFiles()
	ok(t, f.Beside(t.Context(), func([]string) error { return nil }))
	ok(t, f.Recover(t.Context()))
	f.wantFiles(during)
	end()
	f.wantFiles(before)
}

func TestAfterAKillOnlyWhatIsProvedIsUndone(t *testing.T) {
	for name, next := range map[string]func(*fixture) error{
		"by Recover":       func(f *fixture) error { return f.Recover(f.t.Context()) },
		"by the next call": func(f *fixture) error { return f.Around(f.t.Context(), func([]string) error { return nil }) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.killedAround(installHook + `; git config a.b c; git config core.hooksPath theirs`)
			f.user(`echo mine > "$HOOKS/pre-push"; git config core.hooksPath mine`)
			ok(t, next(f))
			equal(t, f.user(`cat "$HOOKS/pre-commit" "$HOOKS/pre-push"; git config core.hooksPath; git config a.b || echo unset`), "original\nmine\nmine\nunset\n")
			equal(t, len(f.warnings), 2)
			f.wantNoState()
		})
	}
}

func TestADamagedBaselineStopsNothing(t *testing.T) {
	f := newFixture(t)
	f.user(`mkdir -p .git/twofold/guard; echo junk > .git/twofold/guard/baseline`)
	before := f.usersFiles()
	ok(t, f.Recover(t.Context()))
	f.around(installHook, "")
	f.wantFiles(before)
	f.wantNoState()
}

func TestALockedConfigIsLeftForRecover(t *testing.T) {
	f := newFixture(t)
	before := f.usersFiles()
	err := f.Around(t.Context(), func(env []string) error {
		f.command("one", `git config --global a.b c; touch ~/.gitconfig.lock`, env)
		return nil
	})
	equal(t, err != nil, true)
	equal(t, f.user(`git config a.b; rm ~/.gitconfig.lock`), "c\n")
	ok(t, f.Recover(t.Context()))
	f.wantFiles(before)
}

func TestNothingIsUndoneWithoutACopy(t *testing.T) {
	f := newFixture(t)
	ok(t, os.WriteFile(f.KeepIn, nil, 0o600))
	err := f.Around(t.Context(), func(env []string) error {
		f.command("one", `echo x > "$HOOKS/pre-commit"`, env)
		return nil
	})
	equal(t, err != nil, true)
	equal(t, f.user(`cat "$HOOKS/pre-commit"`), "x\n")
}

func TestWithNoChangeNothingIsWritten(t *testing.T) {
	f := newFixture(t)
	f.around("", "")
	hook := filepath.Join(f.Repo.CommonDir, "hooks", "pre-commit")
	before, err := os.Stat(hook)
	ok(t, err)
	ok(t, f.Around(t.Context(), func([]string) error { return nil }))
	ok(t, f.Beside(t.Context(), func([]string) error { return nil }))
	after, err := os.Stat(hook)
	ok(t, err)
	equal(t, os.SameFile(before, after), true)
	_, err = os.Stat(f.KeepIn)
	equal(t, errors.Is(err, fs.ErrNotExist), true)
}

func BenchmarkAroundWithNoChange(b *testing.B) {
	f := newFixture(b)
	for b.Loop() {
		ok(b, f.Around(b.Context(), func([]string) error { return nil }))
	}
}
