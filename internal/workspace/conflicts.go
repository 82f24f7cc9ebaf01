package workspace

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"twofold/internal/git"
	"twofold/internal/run"
)

// The index holds a file as its stage 0, and the two sides of a conflict as stages 2 and 3.
const indexed git.ID = ":0"

var sides = []git.ID{":2", ":3"}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7,}|>{7,})( |\r?$)`)

func (w *Workspace) clashIn(ctx context.Context, files []string) run.Clash {
	return run.Clash{Files: files, Marked: w.Marked(ctx, files)}
}

// Marked returns those of the files that hold more conflict markers than they do at the workspace's head.
func (w *Workspace) Marked(ctx context.Context, files []string) (marked []string) {
	for _, file := range files {
		now, _ := w.readPlain(file)
		markers := len(conflictMarker.FindAllIndex(now, -1))
		if markers == 0 {
			continue
		}
		before, _ := w.tree.ReadFile(ctx, w.Head(), file)
		if markers > len(conflictMarker.FindAllIndex(before, -1)) {
			marked = append(marked, file)
		}
	}
	return marked
}

// readPlain reads only a plain file of a size that can be compared.
func (w *Workspace) readPlain(file string) (content []byte, ok bool) {
	path := filepath.Join(w.Dir(), file)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxFileBytes {
		return nil, false
	}
	content, err := os.ReadFile(path)
	return content, err == nil
}

// Unresolved returns those of the files that still have markers, or that git left as one side had them
// and nobody has staged: a deletion or a binary file conflicts without markers.
func (w *Workspace) Unresolved(ctx context.Context, files []string) (unresolved []string) {
	edits, err := w.tree.Edits(ctx)
	if err != nil {
		return files
	}
	marked := w.Marked(ctx, files)
	for _, file := range files {
		unmerged := slices.Contains(edits, git.Edit{Path: file, Unmerged: true})
		if slices.Contains(marked, file) || unmerged && w.holdsOneSide(ctx, file) {
			unresolved = append(unresolved, file)
		}
	}
	return unresolved
}

func (w *Workspace) holdsOneSide(ctx context.Context, file string) bool {
	now, comparable := w.readPlain(file)
	if !comparable {
		_, err := os.Lstat(filepath.Join(w.Dir(), file))
		return err == nil
	}
	return slices.ContainsFunc(sides, func(stage git.ID) bool {
		side, err := w.tree.ReadFile(ctx, stage, file)
		return err == nil && bytes.Equal(side, now)
	})
}

// ResolveAs settles the conflicts in some files with the text that they have in a commit.
func (w *Workspace) ResolveAs(ctx context.Context, commit git.ID, files []string) error {
	return w.tree.Restore(ctx, commit, files)
}

// IsMidMerge says whether a merge waits in the workspace.
func (w *Workspace) IsMidMerge(ctx context.Context) (bool, error) {
	operation, err := w.tree.Operation(ctx)
	return operation == "merge", err
}

// StageMerge stages a resolved merge of incoming, without any copied or generated file that a `git add -A` has swept up.
func (w *Workspace) StageMerge(ctx context.Context, incoming git.ID) error {
	tree, err := w.Stage(ctx, UndoStraySwaps)
	if err != nil {
		return err
	}
	sinceHead, headErr := w.tree.Changes(ctx, w.Head(), tree)
	sinceIncoming, incomingErr := w.tree.Changes(ctx, incoming, tree)
	if err := errors.Join(headErr, incomingErr); err != nil {
		return err
	}
	isOurs := w.neverCommitted()
	newToIncoming := addedPaths(sinceIncoming)
	_, swept := split(addedPaths(sinceHead), func(name string) bool { return isOurs(name) && holds(newToIncoming, name) })
	return w.tree.Unstage(ctx, swept)
}

// addedPaths is sorted.
func addedPaths(changes []git.Change) (added []string) {
	for _, change := range changes {
		if change.Old == "" {
			added = append(added, change.Path)
		}
	}
	slices.Sort(added)
	return added
}
