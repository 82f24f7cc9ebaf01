package workspace

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"twofold/internal/git"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// Endings says what becomes of a file in which every line has been given another ending.
type Endings int

const (
	// UndoStraySwaps puts the old endings back where the swap is plainly a side effect of another edit.
	UndoStraySwaps Endings = iota
	// KeepEndings is for a person, and for an agent that answers to a check, to QA or to a person: the swap may be just what they asked for.
	KeepEndings
)

// swap is what an edit did besides swapping a file's line endings.
type swap int

const (
	swapAlone swap = iota
	swapWithEdit
	swapInRewrite
)

func swapBetween(before, after []byte) swap {
	before = git.LF.Apply(before)
	after = git.LF.Apply(after)
	if bytes.Equal(bytes.TrimSuffix(before, []byte("\n")), bytes.TrimSuffix(after, []byte("\n"))) {
		return swapAlone
	}
	old := map[string]bool{}
	for line := range bytes.Lines(before) {
		old[string(line)] = true
	}
	for line := range bytes.Lines(after) {
		if old[string(line)] {
			return swapWithEdit
		}
	}
	return swapInRewrite
}

// undoStraySwaps does nothing if any of the edits shows that line endings are the job:
// a file in which nothing else has changed, or a change to the project's rules for them.
func (w *Workspace) undoStraySwaps(ctx context.Context, edits []git.Edit) error {
	setsRules := func(edit git.Edit) bool {
		return path.Base(edit.Path) == ".gitattributes" || path.Base(edit.Path) == ".editorconfig"
	}
	if slices.ContainsFunc(edits, setsRules) {
		return nil
	}
	tracked := slices.DeleteFunc(slices.Clone(edits), func(edit git.Edit) bool { return edit.Untracked || edit.Unmerged })
	swapped, err := w.tree.SwappedLineEndings(ctx, git.EditedPaths(tracked))
	if err != nil {
		return err
	}
	var stray []string
	for name := range swapped {
		before, beforeErr := w.tree.ReadFile(ctx, indexed, name)
		after, afterErr := text.ReadBytes(filepath.Join(w.Dir(), name), git.MaxFileBytes)
		if beforeErr != nil || afterErr != nil {
			continue // Too large to tell.
		}
		switch swapBetween(before, after) {
		case swapAlone:
			return nil
		case swapWithEdit:
			stray = append(stray, name)
		case swapInRewrite:
		}
	}
	return w.putBack(stray, swapped)
}

func (w *Workspace) putBack(names []string, endings map[string]git.Ending) error {
	// In the worktree, a draft would pass for work.
	draft := filepath.Join(w.run().ScratchDir(), w.name+".draft")
	slices.Sort(names)
	for _, name := range names {
		if err := os.MkdirAll(filepath.Dir(draft), safefile.DirMode); err != nil {
			return err
		}
		if err := endings[name].Rewrite(filepath.Join(w.Dir(), name), draft); err != nil {
			return err
		}
		w.set.Journal.Say("Put back the line endings of " + name + ", which were swapped beside another edit")
	}
	return nil
}
