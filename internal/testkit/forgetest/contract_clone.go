package forgetest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/git"
	"twofold/internal/testkit/tools"
)

// Clone is a user's own git repository, with an environment built from nothing. It starts empty, on main.
type Clone struct {
	tb  testing.TB
	dir string
	env []string
}

// NewClone can fetch from and push to the repository as that user.
func NewClone(tb testing.TB, repository Repository, user string) *Clone {
	tb.Helper()
	home := tb.TempDir()
	bin := tb.TempDir()
	config := "[user]\n\tname = " + user + "\n\temail = " + user + "@example.test\n" + repository.GitConfig(user)
	err := errors.Join(
		os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o666),
		os.Symlink(tools.Find("git"), filepath.Join(bin, "git")),
		os.Symlink(tools.Find("sh"), filepath.Join(bin, "sh")),
	)
	if err != nil {
		tb.Fatal(err)
	}
	env := []string{"PATH=" + bin, "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0"}
	clone := &Clone{tb: tb, dir: tb.TempDir(), env: append(env, repository.Env(user, bin)...)}
	clone.Git("init", "--initial-branch=main")
	clone.Git("remote", "add", "origin", repository.RemoteURL())
	return clone
}

// Git returns the trimmed output, and fails the test if git fails.
func (c *Clone) Git(args ...string) string {
	c.tb.Helper()
	var complaint strings.Builder
	cmd := exec.Command(tools.Find("git"), args...)
	cmd.Dir = c.dir
	cmd.Env = c.env
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		c.tb.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &complaint)
	}
	return strings.TrimSpace(string(output))
}

// Commit writes one file and commits it.
func (c *Clone) Commit(file, content string) git.ID {
	c.tb.Helper()
	path := filepath.Join(c.dir, file)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		c.tb.Fatal(err)
	}
	c.Git("add", "--all")
	c.Git("commit", "--message", "Write "+file)
	return git.ID(c.Git("rev-parse", "HEAD"))
}
