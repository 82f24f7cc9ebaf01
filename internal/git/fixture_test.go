package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"twofold/internal/git"
)

// hostileConfig is the user's configuration in every test. Nothing in it may change a result.
const hostileConfig = `
[user]
	name = Ada
	email = ada@example.com
[color]
	ui = always
	diff = always
	status = always
[core]
	quotePath = true
	ignoreStat = true
	splitIndex = true
	pager = false
[diff]
	noprefix = true
	mnemonicPrefix = true
	external = false
	renames = copies
	ignoreSubmodules = all
[status]
	showUntrackedFiles = no
	showStash = true
	branch = true
[apply]
	whitespace = error
	ignoreWhitespace = change
[merge]
	ff = false
	autoStash = true
	verifySignatures = true
[pull]
	twohead = ours
[branch "main"]
	mergeOptions = --squash
[branch "work"]
	mergeOptions = -Xours
[branch "HEAD"]
	mergeOptions = --squash
[commit]
	cleanup = strip
`

var oddNames = []string{"-rf", ":(top)x", "a b", "new\nline", "quote\"d", "st*r", "tab\there", "ünï"}

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "twofold-git-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	config := filepath.Join(home, "config")
	if err := os.WriteFile(config, []byte(hostileConfig), 0o600); err != nil {
		panic(err)
	}
	for name, value := range map[string]string{
		"HOME": home, "XDG_CONFIG_HOME": home, "GIT_CONFIG_GLOBAL": config, "GIT_CONFIG_NOSYSTEM": "1", "LANGUAGE": "de", "LANG": "de_DE.UTF-8",
		"GIT_EXTERNAL_DIFF": "false", "GIT_DIFF_OPTS": "-u0", "GIT_ICASE_PATHSPECS": "1", "GIT_GLOB_PATHSPECS": "1",
		"GIT_INDEX_FILE": filepath.Join(home, "a-hooks-index"), "GIT_DIR": home,
	} {
		os.Setenv(name, value)
	}
	m.Run()
}

// fixture is a repository with one commit.
type fixture struct {
	git.Repo
	t    *testing.T
	base git.ID
}

type files map[string]string

func newFixture(t *testing.T, initial files) fixture {
	t.Helper()
	t.Parallel()
	return newRepo(t, initial)
}

func newRepo(t *testing.T, initial files) fixture {
	t.Helper()
	f := fixture{t: t, Repo: must(git.Init(t.Context(), t.TempDir(), nil))}
	f.base = f.commit(initial)
	return f
}

// git runs plain git in the checkout, as a check on the package.
func (f fixture) git(args ...string) string {
	f.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir = f.Path
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSuffix(string(output), "\n")
}

// in has the fixture's helpers work in another checkout.
func (f fixture) in(dir string) fixture {
	f.Path = dir
	return f
}

func (f fixture) commit(changed files) git.ID {
	f.t.Helper()
	write(f.Path, changed)
	f.git("add", "--all")
	f.git("commit", "--quiet", "--allow-empty", "--message=commit")
	return git.ID(f.git("rev-parse", "HEAD"))
}

// aside makes a commit on top of the base, and leaves main there.
func (f fixture) aside(changed files) git.ID {
	f.t.Helper()
	commit := f.commit(changed)
	f.git("reset", "--quiet", "--hard", string(f.base))
	return commit
}

// worktree is on the branch "work".
func (f fixture) worktree(at git.ID) git.Worktree {
	f.t.Helper()
	w := f.Worktree(filepath.Join(must(filepath.EvalSymlinks(f.t.TempDir())), "w"))
	ok(f.t, f.AddWorktree(f.t.Context(), w, at))
	ok(f.t, w.Reset(f.t.Context(), "work", at))
	return w
}

// write deletes the files whose content is empty.
func write(dir string, changed files) {
	for name, content := range changed {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil && content == "" {
			err = os.Remove(path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o600)
		}
		must(0, err)
	}
}

// read is empty for a missing file.
func read(dir, name string) string {
	content, _ := os.ReadFile(filepath.Join(dir, name))
	return string(content)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v\nwant %#v", got, want)
	}
}

func contains(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}
