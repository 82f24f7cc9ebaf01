package session

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/store"
	"twofold/internal/text"
)

// UnresolvedError says that the fixer left a conflict standing.
type UnresolvedError struct{ Why string }

func (e *UnresolvedError) Error() string { return e.Why }

// Resolve has the fixer resolve the merge that waits in the workspace. meeting describes the two changes.
func (w *Workspace) Resolve(ctx context.Context, conflict *store.Conflict, meeting string) error {
	s := w.session
	if conflict.Attempt > 0 && len(w.Unresolved(ctx, conflict.Files)) == 0 {
		return nil // A person has resolved it.
	}
	s.Emit(event.Noted{Text: "Conflict in " + text.List(conflict.Files) + "; calling the fixer"})
	input := s.Input()
	input.Reasons, input.Findings, input.Files = []protocol.FixReason{protocol.ReasonConflict}, []protocol.Item{}, conflict.Files
	answer, err := Call[protocol.WorkAnswer](ctx, s, Ask{
		Key: fmt.Sprintf("%s-%d", conflict.Key, conflict.Attempt+1), Label: "fix conflict", Role: protocol.RoleFix, Seat: s.Run.Config.Roles.Fixer, In: w, Input: input,
		Prompt: prompt.Render(prompt.Fix{
			Setting: s.Setting(ctx, protocol.TypeCode, conflict.Files), Conflicts: conflict.Files, Meeting: meeting, Checks: s.Run.Config.Checks,
		}),
	})
	if err != nil {
		return err
	}
	why := "the fixer is blocked on the conflict in " + text.List(conflict.Files) + ": " + text.Line(answer.Summary, 500)
	if answer.Status == protocol.Done {
		left := w.leftByFixer(ctx, conflict)
		if len(left) == 0 {
			return nil
		}
		why = "the fixer left the conflict in " + text.List(left) + " unresolved"
	}
	return errors.Join(s.Update(func() { conflict.Attempt++ }), &UnresolvedError{Why: why})
}

// NewConflict records the merge that has just stopped in the workspace.
func (w *Workspace) NewConflict(ctx context.Context, files []string) *store.Conflict {
	return &store.Conflict{Files: files, Marked: w.Marked(ctx, files)}
}

// leftByFixer is Unresolved, except that a fixer may replace markers with one side's text: two subtasks often write
// the same thing. That is reported. Without markers nothing shows a choice, and nobody reads a lock file.
func (w *Workspace) leftByFixer(ctx context.Context, conflict *store.Conflict) []string {
	marked := w.Marked(ctx, conflict.Files)
	return slices.DeleteFunc(w.Unresolved(ctx, conflict.Files), func(file string) bool {
		chosen := slices.Contains(conflict.Marked, file) && !slices.Contains(marked, file) && !project.IsLockFile(file)
		if chosen {
			w.session.Warn("The fixer resolved the conflict in " + file + " with one side's text, and none of the other's.")
		}
		return chosen
	})
}

// Unresolved returns those of the files that still have markers, or that git left as one side had them
// and nobody has staged: a deletion or a binary file conflicts without markers.
func (w *Workspace) Unresolved(ctx context.Context, files []string) []string {
	marked := w.Marked(ctx, files)
	edits, err := w.Edits(ctx)
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		unmerged := slices.ContainsFunc(edits, func(edit git.Edit) bool { return edit.Unmerged && edit.Path == file })
		return err == nil && !slices.Contains(marked, file) && (!unmerged || !w.holdsOneSide(ctx, file))
	})
}

// The index holds the two sides of a conflict as its stages 2 and 3.
var sides = []git.ID{":2", ":3"}

func (w *Workspace) holdsOneSide(ctx context.Context, file string) bool {
	path := filepath.Join(w.Path, file)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxFileBytes {
		return err == nil
	}
	now, _ := os.ReadFile(path)
	return slices.ContainsFunc(sides, func(stage git.ID) bool {
		side, err := w.ReadFile(ctx, stage, file)
		return err == nil && bytes.Equal(side, now)
	})
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7,}|>{7,})( |\r?$)`)

// Marked returns those of the files that hold more conflict markers than they do at the workspace's head.
func (w *Workspace) Marked(ctx context.Context, files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		path := filepath.Join(w.Path, file)
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxFileBytes {
			return true
		}
		now, _ := os.ReadFile(path)
		markers := len(conflictMarker.FindAllIndex(now, -1))
		if markers == 0 {
			return true
		}
		before, _ := w.ReadFile(ctx, w.Head(), file)
		return markers <= len(conflictMarker.FindAllIndex(before, -1))
	})
}

// StageMerge stages a resolved merge of incoming, without any copied or generated file that a `git add -A` has swept up.
func (w *Workspace) StageMerge(ctx context.Context, incoming git.ID) error {
	tree, err := w.StageWork(ctx)
	if err != nil {
		return err
	}
	swept := union(w.state.Foreign, w.session.Run.Gate.Byproducts)
	for _, parent := range []git.ID{w.Head(), incoming} {
		changes, err := w.Changes(ctx, parent, tree)
		if err != nil {
			return err
		}
		added := map[string]bool{}
		for _, change := range changes {
			added[change.Path] = change.Old == ""
		}
		swept = slices.DeleteFunc(swept, func(path string) bool { return !added[path] })
	}
	return w.Unstage(ctx, swept)
}
