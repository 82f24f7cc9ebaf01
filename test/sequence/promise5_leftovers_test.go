//go:build linux

package sequence

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Promise 5: nothing left behind.

func (s *sequence) checkNothingIsLeft() {
	left := slices.Concat(s.worktrees(), s.runFolders())
	for _, ref := range strings.Fields(s.Git("for-each-ref", "--format=%(refname)")) {
		awaitsMerge := s.delivered == "" && ref == "refs/heads/"+s.result.Branch
		if ref != "refs/heads/main" && !awaitsMerge {
			left = append(left, ref)
		}
	}
	if len(left) > 0 {
		s.fail("promise 5: left behind: %q", left)
	}
}

func (s *sequence) checkGitSettings() {
	now := s.readGitSettings()
	if now != s.gitSettings {
		s.fail("promise 5: the hooks and git's config gained %q and lost %q", linesBeyond(now, s.gitSettings), linesBeyond(s.gitSettings, now))
	}
}

func linesBeyond(text, other string) []string {
	others := strings.Split(other, "\n")
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return slices.Contains(others, line) })
}

const printGitSettings = `cat .git/config "$HOME/.gitconfig"
find .git/hooks -type f ! -name '*.sample' -printf '%p %m\n' -exec cat {} ';'`

func (s *sequence) readGitSettings() string { return s.output(s.shell(s.Repo, printGitSettings)) }

// checkNoProcessIsLeft waits, since after a SIGKILL the guardian needs a moment to end the children.
func (s *sequence) checkNoProcessIsLeft() {
	waitUntil(func() bool { return len(s.processes()) == 0 })
	for _, pid := range s.processes() {
		s.fail("promise 5: %q outlives Twofold", read(fmt.Sprintf("/proc/%d/cmdline", pid)))
		_ = syscall.Kill(pid, syscall.SIGKILL) // It may just have ended.
	}
}

// processes lists those that have this world's home.
func (s *sequence) processes() (pids []int) {
	entries, err := os.ReadDir("/proc")
	must(s.t, err)
	home := "HOME=" + filepath.Join(s.Work, "home") + "\x00"
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && strings.Contains(read(filepath.Join("/proc", entry.Name(), "environ")), home) {
			pids = append(pids, pid)
		}
	}
	return pids
}
