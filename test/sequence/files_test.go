//go:build linux

package sequence

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// mark is a line that exists nowhere else. It stands for a piece of somebody's work.
type mark struct {
	text string
	// origin says who wrote it and where.
	origin string
	// settled says that it is followed no further: its author has taken it out again, or its run is over and has kept it.
	settled bool
}

var markPattern = regexp.MustCompile(`mark-\d+-end`)

// writeMark appends a new mark to a file.
func (s *sequence) writeMark(writer, dir, name string) string {
	text := fmt.Sprintf("mark-%d-end", len(s.marks))
	s.marks = append(s.marks, &mark{text: text, origin: fmt.Sprintf("%s wrote to %s in %s", writer, name, filepath.Base(dir))})
	s.tally.add("marks written")
	content := read(filepath.Join(dir, name))
	if isBinary(name) {
		content += "\x00"
	}
	s.writeFile(dir, name, content+text+"\n")
	return text
}

func isBinary(name string) bool { return filepath.Ext(name) == ".bin" }

func (s *sequence) writeFile(dir, name, content string) {
	path := filepath.Join(dir, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(s.t, os.WriteFile(path, []byte(content), 0o666))
}

var conflictMarker = regexp.MustCompile(`(?m)^[<=>|]{7}.*\n`)

// resolveConflicts keeps both sides, and so every mark.
func (s *sequence) resolveConflicts(dir string) {
	entries, _ := os.ReadDir(filepath.Join(dir, "src"))
	for _, entry := range entries {
		name := filepath.Join("src", entry.Name())
		content := read(filepath.Join(dir, name))
		if conflictMarker.MatchString(content) {
			s.writeFile(dir, name, conflictMarker.ReplaceAllString(content, ""))
		}
	}
}

// shell prepares a script that runs as the user.
func (s *sequence) shell(dir, script string, args ...string) *exec.Cmd {
	command := s.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	command.Dir = dir
	return command
}

// output runs a command that must succeed.
func (s *sequence) output(command *exec.Cmd) string {
	s.t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return string(stdout)
}

func (s *sequence) treeOf(dir, commit string) string {
	return s.Git("-C", dir, "rev-parse", commit+"^{tree}")
}

// worktrees lists those beside the user's checkout.
func (s *sequence) worktrees() (dirs []string) {
	for line := range strings.SplitSeq(s.Git("worktree", "list", "--porcelain"), "\n") {
		dir, found := strings.CutPrefix(line, "worktree ")
		if found && dir != s.Repo {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return dirs
}

// runFolders lists Twofold's worktrees on disk, and whatever it has put beside them.
func (s *sequence) runFolders() []string {
	folders, err := filepath.Glob(filepath.Join(s.Work, "home/.local/state/twofold/worktrees/*/*"))
	must(s.t, err)
	return folders
}

// read gives "" for a missing file.
func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}
