package session

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"twofold/internal/git"
	"twofold/internal/safefile"
)

var aboutLineEndings = regexp.MustCompile(`(?i)\b(lf|crlf|eol|dos2unix|unix2dos|line[ -]?endings?|carriage[ -]returns?|(unix|windows|dos)([ -]style)? (newlines|line breaks))\b`)

// asksForLineEndings says whether the task, or an issue that is being fixed, speaks of them.
func (s *Session) asksForLineEndings() (asks bool) {
	s.View(func() {
		asked := s.Run.Task
		for _, one := range s.Run.Issues {
			if fix := s.Run.ActiveLoop().Fix; fix == nil || !slices.Contains(fix.Issues, one.ID) {
				continue
			}
			if asked += "\n" + one.Title + "\n" + one.Fix; one.Decision != nil {
				asked += "\n" + one.Decision.Instruction
			}
		}
		asks = aboutLineEndings.MatchString(asked)
	})
	return asks
}

// keepLineEndings undoes an agent's rewriting of every line's ending, unless that is its job.
func (w *Workspace) keepLineEndings(ctx context.Context, edits []git.Edit) error {
	if w.session.asksForLineEndings() {
		return nil
	}
	tracked := slices.DeleteFunc(slices.Clone(edits), func(edit git.Edit) bool { return edit.Untracked || edit.Unmerged })
	swapped, err := w.SwappedLineEndings(ctx, pathsOf(tracked))
	if err != nil {
		return err
	}
	for name, ending := range swapped {
		path := filepath.Join(w.Path, name)
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		content = bytes.ReplaceAll(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte(ending))
		if err := w.replaceFile(path, content); err != nil {
			return err
		}
		w.session.Say("Put back the line endings of " + name + `, since the job does not mention "line endings"`)
	}
	return nil
}

// replaceFile is atomic, and keeps its draft out of the worktree, where it would pass for work.
func (w *Workspace) replaceFile(path string, content []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	draft := w.session.Scratch(w.Name() + ".draft")
	if err := errors.Join(safefile.Write(draft, content), os.Chmod(draft, info.Mode())); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
