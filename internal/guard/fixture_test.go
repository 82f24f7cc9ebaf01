package guard_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"twofold/internal/git"
	"twofold/internal/guard"
	"twofold/internal/proc"
)

// killedVariable makes the test binary a Twofold that runs the given script and is killed.
const killedVariable = "GUARD_TEST_KILLED"

func TestMain(m *testing.M) {
	script := os.Getenv(killedVariable)
	if script == "" {
		os.Exit(m.Run())
	}
	f := &fixture{root: filepath.Dir(os.Getenv("HOME"))}
	if err := f.open(context.Background()); err != nil {
		panic(err)
	}
	panic(f.Around(context.Background(), func(env []string) error {
		if err := f.shell(filepath.Join(f.WorktreeRoot, "one"), script, env).Run(); err != nil {
			return err
		}
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}))
}

// fixture is a user's home and checkout, with one hook and the worktree "one".
type fixture struct {
	guard.Guard
	t        testing.TB
	root     string
	warnings []string
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	ok(t, err)
	t.Setenv("HOME", filepath.Join(root, "home"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"} {
		t.Setenv(name, "")
		ok(t, os.Unsetenv(name))
	}
	f := &fixture{t: t, root: root}
	f.run(root, `mkdir home; printf '# by hand\n[user]\n  name=Ada ; me\n  email=ada@example.com\n' > ~/.gitconfig
		git init -q -b main repo; cd repo; git commit -q --allow-empty -m first; git worktree add -q --detach ../worktrees/one
		mkdir -p "$HOOKS" .git/info; echo original > "$HOOKS/pre-commit"; chmod 750 "$HOOKS/pre-commit"`, nil)
	ok(t, f.open(t.Context()))
	return f
}

func (f *fixture) open(ctx context.Context) error {
	repo, err := git.Open(ctx, filepath.Join(f.root, "repo"))
	f.Guard = guard.Guard{
		Repo: repo, Dir: filepath.Join(repo.CommonDir, "twofold"),
		WorktreeRoot: filepath.Join(f.root, "worktrees"), KeepIn: filepath.Join(f.root, "run"),
		Warn: func(line string) { f.warnings = append(f.warnings, line) },
	}
	return err
}

func (f *fixture) shell(dir, script string, env []string) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = slices.Concat(proc.Environ(), env, []string{"HOOKS=" + filepath.Join(f.root, "repo", ".git", "hooks")})
	return cmd
}

func (f *fixture) run(dir, script string, env []string) string {
	f.t.Helper()
	output, err := f.shell(dir, script, env).CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// user runs a script in the checkout.
func (f *fixture) user(script string) string {
	f.t.Helper()
	return f.run(f.Repo.Path, script, nil)
}

// command runs a script in a directory below the worktree root.
func (f *fixture) command(worktree, script string, env []string) {
	f.t.Helper()
	dir := filepath.Join(f.WorktreeRoot, worktree)
	ok(f.t, os.MkdirAll(dir, 0o700))
	f.run(dir, script, env)
}

// around guards a project's command, during which the user does something too.
func (f *fixture) around(command, meanwhile string) {
	f.t.Helper()
	ok(f.t, f.Around(f.t.Context(), func(env []string) error {
		f.command("one", command, env)
		f.user(meanwhile)
		return nil
	}))
}

// begin starts an Around call that lasts until end is called.
func (f *fixture) begin() (end func()) {
	begun := make(chan struct{})
	finish := make(chan struct{})
	result := make(chan error, 1)
	go func() {
		result <- f.Around(f.t.Context(), func([]string) error {
			close(begun)
			<-finish
			return nil
		})
	}()
	select {
	case <-begun:
	case err := <-result:
		f.t.Fatal(err)
	}
	return func() {
		close(finish)
		ok(f.t, <-result)
	}
}

func (f *fixture) killedAround(script string) {
	f.t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), killedVariable+"="+script)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.Exited() {
		f.t.Fatalf("not killed: %v\n%s", err, output)
	}
}

// usersFiles gives the mode and content of all in the home and the checkout, but for Twofold's own files.
func (f *fixture) usersFiles() map[string]string {
	f.t.Helper()
	found := map[string]string{}
	ok(f.t, filepath.Walk(f.root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if slices.Contains([]string{f.Dir, f.WorktreeRoot, f.KeepIn}, path) {
			return fs.SkipDir
		}
		content, _ := os.ReadFile(path)
		target, _ := os.Readlink(path)
		found[path] = fmt.Sprintf("%s %s %s", info.Mode(), target, content)
		return nil
	}))
	return found
}

func (f *fixture) wantFiles(want map[string]string) {
	f.t.Helper()
	got := f.usersFiles()
	for path := range got {
		if got[path] != want[path] {
			f.t.Errorf("%s is %q, want %q", path, got[path], want[path])
		}
	}
	equal(f.t, len(got), len(want))
}

// copies joins the content of all undone versions.
func (f *fixture) copies() string { return f.run(f.KeepIn, "cat undone-*/*", nil) }

func (f *fixture) wantOneWarning(naming string) {
	f.t.Helper()
	lines := slices.Compact(slices.Clone(f.warnings))
	dirs, err := filepath.Glob(filepath.Join(f.KeepIn, "undone-*"))
	ok(f.t, err)
	if len(lines) != 1 || len(dirs) != 1 || !strings.Contains(lines[0], naming) || !strings.HasSuffix(lines[0], dirs[0]) {
		f.t.Errorf("got %q, want one warning that names %q and %q", lines, naming, dirs)
	}
}

func (f *fixture) wantNoState() {
	f.t.Helper()
	equal(f.t, f.run(f.Dir, "ls guard", nil), "lock\n")
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v\nwant %#v", got, want)
	}
}
